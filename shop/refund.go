package shop

import "slices"

// A Refund gives back some units of a confirmed order, or only some of its total.
type Refund struct {
	Lines []Quantity `json:"lines"`
	// Amount is what the order's way of paying gives back: points, or the money that the shop owes.
	Amount  int64   `json:"amount"`
	Restock bool    `json:"restock"`
	Reason  string  `json:"reason" msgpack:"reason,omitempty"`
	At      Instant `json:"at"`

	Total    int64 `json:"total"`
	Points   int64 `json:"points"` // Within the total.
	Unearned int64 `json:"unearned"`
}

// refunded sums the order's refunds, and counts them against maxRefundLines.
func (o *Order) refunded() (sum Refund, lines int) {
	for i := range o.Refunds {
		each := &o.Refunds[i]
		sum.Total, sum.Points, sum.Unearned = sum.Total+each.Total, sum.Points+each.Points, sum.Unearned+each.Unearned
		lines += max(1, len(each.Lines))
	}
	return sum, lines
}

func (o *Order) unrefunded() []Quantity {
	var rest []Quantity
	for _, line := range o.Lines {
		if line.Refunded < line.Quantity {
			rest = append(rest, Quantity{line.SKU, line.Quantity - line.Refunded})
		}
	}
	return rest
}

// worth returns what the line's first units cost together, so that no rounding adds up.
func (l *Line) worth(units int64) int64 {
	worth, _ := mulDiv(l.Quantity*l.UnitPrice-l.Discount, units, l.Quantity)
	return worth
}

// judgeRefund decides a refund of lines, or else of a total.
func (v *View) judgeRefund(order *Order, lines []Quantity, total int64) Verdict {
	if order.Status != Confirmed {
		return wrongStatus(order)
	}
	before, refundLines := order.refunded()
	if total > order.Total-before.Total {
		return refuse(RefundExceedsOrder, "")
	}
	var unitsLeft int64
	for _, line := range order.unrefunded() {
		unitsLeft += line.Quantity
	}
	verdict := Verdict{Event: OrderRefunded}
	for _, returned := range lines {
		line := order.line(returned.SKU)
		if line == nil || line.Refunded+returned.Quantity > line.Quantity {
			return refuse(RefundExceedsOrder, returned.SKU)
		}
		if v.isGone(line) {
			verdict.Gone = append(verdict.Gone, line.SKU)
		}
		unitsLeft -= returned.Quantity
	}
	takesAll := unitsLeft == 0 || total > 0 && total == order.Total-before.Total
	if !takesAll && refundLines+max(1, len(lines)) > maxRefundLines {
		return refuse(OutOfRange, "")
	}
	return verdict
}

// isGone reports whether a line's item has been deleted, even if another has its SKU now.
func (v *View) isGone(line *Line) bool {
	definition, found := v.State.Definitions[line.SKU]
	return !found || definition.Life != line.Taken.Life
}

// withRefund prices a refund that has its lines or its total, and returns the order with it. It
// returns nil if the order lacks one of the lines.
func (o *Order) withRefund(refund Refund, gone []string) *Order {
	order := o.next()
	order.Lines = slices.Clone(o.Lines)
	for _, returned := range refund.Lines {
		line := order.line(returned.SKU)
		if line == nil {
			return nil
		}
		refund.Total += line.worth(line.Refunded+returned.Quantity) - line.worth(line.Refunded)
		line.Refunded += returned.Quantity
		if slices.Contains(gone, line.SKU) {
			line.Taken.Stock, line.Taken.Gone = false, true
		}
	}

	before, _ := o.refunded()
	refund.Total = min(refund.Total, o.Total-before.Total)
	refund.Points = min(refund.Total, o.Points-before.Points)
	if refund.Amount = refund.Total; o.Payment == External {
		refund.Amount -= refund.Points
	}
	moneyKept := o.due() - (before.Total - before.Points) - (refund.Total - refund.Points)
	refund.Unearned = o.Earned - before.Unearned - min(o.Earned, earnedOn(moneyKept, o.EarnRate))

	order.Refunds = append(slices.Clip(o.Refunds), refund)
	if order.unrefunded() == nil {
		order.Status = Refunded
	}
	return order
}

// LastRefund returns the refund that an order.refunded event is about.
func (o *Order) LastRefund() *Refund { return &o.Refunds[len(o.Refunds)-1] }
