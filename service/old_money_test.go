package service_test

import (
	"path"
	"testing"

	"github.com/google/go-cmp/cmp"

	"till/service/tilltest"
)

func TestWhatTheReleasedServerSoldGainsStatementsRefundsAndExchanges(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	released, process := stores.ServeReleased(t)
	old := released.OpenStall(t, `{"durability": "sync"}`)
	sale := leaveTraces(old, "old")
	var feed, feedNow struct {
		Data []struct {
			Data map[string]any `json:"data"`
		} `json:"data"`
	}
	old.Await("/events?after=8", `{"data": [{"type": "order.refunded"}]}`)
	old.Get("/events").Want(200).Decode(&feed)
	process.Kill()

	s := old.On(stores.Serve(t))
	s.AwaitRedis()
	s.Get("/events").Want(200).Decode(&feedNow)
	if difference := cmp.Diff(feed, feedNow); difference != "" {
		t.Errorf("old events changed:\n%s", difference)
	}
	const defaults = `{"coupon": null, "subtotal": 10, "discount": 0, "points": 10, "due": 0, "earned": 0, "replaces": null,
		"place": null, "ticket": null, "lines": [{"discount": 0}]}`
	s.Call("POST", "/orders", "plain old", leaversOrder("hat", "")).Want(201, defaults)
	s.Get(sale).Want(200, defaults, `{"refunds": [{"amount": 5, "total": 5, "points": 5, "unearned": 0}]}`)
	s.Get(sale+"/events").Want(200, `{"data": [{"type": "order.held", "actor": null}, {"type": "order.confirmed"}, {"type": "order.refunded"}]}`)
	s.Get("/orders?payment_reference=card+of+"+leaver).Want(200, `{"data": [`+defaults+`]}`)

	s.Call("POST", sale+"/refunds", "goodwill", `{"total": 2}`).Want(200)
	s.Call("POST", "/orders", "swap", leaversOrder("shoe",
		`, "replaces": {"order_id": "`+path.Base(sale)+`", "lines": [{"sku": "hat", "quantity": 1}]}`)).Want(201)
	s.Get("/refunds").Want(200, `{"data": [{"total": 3}, {"total": 2}, {"total": 5, "points": 5}]}`)
	s.Get("/customers/"+leaver+"/statement").Want(200, `{"data": [
		{"kind": "spent", "amount": -20, "points": 470}, {"kind": "refunded", "amount": 3}, {"kind": "refunded", "amount": 2},
		{"kind": "refunded", "amount": 5, "points": 485, "reason": "`+leaver+` asked"}, {"kind": "spent", "amount": -10},
		{"kind": "spent", "amount": -10}, {"kind": "released", "amount": 10}, {"kind": "spent", "amount": -10},
		{"kind": "adjusted", "amount": 500, "points": 500, "reason": "gift to `+leaver+`"}]}`)
	s.Get("/customers/"+leaver).Want(200, `{"points": 470}`)
	s.WantSold(2)
}
