package traffic

import "till/bench/chaos/internal/history"

// withinGrace is the length of holds that outlast most runs, and that a long outage must extend.
const withinGrace = 50

var (
	crowdSKUs   = []string{scarce, scarce, rare, limited, plenty, plenty, plenty, plenty}
	couponCodes = []string{"TENTH", "RUSH", "rush", "ONCE", "ONCE", "GOLDEN", "NONESUCH"}
)

func (m *mix) crowdRequest() history.Request {
	switch roll := m.rand.IntN(100); {
	case roll < 10:
		return m.topUp(pick(m.rand, customers))
	case roll < 14:
		return m.restock(scarce)
	case roll < 26 && len(m.holds) > 0:
		return m.confirm(pickOften(m.rand, m.holds))
	case roll < 32 && len(m.holds) > 0:
		return m.cancel(pickOften(m.rand, m.holds))
	case roll < 56 && len(m.orders) > 0:
		return m.afterSale(pickOften(m.rand, m.orders))
	default:
		return m.crowdOrder()
	}
}

func (m *mix) topUp(customer string) history.Request {
	return history.Request{ID: m.newID(), Kind: history.TopUp, Customer: customer, Amount: 20 + m.rand.Int64N(100)}
}

func (m *mix) restock(sku string) history.Request {
	return history.Request{ID: m.newID(), Kind: history.Restock, SKU: sku, Amount: 1 + m.rand.Int64N(5)}
}

func (m *mix) crowdOrder() history.Request {
	order := m.order(pick(m.rand, customers), pick(m.rand, crowdSKUs))
	order.HoldSeconds = pick(m.rand, []int{0, 0, 0, 0, 1, pick(m.rand, []int{3600, 3600, withinGrace})})
	if m.chance(0.5) {
		order.Lines = append(order.Lines, history.Line{SKU: pick(m.rand, crowdSKUs), Quantity: 1 + m.rand.Int64N(2)})
	}
	return order
}

// order returns an order of one line. It is paid in points, in money or in both, and may have a coupon.
func (m *mix) order(customer, sku string) history.Request {
	order := history.Request{ID: m.newID(), Kind: history.Order, Customer: customer, Payment: "external"}
	order.Lines = []history.Line{{SKU: sku, Quantity: 1 + m.rand.Int64N(3)}}
	switch m.rand.IntN(4) {
	case 0:
		order.Payment = "points"
	case 1:
		order.Points = 1 + m.rand.Int64N(20)
	}
	if m.chance(0.3) {
		order.Coupon = pick(m.rand, couponCodes)
	}
	return order
}

// confirm is by either of two payments, which race for the order.
func (m *mix) confirm(order history.Data) history.Request {
	request := change(history.Confirm, order)
	request.ID += pick(m.rand, []string{"", " by another card"})
	request.Exclusive = m.chance(0.5)
	return request
}

func (m *mix) cancel(order history.Data) history.Request {
	request := change(history.Cancel, order)
	request.Final = m.chance(0.5)
	return request
}

func change(kind history.Kind, order history.Data) history.Request {
	return history.Request{ID: history.ChangeID(kind, order.ID), Kind: kind, Order: order.ID, Customer: order.Customer}
}

// afterSale cancels an order, pays for it (again), exchanges a unit of it, or refunds a unit or a total.
func (m *mix) afterSale(order history.Data) history.Request {
	request := history.Request{ID: m.newID(), Kind: history.Refund, Customer: order.Customer}
	returned := []history.Line{{SKU: pick(m.rand, order.Lines).SKU, Quantity: 1}}
	switch roll := m.rand.IntN(12); {
	case roll < 2:
		request = change(history.Cancel, order)
		request.IfStatus = "confirmed"
		return request
	case roll == 10:
		return m.cancel(order)
	case roll == 11:
		return m.confirm(order)
	case roll < 4:
		request.Amount, returned = 1+m.rand.Int64N(1+order.Total), nil
	case roll < 6:
		request = m.order(order.Customer, pick(m.rand, []string{returned[0].SKU, pick(m.rand, crowdSKUs)}))
		request.Kind = history.Exchange
	}
	request.Order, request.Returned, request.Spoilt = order.ID, returned, m.chance(0.2)
	return request
}
