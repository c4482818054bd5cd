package history

import (
	"slices"
	"testing"
)

const shoe = "shoe"

// The draw of soundWaitlist. By SHA-256(seed ‖ entry), Ana's 070d… is before Ben's 96ca….
const (
	seed       = "5e"
	commitment = "74cd9ef9c7e15f57bdad73c511462ca65cb674c46c49639c60f1b44650fa1dcb"
)

var entries = map[string]string{"ana": "a1", "ben": "b0"}

func free(id, status string, quantity int64) Data {
	return Data{ID: id, Customer: id, Status: status, Payment: "external", Lines: []Line{{SKU: shoe, Quantity: quantity}}, ExpiresAt: at(100)}
}

func (s *story) shoes(edit func(*Data)) {
	item := s.Books.Items[shoe]
	edit(&item)
	s.Books.Items[shoe] = item
}

func (s *story) join(id string, quantity int64, place int) {
	order := free(id, "waiting", quantity)
	if order.Waitlist, order.Entry = shoe, entries[id]; order.Entry != "" {
		order.Commitment = commitment
	}
	call := s.place("order.waiting", order)
	call.Request.WaitSeconds, call.Reply.Ticket, call.Reply.Place = 100, id, place
	s.shoes(func(item *Data) { item.Waiting++ })
}

func (s *story) supply(units int64) {
	s.shoes(func(item *Data) { item.Available += units })
	s.tell("stock.adjusted", Data{SKU: shoe, Delta: units, Available: s.Books.Items[shoe].Available})
}

func (s *story) turn(id string) {
	units := s.change("order.held", id, status("held")).Lines[0].Quantity
	s.shoes(func(item *Data) {
		item.Available, item.Held, item.Waiting, item.Turns = item.Available-units, item.Held+units, item.Waiting-1, item.Turns+1
	})
}

func (s *story) poll(id string, place int) *Call {
	s.now += 0.01
	return s.answer(Request{Kind: Poll, Order: id}, 200, Data{Status: "waiting", Place: place})
}

// decideFor passes time in which the shop goes on with other business.
func (s *story) decideFor(seconds float64) {
	for end := s.now + seconds; s.now < end; {
		s.supply(0)
	}
}

// soundWaitlist has no stock and keeps none, and max_held is 3. Ben and Ana joined before the start at second 1. Then came
// Cy, who wants two, and Di.
func soundWaitlist() *story {
	s := newStory()
	s.tell("item.saved", Data{SKU: shoe, LineOpensAt: at(0), StartsAt: at(1), MaxHeld: 3})
	s.Books.Draws = map[string]Draw{commitment: {seed, []string{entries["ana"], entries["ben"]}}}
	s.join("ben", 1, 0)
	s.join("ana", 1, 0)
	s.now = 1
	s.join("cy", 2, 3)
	s.join("di", 1, 4)
	return s
}

