package console_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/device"
	"github.com/chromedp/chromedp/kb"

	"till/internal/service/tilltest"
)

func TestBackForwardAndLinksLeadToTheShopAndViewThatTheyName(t *testing.T) {
	t.Parallel()
	c, other := newCafe(t), newCafe(t)
	other.call("PATCH", "", `{"currency": "JPY"}`).Want(200)
	b := c.open("/items/latte")
	b.sees("#price", "$4.50")
	b.eval(fmt.Sprintf(`location.hash = "%s/items?q=lat"`, other.id))
	b.sees("#items", "Matches", "¥450")
	b.want(`[shop.value, search.value]`, other.id+",lat")
	b.eval("history.back()")
	b.sees("#price", "$4.50")
	b.want("shop.value", c.id)
	b.eval("history.forward()")
	b.sees("#items", "¥450")

	b.waitFor(`(id) => [...shop.options].some((option) => option.value === id)`, c.id)
	b.eval(fmt.Sprintf(`(shop.value = %q, shop.dispatchEvent(new Event("change")))`, c.id))
	b.sees("#items", "All items", "$4.50")
	b.visit("/nonsense/%")
	b.sees("h1", "No such page")
	b.want(`performance.getEntriesByType("resource").map((r) => r.name).filter((url) => !url.startsWith(origin))`, "")
}

func TestItemsAreFoundByNameAndSizesToldApart(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	for size := range 30 {
		c.call("PUT", fmt.Sprintf("/items/r-%02d", size), `{"name": "Trail Runner", "price": 1, "product": "runner"}`).Want(201)
	}
	b := c.open("/items")
	b.sees("#items", "Latte", "Page 1")
	b.fill("Part of a name", "rUNN"+kb.Enter)
	b.sees("#items li:first-child", "Trail Runner", "r-00")
	b.use("Next")
	b.sees("#items li:last-child", "r-29")
	b.use("Add stock: Trail Runner (r-27)")
	b.sees("dialog h2", "r-27")
	b.press(kb.Escape)

	b.use("Overview")
	b.sees("#items", "Stock", "Latte")
	b.focus("Overview")
	if presses := b.tabTo("Orders"); presses > 3 {
		t.Errorf("the orders are %d presses of Tab away", presses)
	}
}

func TestOnAPhoneEveryViewFitsAndTroubleMovesNothing(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	wide := strings.Repeat("W", 128)
	c.call("PUT", "/items/"+wide, `{"name": "`+wide+wide+`", "price": 1000000000000, "unlimited": true, "product": "`+wide+`"}`).Want(201)
	c.call("PUT", "/coupons/"+wide[:64], `{"percent_off": 5}`).Want(201)
	c.call("POST", "/keys", `{"scope": "read", "name": "`+wide+`"}`).Want(201)
	c.call("PUT", "/locations/w", `{"name": "`+wide+`"}`).Want(201)
	order := c.order(wide, wide, 1, `"reference": "`+wide+`"`)
	b := c.open("")
	b.do(chromedp.Emulate(device.IPhoneSE))
	for _, view := range [][2]string{
		{"", "#ranking"}, {"/drops", "#items"}, {"/drops/" + wide, "#items li"}, {"/items", "#items"}, {"/items/" + wide, "#sizes li"},
		{"/orders", "#orders"}, {"/orders/" + order, "#details"}, {"/customers/" + wide, "#orders"}, {"/coupons", "#coupons"},
		{"/coupons/" + wide[:64], "h1"}, {"/keys", "#keys"}, {"/trail", "#trail"}, {"/locations", "#locations"}, {"/reports?by=sku", "#sales"},
	} {
		b.visit(view[0])
		b.sees(view[1], "WWW")
		b.want(`document.documentElement.scrollWidth + " " + innerWidth`, "320 320")
	}

	b.do(chromedp.TapXY(b.middleOf("Items")))
	b.focus("Pause: Latte")
	const place = `JSON.stringify(document.activeElement.getBoundingClientRect())`
	before := b.eval(place)
	c.network.dropNext("GET /v1/status")
	b.waitFor(`() => trouble.innerText.includes("till did not answer") && trouble.getBoundingClientRect().top >= 0 && trouble.getBoundingClientRect().bottom <= innerHeight`)
	b.want(place, before)
	b.screenshot("phone")
}

func TestAHiddenTabAsksForNothing(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	b, watched := c.open("/drops/latte"), newCafe(t)
	b.sees("#left", "50")
	// A headless window cannot be covered, so the page is only told that it is.
	const setHidden = `(Object.defineProperty(document, "hidden", {value: %t, configurable: true}), document.dispatchEvent(new Event("visibilitychange")))`
	b.eval(fmt.Sprintf(setHidden, true))
	watched.open("/drops/latte").sees("#left", "50")
	before := c.network.count("GET /v1")
	tilltest.Eventually(t, "a visible tab to ask again", func() bool { return watched.network.count("GET /v1/status") > 1 })
	if asked := c.network.count("GET /v1") - before; asked > 0 {
		t.Errorf("the hidden tab made %d requests", asked)
	}
	c.order("ana", "latte", 1)
	b.eval(fmt.Sprintf(setHidden, false))
	b.sees("#left", "49")
}
