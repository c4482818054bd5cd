package console_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"till/internal/service/tilltest"
)

func TestTheSecondClickOnADialogsButtonPressesNothingBeneath(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	b := c.open("/items")
	b.use("Add stock: Latte")
	b.press("5")
	x, y := b.middleOf("Add stock")
	// Which button lies beneath depends on the fonts, so Pause is put there.
	b.eval(fmt.Sprintf(`document.styleSheets[0].insertRule("button.pause { position: fixed; left: %fpx; top: %fpx }")`, x-20, y-10))
	b.do(chromedp.MouseClickXY(x, y))
	b.counts("dialog", 0)
	b.want(fmt.Sprintf("document.elementFromPoint(%f, %f).innerText", x, y), "Pause")
	b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))

	b.sees("#items", "55 left")
	b.want(`document.getElementById("changes").innerText.trim()`, "Latte (latte) now has 55 left.")
	c.call("GET", "/items/latte", "").Want(200, `{"active": true, "available": 55}`)
}

func TestADoubleClickOnPausePauses(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	b := c.open("/items")
	x, y := b.middleOf("Pause: Latte")
	b.do(chromedp.MouseClickXY(x, y))
	b.sees("#items", "Resume")
	b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	b.want(`document.getElementById("changes").innerText.trim()`, "Latte (latte) is paused.")
	c.call("GET", "/items/latte", "").Want(200, `{"active": false}`)

	tilltest.Eventually(t, "a later press to resume it", func() bool {
		b.press(kb.Enter) // The focus has stayed on the button.
		return b.eval(`document.getElementById("changes").innerText.includes("is paused")`) == "false"
	})
	b.sees("#changes", "no longer paused")
}

func TestNoAmountIsAskedForBeforeTheCurrencyIsKnown(t *testing.T) {
	t.Parallel()
	for view, create := range map[string]string{"/items": "New item", "/coupons": "New coupon"} {
		t.Run(create, func(t *testing.T) {
			t.Parallel()
			c := newCafe(t)
			sendSettings := c.network.delayNext(t, "GET /v1/shops/"+c.id)
			b := c.open(view)
			b.sees("main", "Loading")
			b.want(`document.querySelector("main").innerText.includes("`+create+`")`, "false")
			sendSettings()
			b.use(create)
			b.sees("dialog", "(USD)")
		})
	}
}

func TestTypingOneRefundsOneUnitAndShowsItsAmountFirst(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	id := c.order("ana", "latte", 12)
	b := c.open("/orders/" + id)
	b.use("Refund units")
	b.focus("Latte")
	b.press(kb.Home + "1")
	b.sees("dialog output", "Refunds $4.50 for 1 unit.")
	b.press(kb.Enter)
	b.sees("#changes", "Refunded $4.50 to ana")
	c.call("GET", "/orders/"+id, "").Want(200, `{"lines": [{"refunded": 1}]}`)
}

func TestASlowRefundShowsAsPendingAndIsMadeOnce(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	id := c.order("ana", "latte", 3)
	b := c.open("/orders/" + id)
	release := c.network.delayNext(t, "POST")
	b.use("Refund units")
	b.press("1" + kb.Enter)
	b.sees("dialog", "pending")
	b.press(kb.Escape)
	b.sees("#changes", "Refund of $4.50 to ana: pending")
	b.use("Refund units")
	b.sees("dialog", "Refund of $4.50 to ana: pending")
	b.press("1" + kb.Enter)

	release()
	b.sees("#changes", "Refunded $4.50 to ana")
	b.counts("dialog", 0)
	c.call("GET", "/orders/"+id, "").Want(200, `{"lines": [{"refunded": 1}]}`)
	if sent := c.network.count("POST"); sent != 1 {
		t.Errorf("%d refunds were sent", sent)
	}
}

func TestARefundWhoseAnswerIsLostKeepsItsKeyThroughAReload(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	id := c.order("ana", "latte", 3)
	b := c.open("/orders/" + id)
	c.network.loseNextAnswer("POST")
	b.use("Refund units")
	b.press("1" + kb.Enter)
	b.sees("dialog", "It may have worked")

	b.do(chromedp.Reload())
	b.sees("#changes", "Refund of $4.50 to ana: no outcome yet")
	b.use("Refund an amount")
	b.use("Try again")
	b.sees("#changes", "was not repeated", "Refunded $4.50 to ana")
	c.call("GET", "/orders/"+id, "").Want(200, `{"refunds": [{"total": 450}]}`)
}

func TestPausingOrEditingKeepsAnothersChangeOfPrice(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	b := c.open("/items/latte")
	release := c.network.delayNext(t, "P") // A PATCH, or a PUT.
	b.use("Pause")
	tilltest.Eventually(t, "the pause to be on its way", func() bool { return c.network.count("P") == 1 })
	c.call("PATCH", "/items/latte", `{"price": 500}`).Want(200)
	release()
	b.sees("#changes", "is paused")
	c.call("GET", "/items/latte", "").Want(200, `{"active": false, "price": 500}`)

	b.use("Edit")
	b.fill("Name", "Flat white")
	c.call("PATCH", "/items/latte", `{"price": 550}`).Want(200)
	b.press(kb.Enter)
	b.sees("h1", "Flat white")
	c.call("GET", "/items/latte", "").Want(200, `{"active": false, "price": 550}`)
}
