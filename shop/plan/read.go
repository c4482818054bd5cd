package plan

import (
	"till/shop"
	"till/shop/account"
	"till/shop/post"
)

// Reads ride in a batch like any command, and so see each write before them.

// ReadOrder asks for an order. The question that a store asks back is the answer, or says where that is.
type ReadOrder struct{ OrderTarget }

// Describe is part of Command.
func (*ReadOrder) Describe() Description { return Description{Weight: 1} }

func (*ReadOrder) plan(*planner) *plan { return &plan{Plan: post.Plan{Target: &post.Target{}}} }

// ReadItem asks for an item, as it is at a location or in the whole shop.
type ReadItem struct{ SKU, Location string }

// Describe is part of Command.
func (*ReadItem) Describe() Description { return Description{Weight: 1} }

func (c *ReadItem) plan(p *planner) *plan {
	return p.withItemAt(c.SKU, c.Location, func(shown *shop.Item) *plan {
		return reading(post.AccountsOf(shown), func(values []int64) Outcome { return Outcome{Item: post.ItemWith(shown, values)} })
	})
}

// ReadPoints asks for a balance.
type ReadPoints struct{ Customer string }

// Describe is part of Command.
func (*ReadPoints) Describe() Description { return Description{Weight: 1} }

func (c *ReadPoints) plan(*planner) *plan {
	return reading([]account.Name{account.BalanceOf(c.Customer)}, func(values []int64) Outcome { return Outcome{Points: values[0]} })
}

func reading(names []account.Name, answer func([]int64) Outcome) *plan {
	made := leave(Outcome{})
	made.Reads, made.amend = names, func(outcome *Outcome, verdict *post.Verdict) { *outcome = answer(verdict.Values) }
	return made
}

// Tick asks for nothing. Like any command it makes the shop do what is due, and learns its head.
type Tick struct {
	// Stamps has the step make an entry, so that the shop's clock is known to have come this far.
	Stamps bool
}

// Describe is part of Command.
func (Tick) Describe() Description { return Description{} }

func (c Tick) plan(*planner) *plan {
	made := leave(Outcome{})
	if c.Stamps {
		made.Choices[0].Outlook = map[account.Name]int64{}
	}
	return made
}
