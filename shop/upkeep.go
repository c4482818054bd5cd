package shop

// closeDay refills some items, and closes the day if they were the last. It keeps no cursor: a
// refilled item is no longer low, so either decider can take over at any step.
func (v *View) closeDay() {
	for _, sku := range v.Low {
		item := v.State.Item(sku)
		v.upkeep(addStock(item, item.Shortfall()))
	}
	if len(v.Low) < RefillsPerStep {
		v.upkeep(Verdict{Event: DayClosed, Ranking: v.Ranking})
	}
}

// giveTurns holds free units for the orders at the front of each line.
func (v *View) giveTurns() {
	for _, front := range v.Fronts {
		for _, id := range front {
			if !v.offerTurn(v.Orders[id]) {
				break
			}
		}
	}
}

// offerTurn reports whether the line may go on past the order.
func (v *View) offerTurn(order *Order) bool {
	line := order.Lines[0]
	switch item := v.State.Item(line.SKU); {
	case v.hasRunOut(order):
		v.expire(order)
	case !item.hasFree(line.Quantity): // Only now may a smaller order overtake it.
	case !item.mayHold(line.Quantity):
		return false
	default:
		line.Taken.Stock = !item.Definition.Unlimited
		v.upkeep(Verdict{Event: OrderHeld, Order: order.ID, Lines: []Line{line}})
	}
	return true
}

// owesTurns reports whether an item that the view has read has units for its line.
func (v *View) owesTurns() bool {
	for sku, stock := range v.State.Stock {
		if stock.Waiting.IsZero() {
			continue
		}
		if item := v.State.Item(sku); item != nil && item.Definition.onSale(v.now()) && item.owesATurn(v.now()) {
			return true
		}
	}
	return false
}

// expireDue expires a bounded number of holds.
func (v *View) expireDue() {
	budget := expiryLineBudget
	for _, id := range v.Due {
		if budget <= 0 {
			return
		}
		budget -= len(v.Orders[id].Lines)
		v.expire(v.Orders[id])
	}
}

func (v *View) endWaits() {
	for _, id := range v.Leaving {
		if order := v.Orders[id]; order.Status == Waiting {
			v.expire(order)
		}
	}
}

func (v *View) hasRunOut(order *Order) bool {
	if order.Status == Waiting {
		definition := v.State.Definitions[order.Lines[0].SKU]
		return v.now() >= definition.WaitEnd(order.ExpiresAt, order.Wait.Seconds) || definition.hasEnded(v.now())
	}
	return order.Status == Held && v.now() >= order.ExpiresAt
}

func (v *View) expire(order *Order) {
	verdict := Verdict{Event: OrderExpired, Order: order.ID}
	if order.Status == Waiting {
		definition := v.State.Definitions[order.Lines[0].SKU]
		verdict.Event, verdict.ExpiresAt = OrderLeft, definition.WaitEnd(order.ExpiresAt, order.Wait.Seconds)
	}
	v.upkeep(verdict)
}
