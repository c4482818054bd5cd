package server_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

func TestFeedTellsEachChangeAsItsAnswerDid(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		var events []string
		expect := func(kind, data string) {
			events = append(events, fmt.Sprintf(`{"seq": %d, "type": %q, "at": %q, "data": %s}`, len(events)+1, kind, noon, data))
		}
		told := func(kind string, answer *tilltest.Response) string {
			expect(kind, string(answer.Body))
			return "/orders/" + answer.Text("id")
		}

		told("item.saved", s.send("PUT", "/items/tea", `{"name": "Tea", "price": 20, "initial_stock": 5}`))
		s.topUp("ana", 100)
		expect("points.adjusted", `{"customer": "ana", "amount": 100, "points": 100, "reason": null}`)
		sale := told("order.held", s.order("ana", line("tea", 2), inPoints, heldFor(60)))
		s.post("/items/tea/stock", `{"set": 4, "reason": "count"}`).Want(200)
		expect("stock.adjusted", `{"sku": "tea", "delta": -1, "available": 2, "reason": "count"}`)
		told("order.extended", s.post(sale+"/extend", `{"hold_seconds": 90}`))
		told("order.confirmed", s.post(sale+"/confirm", `{"payment_reference": "ch_1"}`))
		told("order.refunded", s.refund(sale, line("tea", 1)))
		told("order.refunded", s.post(sale+"/cancel", undoSale))
		s.order("ben", line("tea", 99)).Want(409)
		hold := told("order.held", s.order("ben", line("tea", 1), heldFor(60)))
		told("order.cancelled", s.post(hold+"/cancel", ""))
		told("order.confirmed", s.order("ben", line("tea", 1)))
		s.post("/customers/ana/points", `{"amount": -30, "reason": "lapsed"}`).Want(200)
		expect("points.adjusted", `{"customer": "ana", "amount": -30, "points": 70, "reason": "lapsed"}`)
		told("item.saved", s.send("PUT", "/items/tea", `{"name": "Tea", "price": 25}`))

		s.feed(0).Want(200, `{"data": [`+strings.Join(events, ",")+`]}`)
	})
}

func TestFeedIsReadFromAnySeq(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		race(5, func(int) *tilltest.Response { return s.post("/customers/ana/points", `{"amount": 1}`) })
		s.wantSoon("/events?after=4", `{"data": [{"seq": 5, "data": {"points": 5}}]}`)
		for query, want := range map[string]string{
			"limit=2":         `{"seq": 1}, {"seq": 2}`,
			"after=2&limit=2": `{"seq": 3}, {"seq": 4}`,
			"after=3&wait=60": `{"seq": 4}, {"seq": 5}`,
			"after=5":         ``,
		} {
			s.wantSoon("/events?"+query, `{"data": [`+want+`]}`)
		}
	})
}

func TestLongPollEndsWithAnEventOrItsWait(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		polled := make(chan *tilltest.Response, len(s.servers))
		for range s.servers {
			go func() { polled <- s.get("/events?wait=60") }()
		}
		asked := time.Now()
		s.get("/events?wait=1").Want(200, `{"data": []}`)
		if waited := time.Since(asked); waited < time.Second {
			t.Errorf("an empty poll ended after %v, want a second", waited)
		}

		s.topUp("ana", 1)
		for range s.servers {
			(<-polled).Want(200, `{"data": [{"seq": 1}]}`)
		}
		if waited := time.Since(asked); waited >= time.Minute {
			t.Errorf("the polls sat out their %v although an event came", waited)
		}
	})
}
