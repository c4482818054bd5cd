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
	// From is another location, from which what is added is taken.
	Location, From string
}

// Describe is part of Command. Its answer reads every account of the stock.
func (*AdjustStock) Describe() Description { return Description{Weight: 4, Writes: true} }

func (c *AdjustStock) values(v values) values {
	return v.text("stock").text(c.SKU).number(c.Add).optional(c.Set).optional(c.Expect).text(c.Reason).
		namedText("location", c.Location).namedText("from", c.From)
}

func (c *AdjustStock) plan(p *planner) *plan {
	unknown := p.unknownLocation(c.From)
	return p.withItemAt(c.SKU, c.Location, func(item *shop.Item) *plan {
		var choice *post.Choice
		switch {
		case unknown != nil:
			return refuse(*unknown)
		case !item.Definition.ByLocation && c.Location != "":
			return refuse(shop.Refusal{Code: shop.InvalidRequest, SKU: c.SKU, Cause: shop.HasOneStock})
		case item.Definition.Unlimited:
			return refuse(shop.Refusal{Code: shop.OutOfRange, SKU: c.SKU})
		case item.Definition.ByLocation && c.Location == "":
			return refuse(shop.Refusal{Code: shop.LocationNeeded, SKU: c.SKU})
		case c.Set != nil:
			choice = c.set(item)
		case c.From != "":
			choice = c.add(adjustment(p.itemAt(c.SKU, &item.Definition, c.From), -c.Add, c.Reason), adjustment(item, c.Add, c.Reason))
		default:
			choice = c.add(adjustment(item, c.Add, c.Reason))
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

func (c *AdjustStock) belowHeld() shop.Refusal {
	return shop.Refusal{Code: shop.OutOfRange, SKU: c.SKU, Cause: shop.BelowHeld}
}

func (c *AdjustStock) set(item *shop.Item) *post.Choice {
	draft, fill := setShelf(item, *c.Set, c.Reason)
	draft.Stocks = c.Location != "" && *c.Set > 0
	choice := chooseShelf(draft, fill)
	if c.Expect != nil {
		choice.Keep(*c.Expect, *c.Expect, shop.Refusal{Code: shop.StockChanged, SKU: c.SKU}, fill.Account, *fill.Plus)
	}
	choice.Keep(0, *c.Set, c.belowHeld(), *fill.Plus)
	return choice
}

func (c *AdjustStock) add(adjustments ...post.Draft) *post.Choice {
	choice, outOfRange := post.Choose(adjustments...), shop.Refusal{Code: shop.OutOfRange, SKU: c.SKU}
	for _, each := range adjustments {
		available, held := account.Available.Of(each.Item.StockName()), account.Held.Of(each.Item.StockName())
		if each.Delta > 0 { // A refund may have taken it past the limit, and it must be able to come down.
			choice.Keep(0, shop.MaxStock, outOfRange, available, held)
		}
		choice.Keep(0, post.None, outOfRange, available, held)
		choice.Keep(0, post.None, c.belowHeld(), available)
	}
	return choice
}

func adjustment(item *shop.Item, delta int64, reason string) post.Draft {
	return draftOf(event.Event{Type: event.StockAdjusted, Item: item, Delta: delta, Reason: reason, Stocks: item.Location != "" && delta > 0})
}

// setShelf returns the event and the fill that bring a shelf to a count.
func setShelf(item *shop.Item, units int64, reason string) (post.Draft, post.Fill) {
	draft, fill := adjustment(item, 0, reason), post.SetTo(account.Available.Of(item.StockName()), units)
	if draft.Filled, fill.Plus = true, new(account.Held.Of(item.StockName())); item.Location != "" {
		fill.Also = new(account.Available.Of(item.SKU))
	}
	return draft, fill
}

func chooseShelf(draft post.Draft, fill post.Fill) *post.Choice {
	choice := post.Choose(draft)
	choice.Fills = []post.Fill{fill}
	return choice
}
