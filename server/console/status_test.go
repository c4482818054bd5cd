package console_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/jackc/pgx/v5"

	"till/internal/service"
	"till/internal/service/tilltest"
)

func TestTheServerSaysWhetherAShopIsSellingAndWhy(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t, "--appendonly", "no")
	c := newCafeOn(t, stores.Serve(t))
	c.call("PATCH", "", `{"durability": "async"}`).Want(200)
	b := c.open("")
	b.sees("#bar", "Selling")
	b.sees("#trouble", "Redis has no AOF")

	_, err := stores.Redis.Do(t.Context(), "CONFIG", "SET", "maxmemory", "1")
	tilltest.Must(t, err)
	b.sees("#bar", "Not selling")
	b.sees("#trouble", "Not selling: Redis is out of memory")
}

func TestALockedLedgerAndAFullOutboxAreNotShownAsSelling(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	server := stores.Serve(t, func(config *service.Config) { config.Engine.OutboxCap = 4 })
	c, synced := newCafeOn(t, server), newCafeOn(t, server)
	c.call("PATCH", "", `{"durability": "async"}`).Want(200)
	b := c.open("")
	b.sees("#lag", "0 events", "selling stops at 4")

	locker, err := pgx.Connect(t.Context(), stores.PostgresURL)
	tilltest.Must(t, err)
	defer locker.Close(t.Context())
	_, err = locker.Exec(t.Context(), "BEGIN; SELECT FROM till.shops FOR UPDATE")
	tilltest.Must(t, err)
	c.order("ana", "latte", 2)
	c.order("ben", "latte", 2)
	b.sees("#trouble", "far behind")
	c.order("cy", "latte", 2)
	c.order("dee", "latte", 2)
	b.sees("#lag", "4 events")
	b.sees("#trouble", "Not selling", "outbox")
	b.set("Shop", synced.id)
	b.sees("#trouble", "Not selling: the ledger is locked")
	b.sees("#bar", "Not selling")
}

func TestAmountsHaveTheShopsDecimalsAndNotTheBrowsers(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.call("PATCH", "", `{"currency": "HUF"}`).Want(200)
	b := c.open("/items/latte")
	b.sees("#price", "HUF", "4.50")

	c.call("PATCH", "", `{"currency": "USD", "currency_decimals": 3}`).Want(200)
	b.do(chromedp.Reload())
	b.sees("#price", "$0.450")

	c.call("PATCH", "", `{"currency": "XTS"}`).Want(200, `{"currency_decimals": null}`)
	b.do(chromedp.Reload())
	b.sees("#price", "450")
	b.use("Edit")
	b.sees("dialog", "smallest unit")
}
