package shop

// closeDay refills some items, and closes the day if they were the last. It keeps no cursor: a
// refilled item is no longer low, so either decider can take over at any step.
func (v *View) closeDay() {
	for _, sku := range v.Low {
		item := v.State.Item(sku)
		v.adjustStock(item, item.Shortfall(), "restock")
	}
	if len(v.Low) < RefillsPerStep {
		v.emit(Event{Type: DayClosed, Ranking: v.Ranking})
	}
}
