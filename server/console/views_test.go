package console_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// charted reports whether the area under a chart's line comes to so much.
const charted = `(card, want) => {
	const top = Number(document.querySelector(card + " .scale span").textContent);
	const points = document.querySelector(card + " .line").getAttribute("d").slice(1).split("L").map((point) => point.split(" "));
	const area = points.slice(1).reduce((sum, [x, y], i) => sum + (x - points[i][0]) * top * (1 - y / 100), 0);
	return Math.abs(area - want) < 0.01;
}`

func TestTheOverviewFollowsASaleAndKeepsTextAsText(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	const sku = "a/b #c?"
	c.call("PUT", "/items/"+url.PathEscape(sku), `{"name": "`+markup+`", "price": 1, "initial_stock": 1}`).Want(201)
	receiver := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(receiver.Close)
	c.call("POST", "/webhooks", `{"url": "`+receiver.URL+`/token"}`).Want(201)
	b := c.open("")
	b.sees(".rate", "0")
	c.order("ana", "latte", 3)
	c.order(markup, sku, 1)
	b.sees("#today", "2", "$13.51")
	b.waitFor(charted, "#rate", 2)
	b.sees("#ranking li:first-child", "Latte")
	b.sees("#items", "sold out")
	for _, list := range []string{"#items", "#ranking", "#orders"} {
		b.sees(list, markup)
	}
	b.sees("#webhook-health", "1 failing")
	b.sees("#webhooks", "404")
	b.use(markup)
	b.sees(".heading", markup, sku)
}

func TestADropShowsItsWaitlistMoving(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.call("PUT", "/items/shoe", `{"name": "Shoe", "price": 100, "max_held": 2}`).Want(201)
	for i := range 5 {
		c.order(fmt.Sprint("fan-", i), "shoe", 1, `"hold_seconds": 600`, `"wait_seconds": 600`)
	}
	b := c.open("/drops")
	b.sees("#waitlists", "shoe", "5 waiting")
	b.use("Shoe")
	b.sees("#next li:first-child", "fan-0", "No. 1")
	b.sees("#waiting", "5", "waiting for stock")
	b.sees("#turns dt + dd", "0")
	b.use("Add stock")
	b.press("9" + kb.Enter)
	b.sees("#waiting", "3", "waiting for holds to end")
	b.waitFor(charted, "#turns-chart", 2)
	b.sees("#held dt + dd", "2")
	b.sees("#left", "7")

	b.visit("/orders?status=waiting")
	b.use("fan-4")
	b.sees("#details", "Place on the waitlist\n3", "Expires")
	b.use("Cancel order")
	b.use("End the order")
	b.sees("#history", "Joined the waitlist", "Left the waitlist")
}

func TestAnItemIsCreatedCountedAndDeletedByKeyboardAlone(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	b := c.open("/items")
	b.sees("#items", "Latte")
	b.tabTo("New item")
	b.press(kb.Enter + "latte" + kb.Tab + "Mocha" + kb.Tab + "5.255" + kb.Enter)
	b.sees("dialog", "must be an amount such as 12.50")
	b.press(kb.End + kb.Backspace + kb.Enter)
	b.sees("dialog", "An item has this SKU already")
	b.press(kb.End + "-2")
	b.tabTo("Stock")
	b.press("8")
	b.tabTo("Limits")
	b.press(kb.Enter + kb.Tab + "2" + kb.Enter)
	b.sees("#left", "8")
	c.call("GET", "/items/latte-2", "").Want(200, `{"name": "Mocha", "price": 525, "limit_per_customer": 2, "active": true}`)

	b.tabTo("Count stock")
	b.press(kb.Enter + "6")
	b.sees("dialog output", "changes by -2")
	b.press(kb.Enter)
	b.sees("#left", "6")

	b.tabTo("Delete")
	b.press(kb.Enter)
	b.sees("dialog", "6 units is written off")
	b.want("document.activeElement.innerText", "Cancel")
	b.tabTo("Delete")
	b.press(kb.Enter)
	b.sees("#items li:only-child", "Latte")
	c.call("GET", "/items/latte-2", "").Want(404)
}

