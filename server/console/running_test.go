package console_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"till/internal/service/tilltest"
)

func TestAConcertIsSetUpAndSoldWithoutTheAPI(t *testing.T) {
	t.Parallel()
	server := tilltest.NewStores(t).Serve(t)
	b := newTab(t)
	b.do(chromedp.Navigate(server.URL() + "/console"))
	b.signIn(tilltest.AdminKey)
	b.use("New shop")
	b.press("gig" + kb.Tab + "eur" + kb.Enter)
	b.use("Add items")
	b.use("New item")
	b.press("hall" + kb.Tab + "Hall" + kb.Tab + "0")
	b.fill("Stock", "3")
	b.focus("On sale")
	b.press(" " + kb.Enter)
	b.sees("#why", "not sold by itself")

	b.use("Items")
	b.use("New item")
	b.press("pair" + kb.Tab + "Pair" + kb.Tab + "90")
	b.focus("Never runs out")
	b.press(" ")
	b.use("Parts")
	b.fill("Hall", "2"+kb.Enter)
	b.sees("#parts", "2 × Hall", "3 left")
	b.sees("#left dt + dd", "1")

	b.use("Orders")
	b.use("New order")
	b.press("ana")
	b.fill("Pair", "1")
	b.sees("dialog output", "€90.00")
	b.press(kb.Enter)
	b.sees("#lines", "each takes 2 × hall")
	b.use("Extend")
	b.press("30" + kb.Enter)
	b.sees("#history", "Hold extended")
	b.use("Confirm")
	b.press("cash-1" + kb.Enter)
	b.sees("#changes", "confirmed, for €90.00")
	b.sees("#details", "cash-1")

	b.use("Pair")
	b.sees("#why", "Its part Hall (hall) has only 1 left, and each unit takes 2")
	b.sees(".heading", "sold out")
	b.use("Add stock: Hall")
	b.press("1" + kb.Tab + "a box" + kb.Enter)
	b.sees(".heading", "on sale")
	b.use("Edit")
	b.use("Parts")
	b.fill("Hall", "1"+kb.Enter)
	b.sees("#left dt + dd", "2")
	b.use("Hall")
	b.sees("#adjustments", "a box", "+1", "by the admin key")
}

func TestAnExpiredHoldIsConfirmedLate(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	id := c.order("ana", "latte", 1, `"hold_seconds": 1`)
	b := c.open("/orders/" + id)
	b.use("Confirm late")
	b.sees("dialog", "Its hold has expired")
	b.press(kb.Enter)
	b.sees(".heading", "confirmed")
	c.call("GET", "/items/latte", "").Want(200, `{"sold": 1}`)
}
