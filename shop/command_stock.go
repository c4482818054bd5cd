package shop

// AdjustStock sets the shelf count if Set is given, and otherwise adds to it.
type AdjustStock struct {
	SKU    string `msgpack:"sku"`
	Add    int64  `msgpack:"add"`
	Set    *int64 `msgpack:"set,omitempty"`
	Expect *int64 `msgpack:"expect,omitempty"`
	Reason string `msgpack:"reason,omitempty"`
}

// Describe is part of Command.
func (*AdjustStock) Describe() Description {
	return Description{Name: "adjust_stock", Weight: 1, Writes: true}
}

func (c *AdjustStock) values(v values) values {
	return v.text("stock").text(c.SKU).number(c.Add).optional(c.Set).optional(c.Expect).text(c.Reason)
}

func (c *AdjustStock) need(n *Needs) { n.item(c.SKU) }

func (c *AdjustStock) judge(v *View) Verdict {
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
	case item.Stock.Available+delta < 0 && shelf+delta >= 0:
		return Verdict{Refusal: &Refusal{Code: OutOfRange, SKU: c.SKU, Cause: BelowHeld, Held: item.Stock.Held}}
	case item.Stock.Available+delta < 0:
		return refuse(OutOfRange, c.SKU)
	case delta > 0 && shelf+delta > MaxStock:
		return refuse(OutOfRange, c.SKU)
	default:
		return addStock(item, delta)
	}
}

func addStock(item *Item, delta int64) Verdict {
	item.Stock.Available += delta
	return Verdict{Event: StockAdjusted, Item: item, Delta: delta}
}

func (c *AdjustStock) narrate(n *narrator, verdict *Verdict) Outcome {
	return n.emit(Event{Type: StockAdjusted, Item: n.item(verdict), Delta: verdict.Delta, Reason: c.Reason})
}
