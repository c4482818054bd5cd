package shop

func (c *ReadOrder) decide(v *View) Outcome {
	return v.withOrder(c.ID, func(order *Order) Outcome { return Outcome{Order: order} })
}

func (c *ReadItem) decide(v *View) Outcome {
	if item := v.State.Item(c.SKU); item != nil {
		return Outcome{Item: item}
	}
	return refuse(ItemNotFound, c.SKU)
}

func (c *ReadPoints) decide(v *View) Outcome { return Outcome{Points: v.State.Points[c.Customer]} }

func (*ReadRanking) decide(*View) Outcome { return Outcome{AskLedger: ForRanking} }

func (Tick) decide(*View) Outcome { return Outcome{} }
