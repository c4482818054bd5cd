package scenario

// The terms of the scenarios that use a coupon.
const (
	CouponCode       = "WELCOME"
	CouponPercentOff = 10
	EarnBasisPoints  = 1000

	pointsInSplit = 30
)

func (c *Crowd) buyWithCoupon(n uint64) Call {
	call := c.buyOne(n)
	call.coupon = true
	return call
}

func (c *Crowd) buyWithSplitPayment(n uint64) Call {
	call := c.buyWithCoupon(n)
	call.split = true
	return call
}

// charge returns what the call pays for a line at this cost, and by how much that lowers the buyer's balance.
func (c *Call) charge(cost int64) (total, points int64) {
	total = cost
	if c.coupon {
		total -= cost * CouponPercentOff / 100
	}
	switch {
	case c.byCard:
		return total, 0
	case c.split:
		earned := (total - pointsInSplit) * EarnBasisPoints / 10_000
		return total, pointsInSplit - earned
	default:
		return total, total
	}
}
