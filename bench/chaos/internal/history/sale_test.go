package history

import "testing"

// soundConcert has a hall of three, of which a pair takes two. Then one who wanted two gets their second choice.
func soundConcert() *story {
	s := newStory()
	seats := []Line{{SKU: "hall", Quantity: 2}}
	s.tell("item.saved", Data{SKU: "hall", Name: Opening, Available: 3})
	s.tell("item.saved", Data{SKU: "pair", Name: Opening, Available: 9, Uses: Uses{Parts: seats}})
	s.buy("first", Line{SKU: "pair", Quantity: 1, Uses: seats}, 0).Claim = "card"
	second := s.buy("second", Line{SKU: "hall", Quantity: 1}, 1)
	second.Lines, second.Otherwise, second.Claim = seats, []Choice{{Lines: second.Lines}}, "card"
	s.Books.Items["hall"], s.Books.Items["pair"] = Data{Sold: 3}, Data{Available: 8, Sold: 1}
	s.Books.NoReports = true
	return s
}

func (s *story) buy(id string, line Line, choice int) *Request {
	call := s.place("order.confirmed", Data{ID: id, Customer: id, Status: "confirmed", Payment: "external", Lines: []Line{line}, Choice: choice})
	call.Request.Lines = []Line{line}
	return &call.Request
}

func TestPartsChoicesAndClaims(t *testing.T) {
	pair := Line{SKU: "pair", Quantity: 1, Uses: []Line{{SKU: "hall", Quantity: 2}}}
	tryTwists(t, soundConcert, []twist{
		{"a part is oversold", "oversold", func(s *story) { s.buy("third", pair, 0) }},
		{"a part is not taken", "other parts", func(s *story) { s.buy("third", Line{SKU: "pair", Quantity: 1}, 0) }},
		{"a part is not counted", "not conserved", func(s *story) { s.Books.Items["hall"] = Data{Available: 2, Sold: 1} }},
		{"a choice is passed over", "choice 0 could be had", func(s *story) { s.Calls[1].Request.Lines[0].Quantity = 1 }},
		{"a choice is made up", "does not have the lines", func(s *story) { s.Calls[1].Request.Otherwise[0].Lines = pair.Uses }},
		{"a claim is overused", "overclaimed", func(s *story) { s.buy("third", pair, 0).Claim = "card" }},
		{"a part is taken from those who wait", "passed the waitlist", func(s *story) {
			s.tell("stock.adjusted", Data{SKU: "hall", Delta: 2, Available: 2, Reason: Opening})
			s.place("order.waiting", Data{ID: "fan", Customer: "fan", Status: "waiting", Waitlist: "hall", Lines: pair.Uses, ExpiresAt: at(60)})
			s.buy("third", pair, 0)
		}},
	})
}
