package plan

import (
	"cmp"
	"maps"
	"slices"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/post"
)

// A joining is an order that may wait, with a cart for each of its choices, on sale or not.
type joining struct {
	*planner
	carts []*cart
}

// planWait holds the first choice that it can, and otherwise has the order join its waitlist.
func (c *PlaceOrder) planWait(p *planner) *plan {
	var (
		j       = joining{planner: p}
		unknown *shop.Refusal
	)
	for i := range 1 + len(c.Otherwise) {
		cart, refusal := p.newCart(c, i, func(*shop.Definition) bool { return true })
		j.carts, unknown = append(j.carts, cart), cmp.Or(unknown, refusal)
	}
	if unknown != nil {
		return refuse(*unknown)
	} else if cause := j.flaw(); cause != "" {
		return refuse(shop.Refusal{Code: shop.CannotWait, Cause: cause})
	}
	var choices []*post.Choice
	for _, cart := range j.carts {
		if j.isAllOnSale(cart) {
			choices = append(choices, cart.bounded(post.Choose(cart.hold())))
		}
	}
	joins, drawn := j.join()
	made := oneOf(append(choices, joins...)...)
	made.waitlist, made.drawn = j.carts[0].waitlist(), drawn
	made.amend = func(outcome *Outcome, verdict *post.Verdict) {
		// A hold that fails where the order could have waited is no answer.
		if r := outcome.Refusal; r != nil && (r.Code == shop.SoldOut || r.Code == shop.MustWait || !j.isAllOnSale(j.carts[0])) {
			outcome.Refusal = made.refusalOf(len(made.Choices)-1, verdict)
		}
	}
	return made
}

func (j joining) isOnSale(item *shop.Definition) bool { return item.OnSale(j.Now) }

func (j joining) takesJoiners(item *shop.Definition) bool {
	return item.OnSale(j.Now) || item.TakesEarlyJoiners(j.Now)
}

// flaw says why the order can never wait, or is empty.
func (j joining) flaw() shop.Cause {
	first := j.carts[0]
	for _, c := range j.carts {
		var units int64
		for i, line := range c.order.Lines {
			if units += line.Quantity; c.items[i].WaitlistOf(line.SKU) != first.waitlist() {
				return shop.WaitsInTwoLists
			}
		}
		if units > shop.MaxWaitQuantity {
			return shop.WaitsForTooMany
		} else if c.order.Total != first.order.Total || !maps.Equal(c.allowances(), first.allowances()) {
			return shop.WaitsForUnlike
		}
	}
	if first.terms.sharesAClaim() {
		return shop.WaitsWithSharedClaim
	}
	return ""
}

func (c *cart) waitlist() string { return c.items[0].WaitlistOf(c.order.Lines[0].SKU) }

// An allowance is what a cart takes of a limit group, and the least of its items' limits.
type allowance struct{ units, limit int64 }

func (c *cart) allowances() map[string]allowance {
	groups := map[string]allowance{}
	for i, line := range c.order.Lines {
		if limit := c.items[i].LimitPerCustomer; limit != nil {
			had := groups[line.Group]
			groups[line.Group] = allowance{had.units + line.Quantity, min(cmp.Or(had.limit, *limit), *limit)}
		}
	}
	return groups
}

func (c *cart) newWait() *shop.Wait {
	wait := &shop.Wait{HoldSeconds: c.terms.HoldSeconds}
	if c.terms.Otherwise != nil || c.waitlist() != c.order.Lines[0].SKU { // A turn may give it other lines.
		wait.List = c.waitlist()
	}
	return wait
}

// keepJoining gives a choice the bounds of a cart that waits: all that a hold has but the stock.
func (c *cart) keepJoining(choice *post.Choice) *post.Choice {
	c.keepAllowances(choice)
	choice.Bounds = append(choice.Bounds, post.Bound{
		Test: post.NotWaiting, Refusal: shop.Refusal{Code: shop.LimitReached, SKU: c.order.Lines[0].SKU, Cause: shop.AlreadyWaiting},
	})
	c.keepPayment(choice, true)
	return choice
}

// join returns the choices in which the order joins, of which the last has the refusals.
func (j joining) join() ([]*post.Choice, ranker) {
	first, waitlist := j.carts[0], j.carts[0].waitlist()
	draft, waitable := j.draft()
	if waitable == nil {
		if refusal := first.refuseUnless(j.takesJoiners); refusal != nil {
			return []*post.Choice{new(post.Choice).Refuse(*refusal)}, nil
		}
		return []*post.Choice{first.keepJoining(post.Choose(draft))}, nil
	}
	order := draft.Order
	drawn := j.drawFor(order)

	// One more order with a want that the waitlist has changes no outlook, unless it may be drawn ahead of a turn.
	old := waitable[0].keepJoining(post.Choose(draft))
	if old.Keep(2, post.None, shop.Refusal{}, account.Wanting.OfBoth(waitlist, order.Want().ID())); drawn != nil && slices.ContainsFunc(waitable, j.isAllOnSale) {
		old.Stir(order)
	}
	withNewWant := func() *post.Choice {
		choice, wants := waitable[0].keepJoining(post.Choose(draft)), account.Wants.Of(waitlist)
		choice.Postings = append(choice.Postings, post.Posting{Account: wants, Amount: 1})
		choice.Keep(-post.None, shop.MaxWants, shop.Refusal{Code: shop.CannotWait, Cause: shop.TooManyWants}, wants)
		return choice
	}
	stirring := withNewWant()
	if stirring.Stir(order); order.Want().IsPlain() { // There are too few of those to be worth a third choice.
		return []*post.Choice{old, stirring}, drawn
	}
	return []*post.Choice{old, j.keepUnnoticed(withNewWant(), order), stirring}, drawn
}

