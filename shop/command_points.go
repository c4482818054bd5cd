package shop

// AdjustPoints tops a balance up, or deducts from it.
type AdjustPoints struct {
	Customer string `msgpack:"customer"`
	Amount   int64  `msgpack:"amount"`
	Expect   *int64 `msgpack:"expect,omitempty"`
	Reason   string `msgpack:"reason,omitempty"`
}

// Describe is part of Command.
func (*AdjustPoints) Describe() Description {
	return Description{Name: "adjust_points", Weight: 1, Writes: true}
}

func (c *AdjustPoints) values(v values) values {
	return v.text("points").text(c.Customer).number(c.Amount).text(c.Reason).namedOptional("expect", c.Expect)
}

func (c *AdjustPoints) need(n *Needs) { n.counter(BalanceOf(c.Customer)) }

func (c *AdjustPoints) judge(v *View) Verdict {
	points := v.State.Counters[BalanceOf(c.Customer)] + c.Amount
	switch {
	case c.Expect != nil && *c.Expect != max(points-c.Amount, 0):
		return refuse(PointsChanged, "")
	case c.Amount < 0 && points < 0:
		return refuse(InsufficientPoints, "")
	case c.Amount > 0 && points > MaxBalance:
		return refuse(OutOfRange, "")
	default:
		return Verdict{Event: PointsAdjusted, Points: points}
	}
}

func (c *AdjustPoints) narrate(n *narrator, verdict *Verdict) Outcome {
	balance := NewBalance(c.Customer, verdict.Points)
	return n.emit(Event{Type: PointsAdjusted, Balance: balance, Delta: c.Amount, Reason: c.Reason})
}

// SetEarnRate changes earn_basis_points. It is the one change that makes no event: its entry has the rate.
type SetEarnRate struct {
	BasisPoints int64 `msgpack:"basis_points"`
}

// Describe is part of Command.
func (*SetEarnRate) Describe() Description {
	return Description{Name: "set_earn_rate", Weight: 1, Writes: true}
}

func (*SetEarnRate) need(*Needs) {}

func (c *SetEarnRate) judge(v *View) Verdict { //nolint:unparam // It is part of Command.
	v.earnRate = c.BasisPoints
	return Verdict{}
}

func (*SetEarnRate) narrate(*narrator, *Verdict) Outcome { return Outcome{} }
