package traffic

import (
	"fmt"

	"till/bench/chaos/internal/history"
)

// requestsPerCard is for how long orders share a claim, so that there is always one to race for.
const requestsPerCard = 60

// saleRequest buys through parts, with choices or with a claim, or brings more seats.
func (m *mix) saleRequest() history.Request {
	if m.chance(0.15) {
		return m.restock(hall)
	}
	order := m.order(pick(m.rand, customers), pick(m.rand, []string{adult, adult, pass}))
	order.HoldSeconds = pick(m.rand, []int{0, 0, 1, 3600})
	switch roll := m.rand.IntN(10); {
	case roll < 4:
		order.Payment, order.Points, order.Coupon = "external", 0, ""
		order.Otherwise = []history.Line{order.Lines[0], {SKU: plenty, Quantity: 1}}
		order.Lines[0].SKU = pick(m.rand, []string{scarce, hall})
	case roll < 6:
		order.Lines = append(order.Lines, history.Line{SKU: pick(m.rand, []string{hall, adult}), Quantity: 1})
	}
	if m.chance(0.5) {
		order.Claim = fmt.Sprint("card-", m.made/requestsPerCard)
	}
	return order
}
