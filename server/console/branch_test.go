package console_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"till/internal/service/tilltest"
)

func TestABranchsKeyWorksInItsBranchAlone(t *testing.T) {
	t.Parallel()
	c := newChain(t)
	c.order("southerner", "latte", 1, `"location": "south"`)
	b := c.open("/keys")
	b.use("New key")
	b.set("Scope", "manage")
	b.set("Only at", "north")
	b.fill("Name", "north till"+kb.Enter)
	key := b.takeSecret()
	b.sees("#keys", "manage at North")
	b.use("Sign out")
	b.signIn(key)
	b.sees("#bar", "North", "Selling")
	b.want(`[...document.querySelectorAll("#session nav a")].map((e) => e.innerText)`, "Overview,Items,Orders,Customers,Reports")
	b.sees("main", "10 left", "No orders", "after refunds", "Nothing sold")

	b.use("Orders")
	b.use("New order")
	b.press("ana")
	b.fill("Scone", "2"+kb.Enter)
	b.use("Confirm")
	b.press(kb.Enter)
	b.sees("#history", "Confirmed", "by north till")
	b.use("ana")
	b.sees("main", "2 × scone", "No points have moved")
	b.offers("main", "Adjust points")
	b.use("Reports")
	b.sees("#report-net", "$6.00")
	b.visit("/items/latte")
	b.sees("#price", "$4.50")
	b.offers("main")
	b.visit("/items/scone")
	b.sees("main", "Left\n8", "+10")
	b.offers(".heading", "Count stock", "Add stock")
	b.counts(".failed", 0)

	c.network.loseNextAnswer("POST")
	b.use("Add stock")
	b.press("5" + kb.Enter)
	b.sees("dialog", "it will not happen twice")
	b.press(kb.Escape)
	c.call("PUT", "/locations/north", `{"name": "North", "active": false}`).Want(200)
	b.do(chromedp.Reload())
	b.sees("#bar", "Closed")
	b.use("Sign out")
	b.signIn(tilltest.AdminKey) // To it, the branch's idempotency key is a new one.
	b.sees("#changes", "Look whether it did")
	b.offers("#changes", "Forget it")
}
