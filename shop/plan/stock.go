package plan

import (
	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// AdjustStock sets the shelf count if Set is given, and otherwise adds to it. The shelf has the units
// that are available or held.
type AdjustStock struct {
	SKU    string
	Add    int64
	Set    *int64
	Expect *int64
	Reason string
}

// Describe is part of Command.
func (*AdjustStock) Describe() Description { return Description{Weight: 1, Writes: true} }

func (c *AdjustStock) values(v values) values {
	return v.text("stock").text(c.SKU).number(c.Add).optional(c.Set).optional(c.Expect).text(c.Reason)
}

func (c *AdjustStock) plan(p *planner) *plan {
	return p.withItem(c.SKU, func(item *shop.Definition) *plan {
		outOfRange := shop.Refusal{Code: shop.OutOfRange, SKU: c.SKU}
		if item.Unlimited {
			return refuse(outOfRange)
		}
		available, held := account.Available.Of(c.SKU), account.Held.Of(c.SKU)
		belowHeld := shop.Refusal{Code: shop.OutOfRange, SKU: c.SKU, Cause: shop.BelowHeld}
		var choice *post.Choice
		if c.Set != nil {
			choice = setShelf(p.supplied(c.SKU, *item), *c.Set, c.Reason)
			if c.Expect != nil {
				choice.Keep(*c.Expect, *c.Expect, shop.Refusal{Code: shop.StockChanged, SKU: c.SKU}, available, held)
			}
			choice.Keep(0, *c.Set, belowHeld, held)
		} else {
			choice = post.Choose(adjustment(p.supplied(c.SKU, *item), c.Add, c.Reason))
			if c.Add > 0 { // A refund may have taken it past the limit, and it must be able to come down.
				choice.Keep(0, shop.MaxStock, outOfRange, available, held)
			}
			choice.Keep(0, post.None, outOfRange, available, held)
			choice.Keep(0, post.None, belowHeld, available)
		}
		made := oneOf(choice)
		made.amend = func(outcome *Outcome, verdict *post.Verdict) {
			if outcome.Refusal != nil && outcome.Refusal.Cause == shop.BelowHeld {
				outcome.Refusal.Held = account.Stock(verdict.Values).Held
			}
		}
		return made
	})
}

func adjustment(item *shop.Item, delta int64, reason string) post.Draft {
	return draftOf(event.Event{Type: event.StockAdjusted, Item: item, Delta: delta, Reason: reason})
}

func setShelf(item *shop.Item, units int64, reason string) *post.Choice {
	draft, fill := adjustment(item, 0, reason), post.SetTo(account.Available.Of(item.SKU), units)
	draft.Filled, fill.Plus = true, new(account.Held.Of(item.SKU))
	choice := post.Choose(draft)
	choice.Fills = []post.Fill{fill}
	return choice
}
