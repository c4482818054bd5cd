package plan

import (
	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// RefillsPerStep is how many stocks one step refills.
const RefillsPerStep = 256

// RefillStocks takes the refill of the locations' stocks one step on, unless it is no longer where it was.
type RefillStocks struct {
	From shop.Refill
	// Epoch is the one in which that was read. After a restore, a later one may come to the same place with other stocks.
	Epoch int64
	// Low has those that the ledger has found to need it, in order, and IsLast means that it has found no more.
	Low    []string
	IsLast bool
}

// Describe is part of Command.
func (c *RefillStocks) Describe() Description {
	return Description{Weight: 1 + len(c.Low), Writes: true}
}

func (c *RefillStocks) plan(p *planner) *plan {
	choice, reached := post.Choose(), c.From
	for _, stock := range c.Low {
		sku, location := shop.Unpair(stock)
		item, defined := p.itemOrNone(sku), source(p.definition)
		to := item.With(defined.overrideOf(sku, item, location)).RestockTo
		if reached.After = stock; !defined.isClosed(location) && item.ByLocation && !item.Unlimited && to != nil {
			draft, fill := setShelf(event.Refilled(sku, location, 0), *to, "restock")
			fill.Least = 0
			choice.Add(draft)
			choice.Fills = append(choice.Fills, fill)
		}
	}
	if last, _ := p.definition(shop.LastRefill).(*shop.Refill); last == nil || *last != c.From || p.epoch != c.Epoch {
		return leave(Outcome{})
	}
	if reached.Done = c.IsLast; c.IsLast {
		choice.Add(draftOf(event.Event{Type: event.DayRefilled}))
	}
	if events := len(choice.Drafts); events > 0 {
		choice.Drafts[events-1].Refill = &reached
	}
	made := oneOf(choice)
	made.unasked = true
	return made
}
