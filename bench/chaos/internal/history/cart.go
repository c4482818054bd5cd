package history

import (
	"slices"
	"time"
)

// A cart is one choice of an order, with all that it takes.
type cart struct {
	items []*item // Those of its lines.
	at    *branch
	needs []need // Of its items and their parts, each stock once.
	// isBarred means that it is more than may ever be held at once.
	isBarred bool
}

// A need is so many units of a stock.
type need struct {
	*stock
	units int64
}

func (n need) isPastMaxHeld() bool {
	most := n.item.saved.MaxHeld
	return most > 0 && n.held+n.units > most
}

// cart sums a choice by stock, with the parts that its items use now.
func (r *replay) cart(choice Choice, event *Event) (c cart) {
	c.at = r.branch(choice.Location, event)
	for _, line := range choice.Lines {
		item := r.item(line.SKU, event)
		c.items = append(c.items, item)
		c.add(item.at(choice.Location), line.Quantity)
		for _, part := range item.saved.Uses.Parts {
			c.add(r.item(part.SKU, event).at(choice.Location), part.Quantity*line.Quantity)
		}
	}
	return c
}

func (c *cart) add(from *stock, units int64) {
	i := slices.IndexFunc(c.needs, func(n need) bool { return n.stock == from })
	if i < 0 {
		i, c.needs = len(c.needs), append(c.needs, need{stock: from})
	}
	c.needs[i].units += units
	if most := from.item.saved.MaxHeld; most > 0 && c.needs[i].units > most {
		c.isBarred = true
	}
}

func (c cart) takesFrom(units *stock) bool {
	return slices.ContainsFunc(c.needs, func(n need) bool { return n.stock == units })
}

func (c cart) start() time.Time {
	return slices.MaxFunc(c.items, func(a, b *item) int { return a.saved.StartsAt.Compare(b.saved.StartsAt) }).saved.StartsAt
}

func (c cart) hasEnded(now time.Time) bool {
	return slices.ContainsFunc(c.items, func(i *item) bool { return !i.saved.EndsAt.IsZero() && !now.Before(i.saved.EndsAt) })
}

func (c cart) isOnSale(now time.Time) bool {
	return !c.at.isClosed && !now.Before(c.start()) && !c.hasEnded(now)
}