func TestAWaitlist(t *testing.T) {
	serveEarly := func(s *story) { s.supply(2); s.turn("ana"); s.turn("ben") }
	passBy := func(s *story) {
		s.place("order.held", free("eve", "held", 1))
		s.shoes(func(item *Data) { item.Available, item.Held = item.Available-1, item.Held+1 })
	}
	tryTwists(t, soundWaitlist, []twist{
		{"early joiners in the drawn order", "", serveEarly},
		{"early joiners as they came", "was ahead of it", func(s *story) { s.supply(1); s.turn("ben") }},
		{"a seed that is not the commitment's", "is not that of", func(s *story) { s.Books.Draws[commitment] = Draw{Seed: "5f"} }},
		{"entries listed in another order", "the events give", func(s *story) { slices.Reverse(s.Books.Draws[commitment].Entries) }},
		{"an early joiner has no entry", "before the close get one", func(s *story) { s.Books.Events[1].Data.Entry = "" }},
		{"a late joiner has an entry", "before the close get one", func(s *story) { s.last("order.waiting").Entry = "d1" }},
		{"joining again gives another entry", "another entry", func(s *story) { s.Books.Events[2].Data.Customer = "ben" }},
		{"a smaller order overtakes", "", func(s *story) { serveEarly(s); s.supply(1); s.turn("di") }},
		{"a late joiner jumps an early one", "overtaken: event", func(s *story) { s.supply(1); s.turn("di") }},
		{"a late joiner jumps one that fits", "overtaken: event", func(s *story) { serveEarly(s); s.supply(2); s.turn("di") }},
		{"turns in the order shown", "", func(s *story) { s.poll("ana", 1); s.poll("ben", 2); s.poll("di", 4); serveEarly(s) }},
		{"an early joiner jumps the order shown", "wrong place", func(s *story) { s.poll("ben", 1); s.poll("ana", 2); serveEarly(s) }},
		{"an early joiner jumps one who was told first", "wrong place", func(s *story) { s.poll("ben", 1); serveEarly(s) }},
		{"two are told first", "wrong place", func(s *story) { s.poll("ana", 1); s.poll("ben", 1) }},
		{"a place gets worse", "wrong place", func(s *story) { s.poll("ana", 1); s.poll("ana", 2) }},
		{"a stale place misses an early joiner", "", func(s *story) {
			s.Changeovers = []Span{{at(1), at(1.1)}}
			s.poll("ben", 1)
			s.now += 3
			s.poll("ben", 2)
		}},
		{"a place too far back", "wrong place", func(s *story) { s.poll("cy", 4) }},
		{"a wrong place on joining", "on joining", func(s *story) { s.join("eve", 1, 4) }},
		{"no place after the start", "that starts at", func(s *story) { s.poll("ana", 0) }},
		{"a place before the start", "that starts at", func(s *story) { s.now = 0.5; s.poll("ana", 1) }},
		{"a ticket shows a turn that never came", "the ticket of", func(s *story) { s.poll("ana", 0).Reply.Status = "held" }},
		{"a ticket is forgotten", "though", func(s *story) { s.poll("ana", 0).Status = 404 }},
		{"one customer joins twice", "twice", func(s *story) { s.join("eve", 1, 5); s.last("order.waiting").Customer = "di" }},
		{"a turn before the start", "not on sale", func(s *story) { s.last("item.saved").StartsAt = at(9); serveEarly(s) }},
		{"a wait ends early", "before its time", func(s *story) { s.change("order.left", "di", status("expired")) }},
		{"an early wait counts from joining", "counts a wait", func(s *story) { s.Books.Events[1].Data.ExpiresAt = at(1.02) }},
		{"a rule goes while orders wait", "takes a rule", func(s *story) {
			s.tell("item.saved", Data{SKU: shoe, StartsAt: at(1), Waiting: 4})
		}},
		{"a miscounted waitlist", "waitlist miscounted", func(s *story) { s.shoes(func(item *Data) { item.Waiting++ }) }},

		{"a passer-by takes a unit that is owed", "passed the waitlist", func(s *story) { s.supply(1); passBy(s) }},
		{"a passer-by takes a unit that fits nobody", "", func(s *story) {
			s.last("item.saved").MaxHeld = 0
			serveEarly(s)
			s.supply(1)
			s.turn("di")
			s.supply(1)
			passBy(s)
		}},
		{"a late confirmation without a turn", "never had its turn", func(s *story) {
			s.now = 100
			s.change("order.left", "di", status("expired"))
			s.supply(1)
			s.change("order.confirmed", "di", status("confirmed"))
		}},
		{"a turn past max_held", "max_held", func(s *story) { serveEarly(s); s.supply(2); s.turn("cy") }},

		{"a unit sits free", "idle:", func(s *story) { s.supply(1); s.decideFor(1.1); s.turn("ana") }},
		{"a unit sits free after the traffic", "idle:", func(s *story) { s.supply(1); s.Books.At = at(s.now + 3) }},
		{"a turn within the second", "", func(s *story) { s.supply(1); s.decideFor(0.9); s.turn("ana") }},
		{"a turn after an outage", "", func(s *story) { s.supply(1); s.now += 9; s.turn("ana") }},
		{"the waitlist stands still for max_held", "", func(s *story) { serveEarly(s); s.supply(2); s.decideFor(2) }},
	})
}
