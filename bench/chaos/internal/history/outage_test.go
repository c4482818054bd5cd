package history

import (
	"fmt"
	"testing"
)

// sell has a write confirmed.
func (s *story) sell() {
	id := fmt.Sprint("restock-", len(s.Calls))
	s.tell("stock.adjusted", Data{SKU: shoe, Available: s.Books.Items[shoe].Available, Reason: id})
	s.answer(Request{ID: id, Kind: Restock, SKU: shoe}, 200, Data{Available: s.Books.Items[shoe].Available})
}

// failUntil passes time in which clients keep trying, and get 503.
func (s *story) failUntil(second float64) {
	for ; s.now < second; s.now += 0.1 {
		s.answer(Request{ID: "in vain", Kind: Restock, SKU: shoe}, 503, Data{})
	}
	s.now = second
}

// hold gives Ana a shoe for so many seconds, as the last write to be confirmed.
func (s *story) hold(seconds float64) {
	order := free("ana", "held", 1)
	order.ExpiresAt = at(s.now + 0.01 + seconds)
	s.place("order.held", order)
	s.shoes(func(item *Data) { item.Available, item.Held = item.Available-1, item.Held+1 })
}

func (s *story) extend(until float64) {
	s.change("order.extended", "ana", func(order *Data) { order.ExpiresAt = at(until) })
}

func (s *story) expire() {
	s.change("order.expired", "ana", status("expired"))
	s.shoes(func(item *Data) { item.Available, item.Held = item.Available+1, item.Held-1 })
}

func (s *story) look(server int, seq int64) {
	s.now += 0.01
	s.Looks = append(s.Looks, Look{Span{at(s.now - 0.001), at(s.now)}, server, seq})
}

func oneShoe() *story {
	s := newStory()
	s.tell("item.saved", Data{SKU: shoe})
	s.supply(1)
	s.sell()
	return s
}

func TestHoldsInAnOutage(t *testing.T) {
	outage := func(s *story, holdSeconds, until float64) { s.hold(holdSeconds); s.failUntil(until); s.sell() }
	tryTwists(t, oneShoe, []twist{
		{"a hold expires as the shop returns", "no grace", func(s *story) { outage(s, 2, 5); s.expire() }},
		{"a hold expires in the outage", "no grace", func(s *story) { s.hold(4); s.failUntil(4.1); s.expire(); s.failUntil(7); s.sell() }},
		{"a hold gets its grace", "", func(s *story) { outage(s, 2, 4); s.extend(6); s.now = 6; s.expire() }},
		{"a hold gets less", "no grace", func(s *story) { outage(s, 4, 8); s.extend(9); s.now = 9; s.expire() }},
		{"a hold gets more", "wrong grace", func(s *story) { outage(s, 2, 4); s.extend(7) }},
		{"a long hold gets over a minute", "wrong grace", func(s *story) { s.hold(90); s.now = 80; s.extend(150) }},
		{"an extension shortens a hold", "wrong grace", func(s *story) { outage(s, 30, 4); s.extend(20) }},
		{"a hold expires within its grace", "before its time", func(s *story) { outage(s, 2, 4); s.extend(6); s.expire() }},
		{"an extension has an actor", "did not ask", func(s *story) {
			outage(s, 2, 4)
			s.extend(6)
			s.Books.Events[len(s.Books.Events)-1].Actor = "admin"
		}},

		{"a hold outlasts a short outage", "", func(s *story) { outage(s, 30, 4) }},
		{"a hold loses time to a long one", "no grace", func(s *story) { outage(s, 30, 8) }},
		{"a hold gets that time back", "", func(s *story) { outage(s, 30, 8); s.extend(38) }},
		{"a hold has over a minute left", "", func(s *story) { outage(s, 3600, 8) }},

		{"a hold expires before the outage is noticed", "", func(s *story) { s.hold(1); s.failUntil(1.1); s.expire(); s.failUntil(8); s.sell() }},
		{"the clients pause, and not the shop", "", func(s *story) { s.hold(4); s.now = 4.1; s.expire(); s.now = 8; s.sell() }},
		{"the first success comes well after the grace", "", func(s *story) {
			s.hold(1)
			s.failUntil(6)
			s.extend(7)
			s.failUntil(7)
			s.expire()
			s.failUntil(9.5)
			s.sell()
		}},
		{"the grace comes long before the end", "no grace", func(s *story) {
			s.hold(2)
			s.failUntil(2)
			s.extend(4)
			s.failUntil(4)
			s.expire()
			s.failUntil(9)
			s.sell()
		}},
		{"a new item shows that the shop sold in between", "", func(s *story) {
			s.hold(4)
			s.failUntil(4)
			hat := Data{SKU: "hat", Name: "in between"}
			s.tell("item.saved", hat)
			s.answer(Request{ID: hat.Name, Kind: SaveItem, SKU: hat.SKU}, 201, hat)
			s.Books.Items[hat.SKU] = hat
			s.now += 0.1
			s.expire()
			s.failUntil(9)
			s.sell()
		}},
		{"a stall that no client saw brings grace", "", func(s *story) { s.hold(1); s.now = 1.5; s.extend(2.5) }},
	})
}

func TestTurnsInAnOutage(t *testing.T) {
	// The ledger stops at event 5, and a unit is free from event 6.
	stall := func(s *story, seconds float64) {
		s.supply(1)
		for end := s.now + seconds; s.now < end; s.decideFor(0.05) {
			s.look(0, 5)
			s.look(1, 5)
		}
	}
	turn := func(s *story) { s.turn("ana"); s.now++ }
	tryTwists(t, soundWaitlist, []twist{
		{"a turn while the ledger is behind", "a turn in an outage", func(s *story) { stall(s, 4); turn(s); s.look(0, 5); s.look(1, 5) }},
		{"a turn before that is noticed", "", func(s *story) { stall(s, 1.5); turn(s); s.look(0, 5); s.look(1, 5) }},
		{"Redis was frozen for half of that time", "", func(s *story) {
			s.supply(1)
			s.now += 1.7
			s.sell()
			stall(s, 1.5)
			turn(s)
			s.look(0, 5)
			s.look(1, 5)
		}},
		{"one server has not heard that it caught up", "", func(s *story) {
			stall(s, 4)
			turn(s)
			s.look(0, 5)
			s.look(1, int64(len(s.Books.Events)))
		}},
		{"the other server is not heard", "", func(s *story) { stall(s, 4); turn(s); s.look(0, 5) }},
		{"a unit sits free once it has caught up", "idle:", func(s *story) {
			stall(s, 4)
			for range 30 {
				s.look(0, int64(len(s.Books.Events)))
				s.decideFor(0.05)
			}
			s.turn("ana")
		}},
	})
}
