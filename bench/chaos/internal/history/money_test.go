package history

import "testing"

const cake = "cake"

// cakes is three at 100, with 100 off. Of the 200 left, 50 are points, and the rest earns 49.
func cakes(id, customer string) Data {
	return Data{
		ID: id, Customer: customer, Status: "confirmed", Payment: "external", Coupon: "HUNDRED",
		Lines:    []Line{{SKU: cake, Quantity: 3, UnitPrice: 100, Discount: 100}},
		Subtotal: 300, Discount: 100, Total: 200, Points: 50, Due: 150, Earned: 49,
	}
}

func (s *story) refund(id string, refund Returned) {
	order := s.change("order.refunded", "sale", func(order *Data) {
		refund.Reason = id
		order.Refunds = append(order.Refunds, refund)
		order.Lines[0].Refunded += int64(len(refund.Lines))
	})
	s.answer(Request{ID: id, Kind: Refund, Customer: order.Customer, Order: order.ID, Returned: refund.Lines}, 200, order)
	s.Books.Sales = append(s.Books.Sales, Sales{Payment: "external", Refunded: refund.Total, PointsRefunded: refund.Points})
}

// soundSale has Ana buy cakes with all her 50 points, and return one that is thrown away.
func soundSale() *story {
	s := newStory()
	s.tell("item.saved", Data{SKU: cake, Available: 10})
	s.tell("coupon.saved", Data{Code: "HUNDRED", AmountOff: 100, MaxUses: 2, MaxUsesPerCustomer: 1})
	s.tell("points.adjusted", Data{Customer: "ana", Amount: 50, Points: 50, Reason: Opening})
	s.place("order.confirmed", cakes("sale", "ana"))
	s.refund("stale", Returned{Lines: []Line{{SKU: cake, Quantity: 1}}, Total: 66, Points: 50, Amount: 16, Unearned: 5})
	for _, amount := range []int64{50, -50, 49, 50, -5} {
		s.credit("ana", amount)
	}
	s.Books.Items[cake], s.Books.Coupons = Data{Available: 7, Sold: 2}, []Data{{Code: "HUNDRED", Uses: Uses{Count: 1}}}
	s.Books.Sales = append(s.Books.Sales, Sales{Payment: "external", Orders: 1, Total: 200, Points: 50})
	return s
}

func TestMoney(t *testing.T) {
	sale := func(s *story) *Data { return s.last("order.confirmed") }
	refund := func(s *story) *Returned { return &s.last("order.refunded").Refunds[0] }
	// owe spends the balance, then refunds the rest of the money, and with it the 44 points that it earned.
	owe := func(s *story) {
		s.tell("points.adjusted", Data{Customer: "ana", Amount: -94})
		s.credit("ana", -94)
		s.refund("goodwill", Returned{Total: 134, Amount: 134, Unearned: 44})
	}
	confirm := func(s *story, status int, reply Data) *Call {
		s.now++
		return s.answer(Request{ID: "card", Kind: Confirm, Order: "sale", Exclusive: true}, status, reply)
	}
	reference := func(s *story, payment string) {
		order := s.change("order.referenced", "sale", func(order *Data) { order.PaymentReference = payment })
		s.answer(Request{ID: payment, Kind: Confirm, Order: "sale", Exclusive: true}, 200, order)
	}
	cancel := func(s *story, request Request) {
		refund(s).Reason, s.Calls = "", s.Calls[:1]
		request.ID, request.Kind, request.Order = ChangeID(Cancel, "sale"), Cancel, "sale"
		s.answer(request, 503, Data{})
	}
	tryTwists(t, soundSale, []twist{
		{"a customer's second use", "overused", func(s *story) { s.place("order.confirmed", cakes("again", "ana")) }},
		{"a third use", "overused", func(s *story) {
			s.place("order.confirmed", cakes("second", "ben"))
			s.place("order.confirmed", cakes("third", "cy"))
		}},
		{"a use that is not given back", "uses miscounted", func(s *story) { s.Books.Coupons[0].Uses.Count++ }},
		{"too much off", "wrong discount", func(s *story) { s.last("coupon.saved").AmountOff = 99 }},
		{"under the minimum", "not valid", func(s *story) { s.last("coupon.saved").MinTotal = 301 }},
		{"a split that does not add up", "wrong sums", func(s *story) { sale(s).Due++ }},
		{"more points than were offered", "another share", func(s *story) { s.Calls[0].Request.Points = 49 }},
		{"earning rounded up", "wrong earning", func(s *story) { sale(s).Earned++ }},

		{"a refund rounded up", "what its lines cost", func(s *story) { refund(s).Total++ }},
		{"money before points", "points first", func(s *story) { refund(s).Points-- }},
		{"points paid out as money too", "wrong amount", func(s *story) { refund(s).Amount = 66 }},
		{"earnings kept", "money kept earns", func(s *story) { refund(s).Unearned = 0 }},
		{"too much money back", "over-refunded", func(s *story) { s.refund("more", Returned{Total: 135, Amount: 135, Unearned: 44}) }},
		{"too many points back", "over-refunded", func(s *story) { s.refund("more", Returned{Total: 1, Points: 1}) }},
		{"a spoilt unit restocked", "units not conserved", func(s *story) { s.Books.Items[cake] = Data{Available: 8, Sold: 2} }},
		{"points owed", "", func(s *story) { owe(s); s.Books.Balances["ana"] = Data{Owed: 44} }},
		{"a debt forgotten", "points not conserved", owe},
		{"a statement short of a row", "sums to", func(s *story) { s.Books.Statements["ana"] = s.Books.Statements["ana"][1:] }},
		{"a statement with a wrong balance", "its rows sum", func(s *story) { s.Books.Statements["ana"][2].Points++ }},
		{"sales without their points", "wrong sales", func(s *story) { s.Books.Sales[1].Points = 0 }},

		{"an exchange's refund alone", "half an exchange", func(s *story) { refund(s).Reason = Exchanged }},
		{"an exchange's order alone", "half an exchange", func(s *story) { sale(s).Replaces = "another" }},
		{"a second payment refused", "", func(s *story) { reference(s, "other"); confirm(s, 409, Data{}).Code = "already_paid" }},
		{"a first payment refused", "no other payment", func(s *story) { confirm(s, 409, Data{}).Code = "already_paid" }},
		{"a payment refused when it comes again", "it is the payment", func(s *story) { reference(s, "card"); confirm(s, 409, Data{}).Code = "already_paid" }},
		{"a second reference", "second payment reference", func(s *story) { reference(s, "card"); reference(s, "other") }},
		{"a second payment accepted", "another payment confirmed", func(s *story) { confirm(s, 200, s.orders["sale"]) }},
		{"the only payment refused", "no other payment", func(s *story) {
			confirm(s, 409, Data{}).Code = "already_paid"
			sale(s).PaymentReference, s.last("order.refunded").PaymentReference = "card", "card"
		}},
		{"a final cancel refunds", "asked for something else", func(s *story) { cancel(s, Request{Final: true}) }},
		{"a plain cancel refunds", "asked for something else", func(s *story) { cancel(s, Request{}) }},
		{"a cancel of a confirmed order refunds", "", func(s *story) { cancel(s, Request{IfStatus: "confirmed"}) }},
		{"a confirmation after a final cancel", `from "cancelled"`, func(s *story) {
			s.place("order.held", Data{ID: "hold", Status: "held"})
			s.change("order.expired", "hold", status("expired"))
			s.change("order.closed", "hold", status("cancelled"))
			s.change("order.confirmed", "hold", status("confirmed"))
		}},
	})
}
