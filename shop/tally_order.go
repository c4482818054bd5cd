package shop

// move applies an order's change of status, for any but a refund.
func (t *Tally) move(order *Order, was Status) {
	// An order has its allowance, points and coupon for as long as it is open or sold.
	has, had := order.Status.IsOpen() || order.Status == Confirmed, was.IsOpen()
	if has && !had {
		t.claim(order, 1)
	} else if had && !has {
		t.claim(order, -1)
	}
	for i := range order.Lines {
		line := &order.Lines[i]
		var change Stock
		change.count(line, was, -1)
		change.count(line, order.Status, 1)
		if was == Waiting && order.Status == Held {
			change.Turns = 1
		}
		t.addStock(line.SKU, &change)
	}

	if order.Status == Waiting {
		t.Waits[order.Spot()] = order
	} else if was == Waiting {
		t.Waits[order.Spot()] = nil
	}
	if order.Status == Held {
		t.Holds[order.ID] = order
	} else if was == Held {
		t.Holds[order.ID] = nil
	}
	if order.Status == Confirmed {
		t.sell(order)
	}
}

// count adds what a line of an order with some status means for its item, times a sign.
func (s *Stock) count(line *Line, status Status, sign int64) {
	units := sign * line.Quantity
	switch {
	case status == Waiting:
		s.Waiting[line.Quantity-1] += sign
	case status == Held && line.Taken.Stock:
		s.Held, s.Available = s.Held+units, s.Available-units
	case status == Held:
		s.HeldUnlimited += units
	case status == Confirmed && line.Taken.Stock:
		s.Sold, s.Available = s.Sold+units, s.Available-units
	case status == Confirmed:
		s.Sold += units
	}
}

// claim takes an order's allowance, points and coupon, or with a sign of -1 gives them back.
func (t *Tally) claim(order *Order, sign int64) {
	for i := range order.Lines {
		t.allow(order, &order.Lines[i], sign*order.Lines[i].Quantity)
	}
	t.credit(order, -sign*order.Points)
	t.useCoupon(order, sign)
}

func (t *Tally) allow(order *Order, line *Line, units int64) {
	if line.Taken.Group != "" && !order.Erased {
		t.Counters[AllowanceOf(order.Customer, line.Taken.Group)] += units
	}
}

func (t *Tally) credit(order *Order, points int64) {
	if points != 0 && !order.Erased {
		t.Counters[BalanceOf(order.Customer)] += points
	}
}

func (t *Tally) useCoupon(order *Order, uses int64) {
	if order.Coupon == "" {
		return
	}
	t.Counters[UsesOf(order.Coupon)] += uses
	if !order.Erased {
		t.Counters[OwnUsesOf(order.Customer, order.Coupon)] += uses
	}
}

func (t *Tally) sell(order *Order) {
	for i := range order.Lines {
		t.rank(order, order.Lines[i].SKU, order.Lines[i].Quantity)
	}
	t.credit(order, order.Earned)
	t.addSales(order.BusinessDate, order.Payment, Sales{Orders: 1, Total: order.Total, Points: order.Points})
}

func (t *Tally) rank(order *Order, sku string, units int64) {
	t.Counters[UnitsOf(sku, order.BusinessDate)] += units
	t.unitDays[order.BusinessDate] = true
}

// refund applies the order's newest refund.
func (t *Tally) refund(order *Order, today Day) {
	refund := order.LastRefund()
	for _, returned := range refund.Lines {
		line := order.line(returned.SKU)
		t.allow(order, line, -returned.Quantity)
		if line.Taken.Gone {
			continue
		}
		change := Stock{Sold: -returned.Quantity}
		if line.Taken.Stock && refund.Restock {
			change.Available = returned.Quantity
		}
		t.addStock(line.SKU, &change)
		t.rank(order, line.SKU, -returned.Quantity)
	}
	if order.Status == Refunded {
		t.useCoupon(order, -1)
	}
	if refund.Unearned > 0 && !order.Erased {
		t.Debtors[order.Customer] = true
	}
	t.credit(order, refund.Points-refund.Unearned)
	t.addSales(today, order.Payment, Sales{Refunded: refund.Total, PointsRefunded: refund.Points})
}

func (t *Tally) addSales(day Day, payment Payment, add Sales) {
	key := PaymentDay{day, payment}
	sales := t.Sales[key]
	sales.Orders, sales.Total, sales.Refunded = sales.Orders+add.Orders, sales.Total+add.Total, sales.Refunded+add.Refunded
	if payment == External {
		sales.Points, sales.PointsRefunded = sales.Points+add.Points, sales.PointsRefunded+add.PointsRefunded
	}
	t.Sales[key] = sales
}
