package console_test

import (
	"testing"

	"github.com/chromedp/chromedp"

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
