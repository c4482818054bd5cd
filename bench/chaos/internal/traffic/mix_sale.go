package traffic

import (
	"fmt"

	"till/bench/chaos/internal/history"
)

// requestsPerCard is for how long orders share a claim, so that there is always one to race for.
const requestsPerCard = 60

// saleRequest buys or waits through parts, with choices or with a claim, or brings more seats.
func (m *mix) saleRequest() history.Request {
	var order history.Request
	switch roll := m.rand.IntN(100); {
	case roll < 25:
		return m.restock(pick(m.rand, []string{hall, hall, balcony}))
	case roll < 35: // In a waitlist of its own.
		order = m.joinFor(hall)
	case roll < 65:
		order = m.joinConcert()
	default:
		order = m.walkUp()
	}
	if m.chance(0.4) {
		order.Claim = fmt.Sprint("card-", m.made/requestsPerCard)
	}
	return order
}

// joinConcert is for a party, which may take other seats. Some carts can never wait, or never be held.
func (m *mix) joinConcert() history.Request {
	tickets := []string{adult, adult, child, pass, balcony}
	order := m.joinFor(pick(m.rand, tickets))
	party := order.Lines[0].Quantity
	if first := order.Lines[0].SKU; m.chance(0.4) && first != child {
		order.Lines, party = append(order.Lines, history.Line{SKU: pick(m.rand, []string{child, child, child, hall}), Quantity: 1}), party+1
	}
	for range m.rand.IntN(3) {
		orElse(&order, history.Line{SKU: pick(m.rand, tickets), Quantity: party})
	}
	return order
}

func (m *mix) walkUp() history.Request {
	order := m.order(pick(m.rand, customers), pick(m.rand, []string{adult, child, pass, balcony}))
	order.HoldSeconds = pick(m.rand, []int{0, 0, 1, 3600})
	switch roll := m.rand.IntN(10); {
	case roll < 4:
		orElse(&order, order.Lines[0])
		orElse(&order, history.Line{SKU: plenty, Quantity: 1})
		order.Lines[0].SKU = pick(m.rand, []string{scarce, hall})
	case roll < 6:
		order.Lines = append(order.Lines, history.Line{SKU: pick(m.rand, []string{hall, adult}), Quantity: 1})
	}
	return order
}

// orElse gives an order one more choice. It then has no points or coupon, so that the events show why a choice fails.
func orElse(order *history.Request, lines ...history.Line) {
	order.Payment, order.Points, order.Coupon = "external", 0, ""
	order.Otherwise = append(order.Otherwise, history.Choice{Lines: lines, Location: order.Location})
}
