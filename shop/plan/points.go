package plan

import (
	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// AdjustPoints tops a balance up, or deducts from it.
type AdjustPoints struct {
	Customer string
	Amount   int64
	Expect   *int64
	Reason   string
}

// Describe is part of Command.
func (*AdjustPoints) Describe() Description { return Description{Weight: 1, Writes: true} }

func (c *AdjustPoints) values(v values) values {
	return v.text("points").text(c.Customer).number(c.Amount).text(c.Reason).namedOptional("expect", c.Expect)
}

func (c *AdjustPoints) plan(*planner) *plan {
	balance := account.BalanceOf(c.Customer)
	choice := post.Choose(draftOf(event.Event{
		Type: event.PointsAdjusted, Balance: &shop.Balance{Customer: c.Customer}, Delta: c.Amount, Reason: c.Reason,
	}))
	expectPoints(choice, c.Customer, c.Expect)
	if c.Amount < 0 {
		choice.Keep(0, post.None, shop.Refusal{Code: shop.InsufficientPoints}, balance)
	} else if c.Amount > 0 {
		choice.Keep(-post.None, shop.MaxBalance, shop.Refusal{Code: shop.OutOfRange}, balance)
	}
	made := oneOf(choice)
	made.customer = c.Customer
	return made
}

// expectPoints bounds a customer's points before the choice, if they are given. One who owes some has none.
func expectPoints(choice *post.Choice, customer string, points *int64) {
	if points == nil {
		return
	}
	bound := post.Bound{
		Test: post.Within, Account: account.BalanceOf(customer), Least: *points, Most: *points, Refusal: shop.Refusal{Code: shop.PointsChanged},
	}
	if *points == 0 {
		bound.Least = -post.None
	}
	choice.Bounds = append(choice.Bounds, bound)
}

// SetEarnRate changes earn_basis_points. It is the one change that makes no event: its entry has the rate.
type SetEarnRate struct{ BasisPoints int64 }

// Describe is part of Command.
func (*SetEarnRate) Describe() Description { return Description{Weight: 1, Writes: true} }

func (c *SetEarnRate) plan(p *planner) *plan {
	if p.earnRate() == c.BasisPoints {
		return leave(Outcome{})
	}
	p.edited[shop.Earning] = true
	return oneOf(&post.Choice{EarnRate: &c.BasisPoints})
}
