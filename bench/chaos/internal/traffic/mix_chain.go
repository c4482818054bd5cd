package traffic

import "till/bench/chaos/internal/history"

// chainRequest buys or waits in a branch, returns goods in any, brings or moves stock, or closes a branch for a while.
func (m *mix) chainRequest() history.Request {
	var request history.Request
	switch roll := m.rand.IntN(100); {
	case roll < 5 || m.southIsClosed && roll < 20:
		m.southIsClosed = !m.southIsClosed
		return history.Request{ID: m.newID(), Kind: history.SaveLocation, Location: south, Closes: m.southIsClosed}
	case roll < 25:
		request = m.restock(beans)
		request.Location = pick(m.rand, locations)
	case roll < 40:
		pair := m.rand.Perm(len(locations))
		request = m.restock(beans)
		request.From, request.Location, request.Amount = locations[pair[0]], locations[pair[1]], 1+m.rand.Int64N(2)
	case roll < 55 && len(m.branchOrders) > 0:
		request = m.afterSale(pickOften(m.rand, m.branchOrders))
		if request.Returned != nil {
			request.Location = pick(m.rand, append([]string{""}, locations...))
		}
	default:
		request = m.branchOrder()
	}
	return request
}

// branchOrder may also want what the whole shop has one stock of, or take its goods from the warehouse instead.
func (m *mix) branchOrder() history.Request {
	sku := pick(m.rand, []string{beans, beans, hamper})
	order := m.order(pick(m.rand, customers), sku)
	if order.HoldSeconds = pick(m.rand, []int{0, 0, 0, 1}); m.chance(0.35) {
		order = m.joinFor(sku)
	} else if m.chance(0.3) {
		order.Lines = append(order.Lines, history.Line{SKU: pick(m.rand, []string{plenty, scarce}), Quantity: 1})
	}
	if order.Location = pick(m.rand, []string{north, north, south}); m.chance(0.4) {
		orElse(&order, order.Lines...)
		order.Otherwise[0].Location = warehouse
	}
	return order
}
