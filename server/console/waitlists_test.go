package console_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

const waits = `"hold_seconds": 600, "wait_seconds": 600`

func TestUnitsThatAreKeptNameWhomTheyAreFor(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	c.call("PUT", "/items/hall", `{"name": "Hall", "price": 0, "active": false}`).Want(201)
	c.call("PUT", "/items/adult", `{"name": "Adult", "price": 5000, "unlimited": true, "waitlist": "gig", "uses": [{"sku": "hall", "quantity": 1}]}`).Want(201)
	c.order("family", "adult", 4, waits)
	c.order("single", "adult", 1, waits)
	b := c.open("/drops/adult")
	b.sees("h1", "gig")
	b.sees("#next li:first-child", "family", "4 × adult", "No. 1")
	b.use("Add stock: Hall")
	b.press("3" + kb.Enter)
	b.sees("#kept", "3 units of Hall (hall) for family, who needs 4")
	b.sees("#waiting", "2", "waiting for stock")

	b.use("Adult")
	b.sees("#why", "Its part Hall (hall) has 3 left, with 3 kept")
	b.use("Hall")
	b.sees("h1", "Hall")
	b.sees("#kept", "for family")
	b.use("Edit")
	b.use("Waitlist and draw")
	b.fill("Seconds to keep", "0"+kb.Enter)
	b.counts("#kept", 0)
	b.visit("/waitlists/gig")
	b.sees("#next li:only-child", "family")
}

func TestADrawIsSetUpWatchedAndChecked(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	b := c.open("/items/latte")
	const minute = "2006-01-02T15:04"
	b.use("Edit")
	b.use("Limits")
	b.set("Starts at", time.Now().Add(time.Hour).Format(minute))
	b.use("Waitlist and draw")
	b.set("Waitlist opens at", time.Now().Add(-time.Hour).Format(minute))
	b.fill("Most held", "1"+kb.Enter)
	b.sees(".heading", "draw open")
	for i := range 4 {
		c.order(fmt.Sprint("fan-", i), "latte", 1, waits)
	}
	b.use("Watch its waitlist")
	b.sees("#draw", "not drawn yet", "Closes", "Commitment")
	b.sees("#waiting", "4", "until")
	b.sees("#next", "until the draw has closed")

	c.call("PATCH", "/items/latte", `{"starts_at": "`+time.Now().Add(-time.Minute).Format(time.RFC3339)+`"}`).Want(200)
	b.sees("#next", "No. 3")
	b.use("Check the draw")
	b.sees("#draw", "gives all 4 entries their places")

	c.network.spoilNext("GET /v1/shops/"+c.id+"/waitlists/latte/entries", func(w http.ResponseWriter, r *http.Request) {
		honest := httptest.NewRecorder()
		c.network.server.ServeHTTP(honest, r)
		entries := regexp.MustCompile(`[0-9a-f]{32}`).FindAll(honest.Body.Bytes(), -1)
		_, _ = w.Write(bytes.Replace(honest.Body.Bytes(), entries[3], entries[0], 1))
	})
	b.press(kb.Enter)
	b.sees("#draw", "Entry 4 is not where the seed puts it")
}
