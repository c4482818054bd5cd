package shop

import (
	"slices"

	"github.com/google/uuid"
)

// A Refund gives back some units of a confirmed order, or only some of its total.
type Refund struct {
	Lines []Quantity `json:"lines"`
	// Amount is what the order's way of paying gives back: points, or the money that the shop owes.
	Amount  int64   `json:"amount"`
	Restock bool    `json:"restock"`
	Reason  string  `json:"reason"`
	At      Instant `json:"at"`

	Total    int64 `json:"total"`
	Points   int64 `json:"points"` // Within the total.
	Unearned int64 `json:"unearned"`
	// ReplacedBy is the new order, if an exchange made the refund.
	ReplacedBy *uuid.UUID `json:"replaced_by"`
	// Location is where it was made, which is its order's unless it names another.
	Location string `json:"location"`
}

// Refunded sums the order's refunds, and counts them against MaxRefundLines.
func (o *Order) Refunded() (sum Refund, lines int) {
	for i := range o.Refunds {
		each := &o.Refunds[i]
		sum.Total, sum.Points, sum.Unearned = sum.Total+each.Total, sum.Points+each.Points, sum.Unearned+each.Unearned
		lines += max(1, len(each.Lines))
	}
	return sum, lines
}

// Unrefunded returns the units that have not been given back.
func (o *Order) Unrefunded() []Quantity {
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
	worth, _ := MulDiv(l.Quantity*l.UnitPrice-l.Discount, units, l.Quantity)
	return worth
}

// Shares yields the part of the last refund's total that each of its lines makes up. If an earlier refund of
// a total has left less than they are worth, the later lines get what remains.
func (o *Order) Shares(yield func(Quantity, int64) bool) {
	left := o.LastRefund().Total
	for _, returned := range o.LastRefund().Lines {
		line := o.Line(returned.SKU)
		share := min(left, line.worth(line.Refunded)-line.worth(line.Refunded-returned.Quantity))
		if left -= share; !yield(returned, share) {
			return
		}
	}
}

// WithRefund prices a refund that has its lines or its total, and returns the order with it. The
// order must have the lines. Exists says whether an item has not been deleted since.
func (o *Order) WithRefund(refund Refund, exists func(sku string, life int64) bool) *Order {
	order := o.Next(Confirmed)
	order.Lines = slices.Clone(o.Lines)
	for _, returned := range refund.Lines {
		line := order.Line(returned.SKU)
		refund.Total += line.worth(line.Refunded+returned.Quantity) - line.worth(line.Refunded)
		line.Refunded += returned.Quantity
		line.forgetDeleted(exists)
	}

	before, _ := o.Refunded()
	refund.Total = min(refund.Total, o.Total-before.Total)
	refund.Points = min(refund.Total, o.Points-before.Points)
	if refund.Amount = refund.Total; o.Payment == External {
		refund.Amount -= refund.Points
	}
	moneyKept := o.Due() - (before.Total - before.Points) - (refund.Total - refund.Points)
	refund.Unearned = o.Earned - before.Unearned - min(o.Earned, EarnedOn(moneyKept, o.EarnRate))

	order.Refunds = append(slices.Clip(o.Refunds), refund)
	if order.Unrefunded() == nil {
		order.Status = Refunded
	}
	return order
}

// LastRefund returns the refund that an order.refunded event is about.
func (o *Order) LastRefund() *Refund { return &o.Refunds[len(o.Refunds)-1] }