// keepUnnoticed bounds a choice to when a new want changes no outlook: others wait for all that it needs, and
// none of that is free. A look goes through every want, so a crowd that each needed one would take for ever.
func (j joining) keepUnnoticed(choice *post.Choice, order *shop.Order) *post.Choice {
	for _, sku := range order.Awaits() {
		choice.Keep(2, post.None, shop.Refusal{}, account.Awaited.Of(sku))
	}
	for _, c := range j.carts {
		demands := c.demands()
		if !j.isAllOnSale(c) {
			continue
		} else if !slices.ContainsFunc(demands, func(d demand) bool { return !d.item.Unlimited }) {
			return choice.Refuse(shop.Refusal{})
		}
		for _, d := range demands {
			if isScarce(d.item) {
				choice.Keep(account.Wanted, account.Wanted, shop.Refusal{}, account.Demand.Of(d.stock))
				choice.Keep(0, 0, shop.Refusal{}, account.Available.Of(d.stock))
			}
		}
	}
	return choice
}

func (j joining) isAllOnSale(c *cart) bool { return c.refuseUnless(j.isOnSale) == nil }

// draft returns the event of joining, and the carts that could wait by themselves.
func (j joining) draft() (_ post.Draft, waitable []*cart) {
	order := j.carts[0].as(shop.Waiting)
	order.Wait = j.carts[0].newWait()
	draft := post.Draft{Event: event.Event{Type: event.OrderWaiting, Order: order}, Lasts: j.carts[0].terms.WaitSeconds}
	for _, c := range j.carts {
		choice := shop.Choice{Lines: withStocks(c.order.Lines, func(string) bool { return false }), Location: c.order.Location}
		choice.Barred = !c.keepJoining(new(post.Choice)).CanPass()
		if order.Wait.Choices = append(order.Wait.Choices, choice); !choice.Barred && c.refuseUnless(j.takesJoiners) == nil {
			waitable = append(waitable, c)
		}
	}
	if order.Lines = order.Wait.Choices[0].Lines; len(j.carts) == 1 {
		order.Wait.Choices = nil
	}
	isInDraw := j.draw(order.Waitlist()).TakesEntries(j.Now)
	if from := j.nextToStart(waitable); from != "" && (isInDraw || !slices.ContainsFunc(waitable, j.isAllOnSale)) {
		if order.Wait.Seconds, draft.Lasts = draft.Lasts, 0; from != order.Lines[0].SKU {
			order.Wait.From = from
		}
		order.ExpiresAt = order.WaitEnd(j.itemOrNone)
	}
	return draft, waitable
}

// nextToStart returns the item whose start will next put one of some carts on sale, if one is yet to be.
func (j joining) nextToStart(carts []*cart) (sku string) {
	soonest := shop.Never
	for _, c := range carts {
		last := slices.MaxFunc(c.items, func(a, b *shop.Definition) int { return cmp.Compare(a.Start(), b.Start()) })
		if !last.HasStarted(j.Now) && last.Start() < soonest {
			sku, soonest = c.order.Lines[slices.Index(c.items, last)].SKU, last.Start()
		}
	}
	return sku
}

// A ranker gives a buyer their rank in a draw.
type ranker func(*post.Buyer, shop.Chance)

// drawFor enters an order in its waitlist's draw. It returns nil if the order goes to the back.
func (j joining) drawFor(order *shop.Order) ranker {
	if draw := j.draw(order.Waitlist()); draw.TakesEntries(j.Now) {
		seed := draw.Seed()
		order.Wait.Commitment = draw.Commitment()
		return func(buyer *post.Buyer, _ shop.Chance) {
			buyer.Entry = draw.EntryOf(buyer.Waiter)
			buyer.Rank = shop.DrawnRank(seed, buyer.Entry)
		}
	} else if item := j.itemOrNone(order.WaitsFrom()); order.Wait.Seconds > 0 && item.Draw != 0 && !item.Drawn {
		return func(buyer *post.Buyer, chance shop.Chance) { buyer.Rank = chance.RankIn(item.Draw) }
	}
	return nil
}

// withStocks returns a copy of some lines that take from those of their stocks that a test picks.
func withStocks(lines []shop.Line, takes func(sku string) bool) []shop.Line {
	lines = slices.Clone(lines)
	for i := range lines {
		line := &lines[i]
		line.Stock, line.Parts = takes(line.SKU), slices.Clone(line.Parts)
		for k := range line.Parts {
			line.Parts[k].Stock = takes(line.Parts[k].SKU)
		}
	}
	return lines
}
