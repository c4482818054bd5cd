package shop

func (c *SaveItem) decide(v *View) Outcome {
	item := &Item{SKU: c.SKU, Definition: c.Definition, Stock: v.State.Stock[c.SKU]}
	_, exists := v.State.Definitions[c.SKU]
	if !exists {
		item.Stock.Available = c.Definition.InitialStock
	}
	return v.emit(Event{Type: ItemSaved, Item: item, Created: !exists})
}

func (c *AdjustStock) decide(v *View) Outcome {
	item := v.State.Item(c.SKU)
	if item == nil {
		return refuse(ItemNotFound, c.SKU)
	}
	shelf, delta := item.Stock.shelf(), c.Add
	if c.Set != nil {
		delta = *c.Set - shelf
	}
	switch {
	case item.Definition.Unlimited:
		return refuse(OutOfRange, c.SKU)
	case c.Expect != nil && *c.Expect != shelf:
		return refuse(StockChanged, c.SKU)
	case item.Stock.Available+delta < 0, delta > 0 && shelf+delta > MaxStock:
		return refuse(OutOfRange, c.SKU)
	}
	return v.adjustStock(item, delta, c.Reason)
}

func (v *View) adjustStock(item *Item, delta int64, reason string) Outcome {
	item.Stock.Available += delta
	return v.emit(Event{Type: StockAdjusted, Item: item, Delta: delta, Reason: reason})
}

func (c *AdjustPoints) decide(v *View) Outcome {
	points := v.State.Points[c.Customer] + c.Amount
	switch {
	case points < 0:
		return refuse(InsufficientPoints, "")
	case c.Amount > 0 && points > MaxBalance:
		return refuse(OutOfRange, "")
	}
	return v.emit(Event{Type: PointsAdjusted, Balance: &Balance{c.Customer, points}, Delta: c.Amount, Reason: c.Reason})
}
