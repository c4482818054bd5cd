package shop

import "github.com/google/uuid"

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

// expireDue expires a bounded number of holds, and reports whether more may be due.
func (v *View) expireDue() bool {
	budget := expiryLineBudget
	for _, id := range v.Due {
		if budget <= 0 {
			return true
		}
		budget -= len(v.Orders[id].Lines)
		v.expire(id)
	}
	return len(v.Due) == ExpiriesPerStep
}

func (v *View) expire(id uuid.UUID) { v.upkeep(Verdict{Event: OrderExpired, Order: id}) }
