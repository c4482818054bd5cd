package console_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/device"
	"github.com/chromedp/chromedp/kb"
)

// blamed reports whether the named field has the focus and is marked, and both it and the complaint can be seen.
const blamed = `(name) => document.activeElement.matches("[aria-invalid][name=" + name + "]") &&
	[document.activeElement, document.getElementById("dialog-message")].every((e) => {
		const { x, top, bottom } = e.getBoundingClientRect();
		return [top + 3, bottom - 3].every((y) => e.contains(document.elementFromPoint(x + 20, y)));
	})`

func TestAComplaintIsInTheFormsWordsAndShowsItsField(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	b := c.open("/items/latte")
	b.do(chromedp.Emulate(device.IPhoneSE))
	b.use("Edit")
	b.use("Limits")
	b.set("Starts at", "2031-05-02T10:00")
	b.set("Ends at", "2031-05-01T10:00")
	b.use("Limits")
	b.fill("Price", "10000000001")
	b.use("Parts")
	b.use("Save")
	b.sees("dialog", "“Price (USD)” must be", "to $10,000,000,000.00")
	b.waitFor(blamed, "price")

	b.fill("Price", "5"+kb.Enter)
	zone := b.eval("Intl.DateTimeFormat().resolvedOptions().timeZone")
	b.sees("dialog", "“Ends at ("+zone+")” must be after “Starts at ("+zone+")”")
	b.waitFor(blamed, "ends_at")

	b.set("Ends at", "2031-05-03T10:00")
	b.use("Save")
	b.sees("#rules", "May 2, 2031", b.eval(`new Date("2031-05-02T10:00").toLocaleString("en-US", {timeZoneName: "short"}).split(/\s/).pop()`))
	b.want("document.activeElement.innerText", "Edit")
}

func TestASlowRequestShowsAtOnceThatItIsPending(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	b := c.open("/items")
	b.sees("#items", "Latte")
	release := c.network.delayNext(t, "GET /v1/shops/"+c.id+"/items?q=")
	b.fill("Part of a name", "tea"+kb.Enter)
	b.sees("#items [aria-busy]")
	release()
	b.sees("#items", "No name or SKU")

	b.visit("/coupons")
	release = c.network.delayNext(t, "GET /v1/shops/"+c.id+"/items/latte")
	b.use("New coupon")
	b.press("off" + kb.Tab + "5")
	b.fill("Only for these SKUs", "latte"+kb.Enter)
	b.sees("dialog", "Checking…")
	release()
	b.sees("#changes", "Created OFF")

	b.use("Sign out")
	key := c.key("read")
	release = c.network.delayNext(t, "GET /v1/key")
	b.signIn(key)
	b.sees("#trouble", "Signing in…")
	release()
	b.sees("#bar", "Sign out")
}

func TestASearchNeedsNeitherAccentsNorEveryWord(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.call("PUT", "/items/m1", `{"name": "Blue Café Mug", "price": 900}`).Want(201)
	b := c.open("/items")
	for _, text := range []string{"cafe", "blue mug"} {
		b.fill("Part of a name", text+kb.Enter)
		b.waitFor(`(text) => location.hash.includes(text.slice(0, 4)) && search.defaultValue === text`, text)
		b.sees("#items li:only-child", "Blue Café Mug")
		b.sees("#items", "Matches", "Blue Café Mug")
	}
}

func TestChangingAFilterKeepsTheScrollAndWhatWasTyped(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.order("ana", "latte", 1)
	c.order("ben", "latte", 1)
	b := c.open("")
	b.do(chromedp.Emulate(device.IPhoneSE))
	b.sees("main", "after refunds", "no endpoints", "48 left", "a minute ago")
	b.sees("#ranking", "Latte")
	b.focus("Period")
	scrolled := b.eval("scrollY")
	b.set("Period", "yesterday")
	b.sees("#ranking", "Nothing sold")
	b.want(`[scrollY, scrollY > 0, document.activeElement.id]`, scrolled+",true,period")

	b.visit("/orders")
	b.fill("Id, customer", "ana")
	b.set("Status", "confirmed")
	b.sees("#orders li:only-child", "ana")
	b.want(`[search.value, document.activeElement.id]`, "ana,status")
	b.eval("history.back()")
	b.counts("#orders li", 2)
	b.want(`[search.value, document.getElementById("status").value]`, ",")
}
