package console_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// newChain adds two branches, and scones of which the north has 10 and the south none.
func newChain(t *testing.T) *cafe {
	c := newCafe(t)
	c.call("PUT", "/locations/north", `{"name": "North"}`).Want(201)
	c.call("PUT", "/locations/south", `{"name": "South"}`).Want(201)
	c.call("PUT", "/items/scone", `{"name": "Scone", "price": 300, "by_location": true, "product": "cake"}`).Want(201)
	c.call("POST", "/items/scone/stock", `{"add": 10, "location": "north"}`).Want(200)
	return c
}

func TestAChainIsStockedAndPricedByLocation(t *testing.T) {
	t.Parallel()
	c := newChain(t)
	b := c.open("/locations")
	b.use("New location")
	b.press("north" + kb.Tab + "West" + kb.Enter)
	b.sees("dialog", "has this id already")
	b.fill("Id", "west"+kb.Enter)
	b.use("Edit: West")
	b.press(kb.Tab + " " + kb.Enter)
	b.sees("#locations", "West", "closed")

	b.visit("/items/scone")
	b.use("Move: North")
	b.set("To", "south")
	c.network.loseNextAnswer("POST")
	b.fill("Units", "4"+kb.Enter)
	b.use("Try again")
	b.sees("#changes", "was not repeated", "4 left at South")
	b.sees("#locations li", "North", "6 left")

	b.use("Count: North")
	b.sees("dialog", "till has 6")
	c.order("ana", "scone", 1, `"location": "north"`)
	b.press("9" + kb.Enter)
	b.sees("dialog", "was 6, and is now 5")
	b.press(kb.Enter)
	b.sees("#locations li", "North", "9 left")

	b.use("Edit: South")
	b.press("3.5")
	c.call("PUT", "/items/scone/locations/south", `{"restock_to": 20}`).Want(200)
	b.press(kb.Enter)
	b.sees("dialog", "is now 20", "Nothing was done")
	b.press(kb.Enter)
	b.sees("#changes", "costs $3.50 at South")
	c.call("GET", "/items/scone?location=south", "").Want(200, `{"price": 350, "restock_to": 20, "available": 4}`)

	b.use("Items")
	b.sees("#items li", "Scone", "$3.00", "13 left", "all locations together")
	b.set("Location", "south")
	b.sees("#items li", "Scone", "$3.50", "4 left")
}

func TestAnExchangeAndARefundGoByALocation(t *testing.T) {
	t.Parallel()
	c := newChain(t)
	c.call("POST", "/items/scone/stock", `{"add": 1, "location": "south"}`).Want(200)
	c.call("PUT", "/items/scone/locations/south", `{"price": 400}`).Want(200)
	id := c.order("ana", "scone", 2, `"location": "north"`)
	b := c.open("/orders/" + id)
	b.sees("#details", "North")
	b.use("Refund units")
	b.set("They come back to", "south")
	b.fill("Scone", "1"+kb.Enter)
	b.sees("#history", "back on sale at South")

	b.use("Exchange")
	b.press("1")
	b.waitFor(`() => document.querySelector("[name='take scone']")?.focus() ?? document.activeElement.name === "take scone"`)
	b.press("1")
	b.sees("dialog output", "No money changes hands")
	b.set("Location", "south")
	b.sees("dialog output", "Collect $1.00")
	b.use("Exchange")
	b.sees("#details", "South")
	c.call("GET", "/items/scone?location=south", "").Want(200, `{"available": 2}`)
}

func TestEachLocationKeepsUnitsForItsOwnFirstOrder(t *testing.T) {
	t.Parallel()
	c := newChain(t)
	c.order("southerner", "scone", 3, waits, `"location": "south"`)
	c.order("ana", "scone", 8, `"location": "north"`)
	c.order("northerner", "scone", 5, waits, `"location": "north"`)
	b := c.open("/waitlists/scone")
	b.sees("#kept li:only-child", "2 units of Scone (scone) at North for northerner, who needs 5")
	b.use("Orders that name it")
	b.counts("#orders li", 3)
}

func TestReportsAddUpByDayLocationAndItem(t *testing.T) {
	t.Parallel()
	c := newChain(t)
	id := c.order("ana", "scone", 3, `"location": "north"`)
	c.order("ben", "latte", 1, `"location": "south"`)
	c.call("POST", "/orders/"+id+"/refunds", `{"total": 100}`).Want(200)
	b := c.open("/reports")
	b.sees("#report-net", "$12.50")
	b.sees("#sales li:only-child", "2 orders", "$1.00 refunded", "$12.50")
	b.set("Group sales", "location")
	b.sees("#sales li:first-child", "North", "$8.00")
	b.set("Group sales", "sku")
	b.sees("#sales", "scone", "$9.00", "Refunds of an amount", "-$1.00")
	b.set("Rank", "product")
	b.sees("#ranking li:first-child", "cake", "3 units")
	b.set("Location", "south")
	b.sees("#report-net", "$4.50")
	b.set("From", "2020-01-01")
	b.set("To", "2020-01-31")
	b.use("Show")
	b.sees("#sales", "Nothing sold")

	b.visit("/orders?q=ana&location=south")
	b.sees("#orders", "the filter hides them")
}

func TestACouponCoversProductsAtLocationsByAFractionOfAPercent(t *testing.T) {
	t.Parallel()
	c := newChain(t)
	b := c.open("/coupons")
	b.use("New coupon")
	b.press("cakes" + kb.Tab + "12.5")
	b.fill("Or for these products", "cake")
	b.fill("Only at", "nort"+kb.Enter)
	b.sees("dialog", "no location nort")
	b.press(kb.End + "h" + kb.Enter)
	b.sees("#coupons", "valid", "12.5% off · cake · at North")
	c.call("GET", "/coupons/cakes", "").Want(200, `{"basis_points_off": 1250, "products": ["cake"], "locations": ["north"]}`)
	b.use("Edit")
	b.fill("Percent off", "10"+kb.Enter)
	b.sees("#coupons", "10% off")
	c.call("GET", "/coupons/cakes", "").Want(200, `{"basis_points_off": null, "percent_off": 10}`)
}