func TestACouponIsCreatedUsedAndPaused(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	b := c.open("/coupons")
	b.use("New coupon")
	b.press("spring" + kb.Enter)
	b.sees("dialog", "either a percentage or an amount")
	b.fill("Or amount off", "1.5")
	b.fill("Most uses", "10"+kb.Enter)
	b.sees("#coupons", "SPRING", "$1.50 off", "0 uses of 10")
	c.order("ana", "latte", 1, `"coupon": "spring"`)
	b.use("Pause: SPRING")
	b.sees("#coupons", "paused", "1 use of 10")
	c.call("GET", "/coupons/spring", "").Want(200, `{"active": false, "amount_off": 150, "max_uses": 10, "uses": 1}`)
}

func TestACustomersPointsAreAdjustedAndTheyAreErased(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.call("POST", "/customers/ana/points", `{"amount": 100}`).Want(200)
	order := c.order("ana", "latte", 1, `"points": 30`)
	b := c.open("/customers")
	b.fill("Customer id", "ana"+kb.Enter)
	b.sees("#balance", "70 points")
	b.sees("#orders", "1 × latte")
	b.use("Adjust points")
	b.press("-20" + kb.Tab + "a mistake" + kb.Enter)
	b.sees("#statement", "a mistake", "-20", "leaves 50", "Spent", "-30")
	b.sees("#balance", "50 points")

	b.use("Erase")
	b.sees("dialog", "random alias", "They lose their 50 points")
	b.use("Erase")
	b.sees("dialog", "Tick the box")
	b.press(" " + kb.Enter)
	b.sees("#changes", "Erased. Their orders now show erased-")
	b.visit("/orders/" + order)
	b.sees("h1", "Order of erased-")
}

func TestAnOrderShowsItsHistoryAndIsRefundedAndExchanged(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.call("PATCH", "", `{"earn_basis_points": 1000}`).Want(200)
	c.call("PUT", "/items/mocha", `{"name": "Mocha", "price": 500, "initial_stock": 5}`).Want(201)
	c.call("PUT", "/coupons/off", `{"amount_off": 100}`).Want(201)
	c.call("POST", "/customers/ana/points", `{"amount": 50}`).Want(200)
	id := c.order("ana", "latte", 3, `"coupon": "off"`, `"points": 50`, `"hold_seconds": 600`)
	c.call("POST", "/orders/"+id+"/confirm", "").Want(200)
	b := c.openWith(c.key("manage"), "/orders/"+id)
	b.sees("#lines", "Latte", "3 × $4.50", "$1.00 off")
	b.sees("#details", "$12.00 and 50 points", "120 points")
	b.sees("#history", "Held", "until", "Confirmed", "by the admin key")

	b.use("Refund an amount")
	b.press("99")
	b.sees("dialog output", "at most $12.50")
	b.fill("Amount", "1")
	b.sees("dialog output", "Refunds $0.50 and 50 points.")
	b.press(kb.Tab + "cold" + kb.Enter)
	b.sees("#history li:last-child", "Refunded", "$0.50 and 50 points", "cold", "by the manage desk")
	b.sees("#details", "Refunded")

	b.use("Exchange")
	b.press("1")
	b.fill("Part of a name", "moc"+kb.Enter)
	b.waitFor(`() => document.querySelectorAll("dialog [name^=take]").length === 1`)
	b.fill("Mocha", "1")
	b.sees("dialog output", "Refunds $4.16", "costs $5.00, or less if the old discount covers it")
	b.press(kb.Enter)
	b.sees("body", "Collect $0.50")
	b.sees("#lines", "Mocha")
	b.use("an earlier order")
	b.sees("#history li:last-child", "$4.16", "1 × Latte")
	c.call("GET", "/orders/"+id, "").Want(200, `{"refunds": [{"total": 100}, {"total": 416}]}`)
}
