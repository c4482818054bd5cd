package shop

import (
	"cmp"
	"math/bits"
	"slices"
)

// MulDiv divides a × b by c exactly, where the product may be past 64 bits and the quotient is not.
func MulDiv(a, b, c int64) (quotient, remainder int64) {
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

// SubtotalOf sums some of the lines at their prices.
func SubtotalOf(lines []Line, counts func(*Line) bool) int64 {
	return TotalOf(slices.DeleteFunc(slices.Clone(lines), func(line Line) bool { return !counts(&line) }))
}

// ShareDiscount shares a discount over some of the lines, in proportion. The units that are left
// over go to the largest remainders, and of equal ones to the earlier line.
func ShareDiscount(discount int64, lines []Line, shares func(*Line) bool) {
	if discount == 0 {
		return
	}
	var places []int
	base, left, remainders := SubtotalOf(lines, shares), discount, make([]int64, len(lines))
	for i := range lines {
		if line := &lines[i]; shares(line) {
			line.Discount, remainders[i] = MulDiv(discount, line.Quantity*line.UnitPrice, base)
			left, places = left-line.Discount, append(places, i)
		}
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(remainders[b], remainders[a]) })
	for _, i := range places[:left] {
		lines[i].Discount++
	}
}

// EarnedOn returns the points that some money earns at a rate in basis points.
func EarnedOn(money, rate int64) int64 { return money * rate / MaxBasisPoints }

// A Balance is a customer's points. One of the two numbers is zero.
type Balance struct {
	Customer string `json:"customer"`
	Points   int64  `json:"points"`
	// Owed is what refunds took back and the balance could not cover.
	Owed   int64 `json:"points_owed"`
	Erased bool  `json:"-"`
}

// NewBalance returns the balance that an account's value stands for.
func NewBalance(customer string, net int64) *Balance {
	return &Balance{Customer: customer, Points: max(net, 0), Owed: max(-net, 0)}
}
