package shop

// ReadOrder asks for an order.
type ReadOrder struct{ OrderTarget }

// Describe is part of Command.
func (c *ReadOrder) Describe() Description {
	return Description{Name: "read_order", Weight: c.weight()}
}

func (*ReadOrder) judge(*View) Verdict { return Verdict{} }

func (c *ReadOrder) narrate(n *narrator, _ *Verdict) Outcome { return Outcome{Order: n.order(c.ID)} }

// ReadItem asks for an item.
type ReadItem struct {
	SKU string `msgpack:"sku"`
}

// Describe is part of Command.
func (*ReadItem) Describe() Description { return Description{Name: "read_item", Weight: 1} }

func (c *ReadItem) need(n *Needs) { n.item(c.SKU) }

func (c *ReadItem) judge(v *View) Verdict {
	item := v.State.Item(c.SKU)
	if item == nil {
		return refuse(ItemNotFound, c.SKU)
	}
	return Verdict{Item: item}
}

func (*ReadItem) narrate(n *narrator, verdict *Verdict) Outcome {
	return Outcome{Item: n.item(verdict)}
}

// ReadPoints asks for a balance.
type ReadPoints struct {
	Customer string `msgpack:"customer"`
}

// Describe is part of Command.
func (*ReadPoints) Describe() Description { return Description{Name: "read_points", Weight: 1} }

func (c *ReadPoints) need(n *Needs) { n.counter(BalanceOf(c.Customer)) }

func (c *ReadPoints) judge(v *View) Verdict {
	return Verdict{Points: v.State.Counters[BalanceOf(c.Customer)]}
}

func (*ReadPoints) narrate(_ *narrator, verdict *Verdict) Outcome {
	return Outcome{Points: verdict.Points}
}

// Tick asks for nothing. Like any command it makes the shop do what is due, and learns its head.
type Tick struct{}

// Describe is part of Command.
func (Tick) Describe() Description { return Description{Name: "tick"} }

func (Tick) need(*Needs) {}

func (Tick) judge(*View) Verdict { return Verdict{} }

func (Tick) narrate(*narrator, *Verdict) Outcome { return Outcome{} }
