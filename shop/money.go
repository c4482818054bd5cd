package shop

import "math/bits"

// mulDiv divides a × b by c exactly, where the product may be past 64 bits and the quotient is not.
func mulDiv(a, b, c int64) (quotient, remainder int64) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	q, r := bits.Div64(high, low, uint64(c))
	return int64(q), int64(r)
}

// TotalOf sums lines at their prices. A sum past MaxAmount is given as one more than that.
func TotalOf(lines []Line) (total int64) {
	for i := range lines {
		total = min(total+lines[i].Quantity*lines[i].UnitPrice, MaxAmount+1)
	}
	return total
}

// DiscountOf sums the lines' discounts.
func DiscountOf(lines []Line) (discount int64) {
	for i := range lines {
		discount += lines[i].Discount
	}
	return discount
}

// earnedOn returns the points that some money earns at a rate in basis points.
func earnedOn(money, rate int64) int64 { return money * rate / MaxBasisPoints }

// earning returns what a customer earns on some money. It stops at the balance's limit.
func (v *View) earning(customer string, spent, money, rate int64) int64 {
	room := MaxBalance - (v.State.Counters[BalanceOf(customer)] - spent)
	return max(0, min(earnedOn(money, rate), room))
}

func (v *View) canPay(customer string, points int64) bool {
	return points == 0 || v.State.Counters[BalanceOf(customer)] >= points
}

// A Balance is a customer's points. One of the two numbers is zero.
type Balance struct {
	Customer string `json:"customer"`
	Points   int64  `json:"points"`
	// Owed is what refunds took back and the balance could not cover.
	Owed   int64 `json:"points_owed"`
	Erased bool  `json:"-"`
}

// NewBalance returns the balance that a counter's value stands for.
func NewBalance(customer string, net int64) *Balance {
	return &Balance{Customer: customer, Points: max(net, 0), Owed: max(-net, 0)}
}
