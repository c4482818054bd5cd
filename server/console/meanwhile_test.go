package console_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestAnExchangeFollowsARefundThatWasMadeMeanwhile(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.call("PUT", "/items/coat-m", `{"name": "Coat M", "price": 15000, "initial_stock": 5, "product": "coat"}`).Want(201)
	c.call("PUT", "/items/coat-l", `{"name": "Coat L", "price": 15000, "initial_stock": 5, "product": "coat"}`).Want(201)
	id := c.order("ana", "coat-m", 1)
	b := c.open("/orders/" + id)
	b.use("Exchange")
	b.press("1")
	b.fill("Coat L", "1")
	b.sees("dialog output", "Refunds $150.00")

	c.call("POST", "/orders/"+id+"/refunds", `{"total": 5000}`).Want(200)
	b.press(kb.Enter)
	b.sees("dialog", "left to refund was $150.00, and is now $100.00", "Nothing was done")
	b.sees("dialog output", "Refunds $100.00", "costs $100.00", "No money changes hands", "saved $50.00", "keep all of it")

	c.network.raceNext(t, "POST", func() { b.press(kb.Enter) }, func() { c.call("PATCH", "/items/coat-l", `{"price": 16000}`).Want(200) })
	b.sees("dialog", "price of coat-l was $150.00, and is now $160.00", "nothing was done")
	b.sees("dialog output", "Collect $10.00", "priced $10.00 above")
	c.call("GET", "/orders/"+id, "").Want(200, `{"status": "confirmed"}`)
	b.press(kb.Enter)
	b.sees("#changes", "Collect $10.00")
}

func TestARefundQuotesWhatIsLeftNow(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	id := c.order("ana", "latte", 2)
	refund := func(body string) { c.call("POST", "/orders/"+id+"/refunds", body).Want(200) }
	b := c.open("/orders/" + id)
	b.use("Refund an amount")
	refund(`{"total": 100}`)
	b.sees("dialog", "Up to $8.00", "The last refund", "was $9.00, and is now $8.00") // With nothing pressed.
	b.press(kb.Escape)

	b.sees("#details", "Refunded\n$1.00")
	b.use("Refund units")
	c.network.raceNext(t, "POST", func() { b.press("2" + kb.Enter) }, func() { refund(`{"total": 200}`) })
	b.sees("dialog", "nothing was done", "Refunds $6.00 for 2 units")
	b.press(kb.Enter)
	b.sees("#changes", "Refunded $6.00")
	b.waitFor(`() => !document.querySelector(".heading button") && document.activeElement.matches("h1")`)
}

func TestPointsAreTakenOnlyFromTheBalanceThatWasShown(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	give := func(amount string) { c.call("POST", "/customers/ana/points", `{"amount": `+amount+`}`).Want(200) }
	give("2000")
	b := c.open("/customers/ana")
	b.use("Adjust points")
	c.network.raceNext(t, "POST", func() { b.press("-100" + kb.Enter) }, func() { give("1000") })
	b.sees("dialog", "was 2,000 points, and is now 3,000 points", "They have 3,000 points now")
	b.press(kb.Enter)
	b.sees("#changes", "ana now has 2,900 points")

	b.sees("#balance", "2,900")
	b.use("Erase")
	b.sees("dialog", "They lose their 2,900 points")
	c.network.raceNext(t, "DELETE", func() { b.press(" " + kb.Enter) }, func() { give("50000") })
	b.sees("dialog", "nothing was done", "They lose their 52,900 points")
	c.call("GET", "/customers/ana", "").Want(200, `{"points": 52900}`)
	b.use("Erase")
	b.sees("#changes", "They forfeited 52,900 points")
}

func TestACouponKeepsAnothersTerms(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.call("PUT", "/coupons/spring", `{"percent_off": 50}`).Want(201)
	edit := func(body string) { c.call("PATCH", "/coupons/spring", body).Want(200) }
	b := c.open("/coupons")
	b.use("SPRING")
	b.sees("#off", "50%")
	c.network.raceNext(t, "PATCH", func() { b.use("Pause") }, func() { edit(`{"percent_off": 5}`) })
	b.sees(".heading", "paused")
	b.sees("#off", "5%")

	b.use("Edit")
	b.fill("Most uses", "10")
	edit(`{"max_uses": 3, "min_total": 700}`)
	b.press(kb.Enter)
	b.sees("dialog", "“Most uses” was blank, and is now 3", "“Least total (USD)” was blank, and is now $7.00", "Nothing was done")
	b.press(kb.Enter)
	b.sees("#uses", "of 10")
	c.call("GET", "/coupons/spring", "").Want(200, `{"active": false, "percent_off": 5, "max_uses": 10, "min_total": 700}`)
}

func TestAnOrderThatIsPaidMeanwhileIsNeitherCancelledNorCollectedTwice(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	id := c.order("ana", "latte", 1, `"hold_seconds": 600`)
	b := c.open("/orders/" + id)
	b.use("Confirm")
	b.sees("dialog output", "once you have $4.50")
	c.network.raceNext(t, "POST", func() { b.press("cash-1" + kb.Enter) }, func() {
		c.call("POST", "/orders/"+id+"/confirm", `{"payment_reference": "ch_1"}`).Want(200)
	})
	b.sees("dialog", "under another payment", "Collect nothing")

	id = c.order("ben", "latte", 1, `"hold_seconds": 600`)
	b.visit("/orders/" + id)
	b.use("Cancel order")
	c.call("POST", "/orders/"+id+"/confirm", "").Want(200)
	b.use("End the order")
	b.sees("dialog", "was held, and is now confirmed", "Nothing was done")
	b.use("End the order")
	b.sees("dialog", "which rules this out")
	c.call("GET", "/orders/"+id, "").Want(200, `{"status": "confirmed"}`)
}
