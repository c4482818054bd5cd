package console_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"till/internal/service/tilltest"
)

// retry waits for a change to be left without an outcome, lets something else happen, and sends it again after a reload.
func (b *tab) retry(meanwhile func()) {
	b.t.Helper()
	b.sees("dialog", "it will not happen twice")
	meanwhile()
	b.do(chromedp.Reload())
	b.use("Try again")
	b.sees("#changes", "was not repeated")
}

func TestTryingAgainUndoesNothingThatWasDoneSince(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	b := c.open("/items")
	c.network.loseNextAnswer("PUT")
	b.use("New item")
	b.press("mug" + kb.Tab + "Mug" + kb.Tab + "1" + kb.Enter)
	b.retry(func() { c.call("PATCH", "/items/mug", `{"price": 10000, "active": false}`).Want(200) })
	b.sees("#changes", "Created Mug")
	c.call("GET", "/items/mug", "").Want(200, `{"price": 10000, "active": false}`)

	b.visit("/items/mug")
	c.network.loseNextAnswer("PATCH")
	b.use("Edit")
	b.fill("Price", "2"+kb.Enter)
	b.retry(func() { c.call("PATCH", "/items/mug", `{"price": 9000}`).Want(200) })
	b.sees("#price", "$90.00")

	c.network.loseNextAnswer("DELETE")
	b.use("Delete")
	b.use("Delete")
	b.retry(func() { c.call("PUT", "/items/mug", `{"name": "Another mug", "price": 5}`).Want(201) })
	c.call("GET", "/items/mug", "").Want(200, `{"name": "Another mug"}`)

	c.call("POST", "/customers/ana/points", `{"amount": 7}`).Want(200)
	b.visit("/customers/ana")
	c.network.loseNextAnswer("DELETE")
	b.use("Erase")
	b.press(" " + kb.Enter)
	b.retry(func() { c.call("POST", "/customers/ana/points", `{"amount": 7}`).Want(200) })
	b.sees("#changes", "now show erased-", "forfeited 7 points")
	c.call("GET", "/customers/ana", "").Want(200, `{"points": 7}`)
}

func TestAnExchangeThatIsRetriedAfterSigningOutSaysWhatMoneyToMove(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.call("PUT", "/items/mocha", `{"name": "Mocha", "price": 500, "initial_stock": 5}`).Want(201)
	id := c.order("ana", "latte", 2)
	b := c.open("/orders/" + id)
	c.network.loseNextAnswer("POST")
	b.use("Exchange")
	b.press("1")
	b.fill("Mocha", "1"+kb.Enter)
	b.sees("dialog", "It may have worked")
	b.press(kb.Escape)
	c.call("POST", "/orders/"+id+"/refunds", `{"total": 100}`).Want(200) // The exchange's refund is no longer the last.

	b.use("Sign out")
	b.sees("#sign-in", "1 change had no outcome yet")
	b.do(chromedp.Reload())
	b.signIn(tilltest.AdminKey)
	b.sees("#bar", "Selling")
	b.use("Try again")
	b.sees("#changes", "Exchanged for ana. Collect $0.50.")
	b.want(`document.activeElement.localName`, "h1")
	c.call("GET", "/items/mocha", "").Want(200, `{"sold": 1}`)
}

func TestNoRetryIsOfferedThatCouldHappenTwice(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	b := c.open("/keys")
	c.network.loseNextAnswer("POST")
	b.use("New key")
	b.set("Scope", "sell")
	b.fill("Name", "checkout"+kb.Enter)
	b.sees("dialog", "It may have worked. Look whether it did")
	b.offers("dialog", "Forget it", "Close")
	b.use("Close")
	b.use("Forget it")
	b.counts("#changes .message", 0)

	b.visit("/items")
	c.network.loseNextAnswer("POST")
	b.use("Add stock")
	b.press("5" + kb.Enter)
	b.sees("dialog", "it will not happen twice")
	b.eval(`Date.now = ((now) => () => now() + 25 * 3600e3)(Date.now)`) // The server may have forgotten the key by then.
	b.use("Try again")
	b.sees("dialog", "Look whether it did")
	if sent := c.network.count("POST"); sent != 2 {
		t.Errorf("%d changes were sent, want 2", sent)
	}
}
