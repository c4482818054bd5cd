package shop

func (c *PlaceOrder) decide(v *View) Outcome {
	order := &Order{
		ID: c.ID, Version: 1, Customer: c.Customer, Payment: c.Payment, Reference: c.Reference,
		CreatedAt: v.now(), BusinessDate: v.Head.Day,
	}
	for _, line := range c.Lines {
		item, ok := v.State.Definitions[line.SKU]
		if !ok {
			return refuse(ItemNotFound, line.SKU)
		}
		order.Lines = append(order.Lines, Line{SKU: line.SKU, Quantity: line.Quantity, UnitPrice: item.Price})
	}
	for _, line := range c.Lines {
		if item := v.State.Definitions[line.SKU]; !item.onSale(v.now()) {
			return refuse(NotOnSale, line.SKU)
		}
	}
	if refusal := v.checkGoods(order); refusal.Refusal != nil {
		return refusal
	}
	for _, line := range order.Lines {
		order.Total = min(order.Total+line.Quantity*line.UnitPrice, MaxAmount+1) // Capped, so it cannot overflow.
	}
	switch {
	case order.Total > MaxAmount:
		return refuse(OutOfRange, "")
	case c.ExpectedTotal != nil && *c.ExpectedTotal != order.Total:
		return refuse(PriceChanged, "")
	case !v.canPay(order):
		return refuse(InsufficientPoints, "")
	case c.HoldSeconds > 0:
		order.Status, order.ExpiresAt = Held, v.now().plusSeconds(c.HoldSeconds)
		return v.emit(Event{Type: OrderHeld, Order: order})
	default:
		order.Status, order.ConfirmedAt = Confirmed, v.now()
		return v.emit(Event{Type: OrderConfirmed, Order: order})
	}
}

// checkGoods notes on each line what it would take, and refuses if that is not there.
func (v *View) checkGoods(order *Order) Outcome {
	wanted := map[string]int64{}
	for i := range order.Lines {
		line := &order.Lines[i]
		item := v.State.Definitions[line.SKU]
		line.Taken = Taken{Stock: !item.Unlimited}
		if item.LimitPerCustomer != nil {
			line.Taken.Group = item.LimitGroup
			wanted[item.LimitGroup] += line.Quantity
		}
	}
	for _, line := range order.Lines {
		limit, group := v.State.Definitions[line.SKU].LimitPerCustomer, line.Taken.Group
		if limit != nil && v.State.Counts[Allowance{order.Customer, group}]+wanted[group] > *limit {
			return refuse(LimitReached, line.SKU)
		}
	}
	for _, line := range order.Lines {
		if line.Taken.Stock && v.State.Stock[line.SKU].Available < line.Quantity {
			return refuse(SoldOut, line.SKU)
		}
	}
	return Outcome{}
}

func (v *View) canPay(order *Order) bool {
	return order.Payment != Points || v.State.Points[order.Customer] >= order.Total
}
