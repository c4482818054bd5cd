package shop

// AdjustPoints tops a balance up, or deducts from it.
type AdjustPoints struct {
	Customer string `msgpack:"customer"`
	Amount   int64  `msgpack:"amount"`
	Reason   string `msgpack:"reason,omitempty"`
}

// Describe is part of Command.
func (*AdjustPoints) Describe() Description {
	return Description{Name: "adjust_points", Weight: 1, Writes: true}
}

func (c *AdjustPoints) values(v values) values {
	return v.text("points").text(c.Customer).number(c.Amount).text(c.Reason)
}

func (c *AdjustPoints) need(n *Needs) { n.counter(BalanceOf(c.Customer)) }

func (c *AdjustPoints) judge(v *View) Verdict {
	points := v.State.Counters[BalanceOf(c.Customer)] + c.Amount
	switch {
	case points < 0:
		return refuse(InsufficientPoints, "")
	case c.Amount > 0 && points > MaxBalance:
		return refuse(OutOfRange, "")
	default:
		return Verdict{Event: PointsAdjusted, Points: points}
	}
}

func (c *AdjustPoints) narrate(n *narrator, verdict *Verdict) Outcome {
	balance := &Balance{Customer: c.Customer, Points: verdict.Points}
	return n.emit(Event{Type: PointsAdjusted, Balance: balance, Delta: c.Amount, Reason: c.Reason})
}
