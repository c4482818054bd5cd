package console_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestAnyLineIsSwappedForAnyOptionAndPaidAsBefore(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	for size := range 12 {
		c.call("PUT", fmt.Sprintf("/items/tee-%02d", size), fmt.Sprintf(`{"name": "Tee %d", "price": 2000, "unlimited": true, "product": "tee"}`, size)).Want(201)
	}
	c.call("PUT", "/coupons/off", `{"percent_off": 10}`).Want(201)
	c.call("POST", "/customers/ana/points", `{"amount": 500}`).Want(200)
	id := c.call("POST", "/orders", `{"customer": "ana", "payment": "external", "coupon": "off", "points": 500,
		"lines": [{"sku": "latte", "quantity": 1}, {"sku": "tee-00", "quantity": 1}]}`).Want(201).Text("id")
	b := c.open("/orders/" + id)
	b.use("Exchange")
	b.fill("Tee 0", "1")
	b.waitFor(`() => !document.querySelector("[name='take latte']")`)
	b.use("Show more")
	b.fill("Tee 11", "1")
	b.sees("dialog output", "Refunds $13.00 and 500 points, and the new order costs $13.00 and 500 points. No money changes hands.", "saved $2.00")
	b.press(kb.Enter)
	b.sees("#exchanges", "In exchange for the old order: no money moved")
	b.sees("#details", "$2.00, kept from the exchanged order")
	c.call("GET", "/customers/ana", "").Want(200, `{"points": 0}`)

	b.use("the old order")
	b.sees(".heading", "part exchanged")
	b.use("Exchange")
	b.press("1")
	b.fill("Part of a name", "tee-01"+kb.Enter)
	b.fill("Tee 1 ", "1"+kb.Enter)
	b.sees("#changes", "Collect $15.50")
	b.sees("#exchanges", "In exchange for")
	b.use("the old order")
	b.sees("#exchanges", "Exchanged for a new order: $15.50 was due from the customer", "1 × latte came back for $4.05")
	b.want(`document.querySelector(".heading .pill").innerText + " " + /refunded/i.test(view.innerText)`, "exchanged false")
}

func TestDebtsAliasesAndStrangersAreExplained(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.call("PATCH", "", `{"earn_basis_points": 1000}`).Want(200)
	earning := c.order("ana", "latte", 10)
	spending := c.order("ana", "latte", 1, `"points": 450`)
	c.call("POST", "/orders/"+earning+"/refunds", `{"total": 2000}`).Want(200)
	b := c.open("/customers/ana")
	b.sees("main", "Owed\n200 points", "had already spent", "took back 200")
	b.use("The refund of")
	b.sees(".heading", earning)

	b.visit("/customers/Ana")
	b.sees("main", "does not know this customer")
	b.offers("main", "Adjust points")

	alias := c.call("DELETE", "/customers/ana?forfeit=true", "").Want(200).Text("alias")
	b.visit("/customers/" + alias)
	b.sees("main", "has been erased", "forfeited", "1 × latte")
	b.offers("main")
	b.visit("/orders/" + spending)
	b.sees("main", "has been erased")
	b.offers("main", "Refund units", "Refund an amount")
	b.use("Refund units")
	b.press("1")
	b.sees("dialog output", "450 points", "forfeited")
	b.press(kb.Enter)
	b.sees("#changes", "Refunded 450 points", "forfeited")
}

func TestASearchSaysWhenOnlyItsFilterEmptiesIt(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.order("ana", "latte", 1)
	b := c.open("/orders?status=held&q=ben")
	b.sees("#orders", "No order has exactly")
	b.fill("Id, customer", "ana"+kb.Enter)
	b.sees("#orders", "the filter hides them")
	b.use("Show them")
	b.sees("#orders li", "ana")
	b.want(`document.getElementById("status").value + "," + search.value`, ",ana")
}

func TestACouponForItemsThatDoNotExistIsNotShownAsValid(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	b := c.open("/coupons")
	b.use("New coupon")
	b.press("typo" + kb.Tab + "10")
	b.fill("Only for these SKUs", "late"+kb.Enter)
	b.sees("dialog", "The shop has no late")
	b.press(kb.Enter)
	b.sees("#coupons", "TYPO", "covers nothing", "the shop has no late")

	c.call("PATCH", "/coupons/typo", `{"skus": ["late", "latte"]}`).Want(200)
	b.use("TYPO")
	b.sees("main", "names unknown items", "The shop has no late, so")
	b.use("Edit")
	b.fill("Only for these SKUs", "latte"+kb.Enter)
	b.sees(".heading", "valid")
}
