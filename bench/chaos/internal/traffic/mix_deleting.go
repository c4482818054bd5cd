package traffic

import "till/bench/chaos/internal/history"

// guestRequest erases a guest, or races with that. What guests earn is soon deducted, so a refund
// can leave them owing.
func (m *mix) guestRequest() history.Request {
	guest := pick(m.rand, guests)
	switch roll := m.rand.IntN(100); {
	case roll < 15 && len(m.guestOrders) > 0 && !m.windingDown:
		guest = pickOften(m.rand, m.guestOrders).Customer
		return history.Request{ID: m.newID(), Kind: history.Erase, Customer: guest, Forfeit: m.chance(0.8)}
	case roll < 17:
		return m.topUp(guest)
	case roll < 40 && len(m.guestOrders) > 0:
		return m.afterSale(pickOften(m.rand, m.guestOrders))
	case roll < 60 && len(m.guestOrders) > 0:
		order := pickOften(m.rand, m.guestOrders)
		return history.Request{ID: m.newID(), Kind: history.TopUp, Customer: order.Customer, Amount: -max(order.Earned, 1)}
	case roll < 65:
		order := m.order(guest, awaited)
		order.HoldSeconds, order.WaitSeconds = 1, m.rand.IntN(2)
		return order
	default:
		return m.order(guest, pick(m.rand, crowdSKUs))
	}
}

// seasonalRequest deletes an item, makes it again, or buys it. Its orders outlive it.
func (m *mix) seasonalRequest() history.Request {
	switch roll := m.rand.IntN(100); {
	case roll < 20:
		return history.Request{ID: m.newID(), Kind: history.DeleteItem, SKU: seasonal}
	case roll < 50:
		return history.Request{ID: m.newID(), Kind: history.SaveItem, SKU: seasonal}
	default:
		order := m.order(pick(m.rand, customers), seasonal)
		order.HoldSeconds = pick(m.rand, []int{0, 0, 0, 0, 1})
		return order
	}
}
