package plan

import (
	"cmp"
	"slices"

	"till/shop"
	"till/shop/account"
	"till/shop/post"
)

// draw returns a waitlist's latest, or nil.
func (p *planner) draw(waitlist string) *shop.Draw {
	draw, _ := p.definition(shop.DrawTopic.Of(waitlist)).(*shop.Draw)
	if draw != nil {
		p.goodUntil(&draw.ClosesAt)
	}
	return draw
}

func (p *planner) drawIsOpenTo(waiting *shop.Order) bool {
	return waiting.Wait.Commitment != "" && p.Now < p.draw(waiting.Waitlist()).ClosesFor(waiting.Wait)
}

// savings returns the choices that save an item, with what that does to draws. A new draw needs an empty
// waitlist, since no edit may reorder one. Each choice is given further bounds before that one.
func (p *planner) savings(sku string, had *shop.Definition, next shop.Definition, bound func(*post.Choice)) (choices []*post.Choice) {
	save := func(draws ...*shop.Draw) *post.Choice {
		choices = append(choices, p.saving(sku, had, next, draws))
		bound(choices[len(choices)-1])
		return choices[len(choices)-1]
	}
	waitlist, was := next.WaitlistOf(sku), cmp.Or(had, &shop.Definition{})
	var elsewhere []*shop.Draw
	if was.WaitlistOf(sku) != waitlist {
		elsewhere, was = p.withdrawStart(sku, was), &shop.Definition{}
	}
	if next.Closes = 0; next.LineOpensAt == nil && was.Closes == 0 || next.Draw != 0 {
		save(elsewhere...)
		return choices
	}

	draw := p.draw(waitlist)
	isOpen := draw != nil && p.Now < draw.ClosesAt
	next.Closes = p.closingTime(was, &next, isOpen)
	moved := p.moveStart(cmp.Or(draw, &shop.Draw{Waitlist: waitlist}), was.Closes, next.Closes)
	isNewSale := was.LineOpensAt == nil || was.Start() != next.Start() || was.Draw != 0
	if isOpen { // Other items may join it.
		isNewSale = was.Closes != 0 && was.Start() != next.Start() && !next.HasStarted(p.Now)
	}
	if isNewSale && next.Closes != 0 {
		begun := &shop.Draw{Waitlist: waitlist, Secret: p.newSecret(), Starts: moved.Starts, ClosesAt: p.firstStart(moved.Starts)}
		draws := append(slices.Clone(elsewhere), begun)
		if draw != nil {
			draws = append(draws, &shop.Draw{Waitlist: waitlist, Secret: draw.Secret, ClosesAt: min(draw.ClosesAt, p.Now), Past: true})
		}
		save(draws...).Keep(0, 0, shop.Refusal{Code: shop.InUse, SKU: sku, Cause: shop.DrawNeedsEmptyList}, account.Length.Of(waitlist))
		if !isOpen && was.LineOpensAt == nil { // Any other sale is only put off. This one would be first come, first served.
			return choices
		}
	}
	if draw == nil {
		next.Closes = 0
	} else if was.Closes != next.Closes {
		elsewhere = append(elsewhere, moved)
	}
	save(elsewhere...)
	return choices
}

// closingTime returns when an edited item closes its waitlist's draw: Never while it is inactive, and zero if it
// has no part in that. One that loses its line_opens_at still closes the draw that it was in.
func (p *planner) closingTime(was, next *shop.Definition, drawIsOpen bool) shop.Instant {
	wasToCome := was.Closes > p.Now || was.LineOpensAt == nil && next.LineOpensAt != nil
	switch {
	case (!drawIsOpen || !wasToCome) && (next.LineOpensAt == nil || next.HasStarted(p.Now)):
		return 0
	case next.Active:
		return max(next.Start(), p.Now)
	default:
		return shop.Never
	}
}

// withdrawStart returns the draw that an item leaves, as it is then, if it is in one.
func (p *planner) withdrawStart(sku string, item *shop.Definition) []*shop.Draw {
	if item.Closes <= p.Now {
		return nil
	} else if draw := p.draw(item.WaitlistOf(sku)); draw != nil {
		return []*shop.Draw{p.moveStart(draw, item.Closes, 0)}
	}
	return nil // This server has yet to learn of it.
}

// moveStart returns a draw with one item's start at another time. Zero is no start.
func (p *planner) moveStart(draw *shop.Draw, from, to shop.Instant) *shop.Draw {
	items := map[shop.Instant]int64{}
	for _, start := range draw.Starts {
		items[start.At] = start.Items
	}
	items[from]--
	items[to]++
	moved := *draw
	moved.Starts = nil
	for at, count := range items {
		if count > 0 && at >= p.Now {
			moved.Starts = append(moved.Starts, shop.Start{At: at, Items: count})
		}
	}
	slices.SortFunc(moved.Starts, func(a, b shop.Start) int { return cmp.Compare(a.At, b.At) })
	if p.Now < draw.ClosesAt {
		moved.ClosesAt = p.firstStart(moved.Starts)
	}
	moved.Starts = slices.DeleteFunc(moved.Starts, func(start shop.Start) bool { return start.At == p.Now })
	return &moved
}

func (p *planner) firstStart(starts []shop.Start) shop.Instant {
	if len(starts) == 0 {
		return p.Now
	}
	return starts[0].At
}
