package history

import (
	"slices"
	"testing"
)

// A story writes a history by hand, in which every request is answered and the time is in seconds.
type story struct {
	*History
	now    float64
	orders map[string]Data
}

func newStory() *story { return &story{History: newHistory(), orders: map[string]Data{}} }

// tell adds an event, a hundredth of a second after the last.
func (s *story) tell(kind string, data Data) {
	s.now += 0.01
	s.event(kind, data)
	s.Books.Events[len(s.Books.Events)-1].At, s.Books.At = at(s.now), at(s.now)
}

// answer adds a call that was under way during the last hundredth of a second.
func (s *story) answer(request Request, status int, reply Data) *Call {
	s.Calls = append(s.Calls, Call{Request: request, Sent: at(s.now - 0.001), Answered: at(s.now + 0.001), Status: status, Reply: reply})
	return &s.Calls[len(s.Calls)-1]
}

// place tells of a new order, and answers its request. The order's id is also its reference.
func (s *story) place(kind string, order Data) *Call {
	order.Reference = order.ID
	s.orders[order.ID] = order
	s.tell(kind, order)
	request := Request{ID: order.ID, Kind: Order, Customer: order.Customer, Payment: order.Payment, Points: order.Points, Coupon: order.Coupon, Order: order.Replaces}
	request.Location = order.Location
	return s.answer(request, 201, order)
}

// change tells of an order's next version.
func (s *story) change(kind, id string, edit func(*Data)) Data {
	order := s.orders[id]
	order.Lines, order.Refunds = slices.Clone(order.Lines), slices.Clone(order.Refunds)
	edit(&order)
	s.orders[id] = order
	s.tell(kind, order)
	return order
}

// last returns the data of the last event of a type, to be spoilt.
func (s *story) last(kind string) *Data {
	for i, event := range slices.Backward(s.Books.Events) {
		if event.Type == kind {
			return &s.Books.Events[i].Data
		}
	}
	return nil
}

// A twist is a change to a sound story, and part of the problem that it must cause, or "" for none at all.
type twist struct {
	name, want string
	spoil      func(*story)
}

func tryTwists(t *testing.T, sound func() *story, twists []twist) {
	t.Helper()
	for _, c := range append(twists, twist{"nothing wrong", "", func(*story) {}}) {
		t.Run(c.name, func(t *testing.T) {
			s := sound()
			c.spoil(s)
			wantProblem(t, s.Check(false), c.want)
		})
	}
}

func status(to string) func(*Data) { return func(order *Data) { order.Status = to } }
