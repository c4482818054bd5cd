package plan

import (
	"github.com/google/uuid"

	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// PlaceOrder buys a cart, or holds it if HoldSeconds is set. Its lines have distinct SKUs. With
// WaitSeconds it has a hold and one line, and joins that item's waitlist if it cannot be held now.
//
// Its refusals rank: item_not_found, not_on_sale, limit_reached, sold_out, must_wait, those of a
// discount, out_of_range, price_changed, insufficient_points.
type PlaceOrder struct {
	Buyer
	// Chance goes with WaitSeconds. It is stored nowhere.
	Chance shop.Chance
	// The rest are the order's terms, which a crowd shares.
	Lines         []shop.Quantity
	Otherwise     [][]shop.Quantity // The lines of further choices.
	Claims        []Claim
	Payment       shop.Payment
	HoldSeconds   int64
	ExpectedTotal *int64
	WaitSeconds   int64
	Coupon        string
	Points        int64 // The most that an external order takes.
}

// A Buyer is what sets one order apart from the next.
type Buyer struct {
	ID               uuid.UUID // The order's.
	Customer         string
	Reference        string
	PaymentReference string
}

// Describe is part of Command.
func (c *PlaceOrder) Describe() Description {
	const joining = 8 // In a long waitlist, each insert misses the cache at every level.
	if c.WaitSeconds > 0 {
		return Description{Weight: joining, Writes: true}
	}
	weight := len(c.Lines) + len(c.Claims)
	for _, lines := range c.Otherwise {
		weight += len(lines)
	}
	return Description{Weight: weight, Writes: true}
}

func (c *PlaceOrder) values(v values) values { return c.valuesFor(v, &c.Buyer) }

func (c *PlaceOrder) valuesFor(v values, buyer *Buyer) values {
	v = v.text("place").text(buyer.Customer).lines(c.Lines).text(string(c.Payment)).
		number(c.HoldSeconds).optional(c.ExpectedTotal).text(buyer.Reference).
		namedNumber("wait", c.WaitSeconds).namedText("coupon", c.Coupon).namedNumber("points", c.Points).
		namedText("payment_reference", buyer.PaymentReference)
	for _, lines := range c.Otherwise {
		v = v.text("otherwise").lines(lines)
	}
	for _, claim := range c.Claims {
		v = v.text("claim").text(claim.Hash).number(claim.Max)
	}
	return v
}

// Waiter returns who the order would be in its waitlist.
func (c *PlaceOrder) Waiter() shop.Waiter { return shop.WaiterOf(c.Lines[0].SKU, c.Customer) }

func (c *PlaceOrder) identify(made *plan, buyer *post.Buyer) {
	*buyer = post.Buyer{ID: c.ID, Customer: c.Customer, Reference: c.Reference, PaymentReference: c.PaymentReference}
	if c.WaitSeconds > 0 {
		buyer.Waiter = c.Waiter()
	}
	if made.draw != nil {
		buyer.Rank = c.Chance.RankIn(*made.draw)
	}
}

func (c *PlaceOrder) plan(p *planner) *plan {
	return p.share(func(v values) values { return c.valuesFor(v, &Buyer{}) }, func() *plan { return c.planForAnyone(p) })
}

func (c *PlaceOrder) planForAnyone(p *planner) *plan {
	if c.WaitSeconds > 0 {
		return c.planWait(p)
	}
	return p.eachChoice(c, func(item *shop.Definition) bool { return item.OnSale(p.Now) }, func(cart *cart) *post.Choice {
		if c.HoldSeconds > 0 {
			return cart.bounded(post.Choose(cart.hold()))
		}
		return cart.bounded(post.Choose(cart.sale()))
	})
}

// planWait holds the order if it can, and otherwise has it join.
func (c *PlaceOrder) planWait(p *planner) *plan {
	cart, refusal := p.newCart(c, 0, func(item *shop.Definition) bool { return item.OnSale(p.Now) || item.TakesEarlyJoiners(p.Now) })
	if refusal != nil {
		return refuse(*refusal)
	}
	switch item := cart.items[0]; {
	case c.Otherwise != nil:
		return refuse(shop.Refusal{Code: shop.CannotWait, Cause: shop.WaitsWithChoices})
	case c.sharesAClaim():
		return refuse(shop.Refusal{Code: shop.CannotWait, Cause: shop.WaitsWithSharedClaim})
	case item.Uses != nil:
		return refuse(shop.Refusal{Code: shop.CannotWait, SKU: c.Lines[0].SKU, Cause: shop.WaitsWithParts})
	case !item.HasStarted(p.Now):
		made := oneOf(cart.join())
		if !item.Drawn {
			made.draw = &item.Draw
		}
		return made
	}
	made := oneOf(cart.bounded(post.Choose(cart.hold())), cart.join())
	made.amend = func(outcome *Outcome, verdict *post.Verdict) {
		if r := outcome.Refusal; r != nil && (r.Code == shop.SoldOut || r.Code == shop.MustWait) {
			outcome.Refusal = made.refusalOf(1, verdict)
		}
	}
	return made
}

func (c *cart) sale() post.Draft {
	return draftOf(event.Event{Type: event.OrderConfirmed, Order: c.as(shop.Confirmed)})
}

func (c *cart) hold() post.Draft {
	order := c.as(shop.Held)
	if c.terms.WaitSeconds > 0 {
		order.Wait = &shop.Wait{HoldSeconds: c.terms.HoldSeconds}
	}
	return post.Draft{Event: event.Event{Type: event.OrderHeld, Order: order}, Lasts: c.terms.HoldSeconds}
}

// join takes all that a hold does but the stock.
func (c *cart) join() *post.Choice {
	order, item, line := c.as(shop.Waiting), c.items[0], c.order.Lines[0]
	line.Taken.Stock = false
	order.Lines, order.Wait = []shop.Line{line}, &shop.Wait{HoldSeconds: c.terms.HoldSeconds}
	draft := post.Draft{Event: event.Event{Type: event.OrderWaiting, Order: order}, Lasts: c.terms.WaitSeconds}
	if !item.HasStarted(c.Now) {
		order.Wait.Seconds, draft.Lasts = c.terms.WaitSeconds, 0
		order.ExpiresAt = item.WaitEnd(order)
	}

	choice := post.Choose(draft)
	choice.Timer = &post.Timer{SKU: line.SKU, At: nextChange(item, c.Now)}
	c.keepAllowances(choice)
	choice.Bounds = append(choice.Bounds, post.Bound{
		Test: post.NotWaiting, Refusal: shop.Refusal{Code: shop.LimitReached, SKU: line.SKU, Cause: shop.AlreadyWaiting},
	})
	c.keepPayment(choice, true)
	return choice
}
