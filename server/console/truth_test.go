package console_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"till/internal/service/tilltest"
)

func TestAnOutageIsNamedAndNeverLooksLikeAnEmptyShop(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewPrivateStores(t)
	c := newCafeOn(t, stores.Serve(t))
	c.order("ana", "latte", 1)
	b := c.open("")
	b.sees("#decider", "Redis")
	b.sees("#orders", "ana")

	stores.Postgres.Crash()
	b.sees("#decider", "Not selling")
	b.sees("#trouble", "Not selling: Postgres is not available")
	b.visit("/orders")
	b.sees("#orders", "Could not be loaded")
	b.sees("#bar", "Not selling")

	tilltest.Must(t, stores.Postgres.Restart(t.Context()))
	stores.Redis.Kill()
	b.sees("#trouble", "Redis is down. The shop sells from Postgres")
	b.sees("#orders", "ana")
}

func TestTheNewestOrdersMoveOnAfterOneIsViewed(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.order("ana", "latte", 1)
	b := c.open("")
	b.sees("main", "after refunds", "no endpoints", "49 left") // Each panel above the list moves it as it fills.
	b.sees("#ranking", "Latte")
	b.do(chromedp.MouseClickXY(b.middleOf("ana")))
	b.sees("h1", "Order of ana")
	b.eval("history.back()")
	b.sees("#orders", "Newest orders")
	b.focus("ana") // The pointer rests on the list too.
	c.order("ben", "latte", 1)
	b.sees("#orders li:first-child", "ben")
	b.want("document.activeElement.innerText", "ana")
}

func TestASearchShowsEveryOrderInPages(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.call("PATCH", "/items/latte", `{"unlimited": true}`).Want(200)
	for quantity := range 60 {
		c.order("ana", "latte", quantity+1)
	}
	other := c.order("ben", "latte", 1, `"reference": "cart-7"`, `"payment_reference": "ch_7"`)
	b := c.open("/orders")
	b.fill("Id, customer", "ana"+kb.Enter)
	b.sees("#orders", "Matches", "Page 1, more follow", "60 × latte")
	b.use("Next")
	b.sees("#orders", "Page 2, more follow", "35 × latte")
	b.press(kb.Enter)
	b.sees("#orders", "Page 3, the last")
	b.counts("#orders li", 10)
	b.use("ana")
	b.sees("h1", "Order of ana")
	b.eval("history.back()")
	b.sees("#orders", "Page 3")

	for _, text := range []string{other, "cart-7", "ch_7"} {
		b.fill("Id, customer", "nobody"+kb.Enter)
		b.sees("#orders", "No order has")
		b.fill("Id, customer", text+kb.Enter)
		b.sees("#orders li:only-child", "ben")
	}
}

func TestOnlyARefusedKeySignsOut(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	key := c.call("POST", "/keys", `{"scope": "read"}`).Want(201)
	b := c.openWith(key.Text("secret"), "/items")
	b.sees("#bar", "Selling")
	c.network.dropNext("GET /v1/key")
	c.network.dropNext("GET /v1/status")
	b.do(chromedp.Reload())
	b.sees("#trouble", "till did not answer")
	b.sees("#bar", "Selling")
	b.sees("#items", "Latte")

	c.call("DELETE", "/keys/"+key.Text("id"), "").Want(204)
	b.sees("#sign-in", "no longer accepted")
	b.signIn("wrong")
	b.sees("#sign-in", "not accepted. Check it")
	b.signIn(c.key("browse"))
	b.sees("#sign-in", "A browse key cannot use the console")
	b.signIn(tilltest.AdminKey)
	b.sees("#items", "Latte")
	b.use("Sign out")
	b.sees("h1", "Sign in")
	b.want(`sessionStorage.length + " " + document.body.textContent.includes("Latte")`, "0 false")
}

func TestOrphansAreExplained(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	addOrphan := func(durability string) {
		shared.stores.SQL(t, `WITH shop AS (UPDATE till.shops SET orphans = orphans + 1, revision = revision + 1 WHERE id = $1 RETURNING number, orphans)
			INSERT INTO till.orphans (shop, number, epoch, token, seq, durability, at, type, data)
			SELECT number, orphans, 1, $1, orphans, $2, now(), 'stock.adjusted', '{}' FROM shop`, c.id, durability)
	}
	addOrphan("sync")
	b := c.open("")
	b.sees("#orphans", "1 orphan", "harmless", "nothing to do")
	b.counts(`[data-tone="bad"], [data-tone="warn"]`, 0)
	addOrphan("async")
	b.sees("#orphans", "2 orphans", "till orphans --shop "+c.id)
}

func TestARefusalSaysWhatToDo(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.order("ana", "latte", 5, `"hold_seconds": 600`)
	b := c.open("/items/latte")
	b.use("Add stock")
	b.press("-99" + kb.Enter)
	b.sees("dialog", "Fewer than that are left", "Take fewer")
	b.press(kb.Escape)

	b.use("Count stock")
	b.press("2" + kb.Enter)
	b.sees("dialog", "Customers hold 5 units", "Cancel holds first")
	c.order("ben", "latte", 1)
	b.fill("Units on the shelf", "40"+kb.Enter)
	b.sees("dialog", "The stock has moved", "count again")
	b.press(kb.Escape)

	b.sees("#left", "44")
	b.use("Delete")
	b.use("Delete")
	b.sees("dialog", "Pause it, and delete it once those orders have ended")
}

func TestAKeyIsOfferedOnlyWhatItMayDo(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	order := c.order("ana", "latte", 1)
	const refunds = "Refund units,Refund an amount,Exchange"
	views := []struct{ address, loaded string }{
		{"", "49 left"}, {"/items", "Find"}, {"/items/latte", "Rules"}, {"/drops/latte", "49 left"},
		{"/orders/" + order, "Details"}, {"/customers/ana", "Balance"}, {"/coupons", "needs a manage key"},
	}
	b := c.open("/customers")
	for scope, offered := range map[string][]string{
		"read":   {"", "Find", "", "", "", "", ""},
		"sell":   {"", "Find", "", "", refunds, "", ""},
		"points": {"", "Find", "", "", refunds, "Adjust points", ""},
	} {
		b.use("Sign out")
		b.signIn(c.key(scope))
		b.sees("#bar", c.id, "Selling")
		for i, view := range views {
			b.visit(view.address)
			b.sees("main", view.loaded)
			b.want(`[...document.querySelectorAll("main button")].map((e) => e.innerText)`, offered[i])
		}
		b.counts("#session nav a", 6)
	}
	if asked := c.network.count(fmt.Sprintf("GET /v1/shops/%s/webhooks", c.id)); asked > 0 {
		t.Errorf("webhooks were asked for %d times, by keys that may not see them", asked)
	}
}
