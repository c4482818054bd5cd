package history

import "testing"

const alias = "erased-1"

// soundErasure is soundSale, after which Ana is erased and forfeits her points.
func soundErasure() *story {
	s := soundSale()
	s.tell("points.adjusted", Data{Customer: "ana", Amount: -94})
	for i, event := range s.Books.Events {
		if event.Data.Customer == "ana" {
			s.Books.Events[i].Data = withoutNames(event.Data)
			s.Books.Events[i].Data.Customer = alias
		}
	}
	s.tell("customer.erased", Data{Alias: alias, FirstSeq: 3})
	s.answer(Request{ID: "erase", Kind: Erase, Customer: "ana"}, 200, Data{Alias: alias})
	s.Books.Balances["ana"], s.Books.Statements["ana"] = Data{}, nil
	s.now++
	return s
}

func TestErasing(t *testing.T) {
	repeat := func(s *story) *Call {
		call := s.answer(s.Calls[0].Request, 422, Data{})
		call.Code = "key_reused"
		return call
	}
	comeBack := func(s *story) {
		s.tell("points.adjusted", Data{Customer: "ana", Amount: 5, Points: 5, Reason: "welcome"})
		s.answer(Request{ID: "welcome", Kind: TopUp, Customer: "ana", Amount: 5}, 200, Data{Points: 5})
		s.credit("ana", 5)
	}
	owe := func(s *story) { s.last("points.adjusted").Amount, s.last("points.adjusted").Owed = -100, 6 }
	tryTwists(t, soundErasure, []twist{
		{"the id is used again", "", comeBack},
		{"a repeat is refused", "", func(s *story) { repeat(s) }},
		{"another customer's repeat is refused", "answered 422", func(s *story) { repeat(s).Request.Customer = "ben" }},
		{"a repeat is applied", "doubled", func(s *story) {
			s.place("order.confirmed", cakes("again", "ana")).Request.ID = "sale"
			s.last("order.confirmed").Reference, s.Calls[len(s.Calls)-1].Reply.Reference = "sale", "sale"
		}},
		{"an event keeps the id", `event 5 names "ana"`, func(s *story) { s.last("order.refunded").Customer = "ana" }},
		{"an event keeps a reference", "keeps a reference", func(s *story) { s.last("order.confirmed").Reference = "sale" }},
		{"an event keeps a reason", "keeps a reference", func(s *story) { s.last("order.refunded").Refunds[0].Reason = "stale" }},
		{"an orphan keeps the id", "an orphan names", func(s *story) { s.Books.Orphans = []Event{{At: at(0), Data: cakes("lost", "ana")}} }},
		{"a cache keeps the id", "in its answer", func(s *story) { s.answer(s.Calls[0].Request, 201, s.Calls[0].Reply) }},
		{"the balance comes back", "points not conserved", func(s *story) { s.credit("ana", 94) }},
		{"points are not forfeited", "has points", func(s *story) { s.last("points.adjusted").Amount = -90 }},
		{"a debt is forfeited", "", func(s *story) { owe(s); s.Calls[len(s.Calls)-1].Request.Forfeit = true }},
		{"a debt goes unasked", "without forfeit", owe},
		{"a later refund keeps its reason", "keeps a reference", func(s *story) {
			s.change("order.refunded", "sale", func(order *Data) { *order = *s.last("order.refunded"); order.Refunds = []Returned{{Reason: "ana's"}} })
		}},
		{"an amount changes", "lost:", func(s *story) { s.last("order.confirmed").Subtotal++ }},
		{"the erasure is lost", "lost:", func(s *story) { s.Books.Events = s.Books.Events[:len(s.Books.Events)-1] }},
		{"a customer is called a stranger", "called a stranger", func(s *story) {
			comeBack(s)
			s.now++
			s.answer(Request{ID: "again", Kind: Erase, Customer: "ana"}, 200, Data{})
		}},
	})
}

// soundDeletion is soundSale, after which the cake is deleted and made again.
func soundDeletion() *story {
	s := soundSale()
	s.tell("item.deleted", Data{SKU: cake, Delta: -7})
	s.answer(Request{ID: "delete", Kind: DeleteItem, SKU: cake}, 204, Data{})
	s.tell("item.saved", Data{SKU: cake, Available: 4})
	s.Books.Items[cake] = Data{Available: 4}
	return s
}

func TestDeletingAnItem(t *testing.T) {
	returnOld := func(s *story) {
		s.refund("old", Returned{Lines: []Line{{SKU: cake, Quantity: 1}}, Restock: true, Total: 67, Amount: 67, Unearned: 22})
		s.credit("ana", -22)
	}
	tryTwists(t, soundDeletion, []twist{
		{"an old order is refunded", "", returnOld},
		{"an old order restocks the new item", "units not conserved", func(s *story) { returnOld(s); s.Books.Items[cake] = Data{Available: 5} }},
		{"the new item inherits sales", "units not conserved", func(s *story) { s.last("item.saved").Sold = 2 }},
		{"stock is left behind", "takes away 6", func(s *story) { s.last("item.deleted").Delta++ }},
		{"a deletion nobody asked for", "at most 1", func(s *story) { s.tell("item.deleted", Data{SKU: cake, Delta: -4}) }},
		{"a deleted item is still shown", "has the items", func(s *story) { s.Books.Events = s.Books.Events[:len(s.Books.Events)-1] }},
		{"a deletion is lost", "lost:", func(s *story) { s.answer(Request{ID: "again", Kind: DeleteItem, SKU: cake}, 204, Data{}) }},
		{"a held item is deleted", "in use", func(s *story) {
			s.place("order.held", Data{ID: "hold", Status: "held", Lines: []Line{{SKU: cake, Quantity: 1}}})
			s.tell("item.deleted", Data{SKU: cake, Delta: -3})
		}},
	})
}
