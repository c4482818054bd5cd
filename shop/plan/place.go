package plan

import (
	"github.com/google/uuid"

	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// PlaceOrder buys a cart, or holds it if HoldSeconds is set. Its lines have distinct SKUs. With
// WaitSeconds it has a hold, and joins its items' waitlist if it cannot be held now.
//
// Its refusals rank: item_not_found, location_not_found, not_on_sale, location_needed, limit_reached, sold_out, must_wait, those of a
// discount, out_of_range, price_changed, insufficient_points.
type PlaceOrder struct {
	Buyer
	// Chance goes with WaitSeconds. It is stored nowhere.
	Chance shop.Chance
	// The rest are the order's terms, which a crowd shares.
	Lines         []shop.Quantity
	Location      string
	Otherwise     []Choice
	Claims        []Claim
	Payment       shop.Payment
	HoldSeconds   int64
	ExpectedTotal *int64
	WaitSeconds   int64
	Coupon        string
	Points        int64 // The most that an external order takes.
}

// A Choice is a cart that an order would take. Its lines have distinct SKUs.
type Choice struct {
	Lines    []shop.Quantity
	Location string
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
	weight := len(c.Lines) + len(c.Claims)
	for _, choice := range c.Otherwise {
		weight += len(choice.Lines)
	}
	if c.WaitSeconds > 0 { // Its lines are in several choices, and in a long waitlist each insert misses the cache at every level.
		weight = 4*weight + 4
	}
	return Description{Weight: weight, Writes: true}
}

func (c *PlaceOrder) values(v values) values { return c.valuesFor(v, &c.Buyer) }

func (c *PlaceOrder) valuesFor(v values, buyer *Buyer) values {
	v = v.text("place").text(buyer.Customer).lines(c.Lines).text(string(c.Payment)).
		number(c.HoldSeconds).optional(c.ExpectedTotal).text(buyer.Reference).
		namedNumber("wait", c.WaitSeconds).namedText("coupon", c.Coupon).namedNumber("points", c.Points).
		namedText("payment_reference", buyer.PaymentReference).namedText("location", c.Location)
	for _, choice := range c.Otherwise {
		v = v.text("otherwise").lines(choice.Lines).namedText("location", choice.Location)
	}
	for _, claim := range c.Claims {
		v = v.text("claim").text(claim.Hash).number(claim.Max)
	}
	return v
}

func (c *PlaceOrder) identify(made *plan, buyer *post.Buyer) {
	*buyer = post.Buyer{ID: c.ID, Customer: c.Customer, Reference: c.Reference, PaymentReference: c.PaymentReference}
	if made.waitlist != "" {
		buyer.Waiter = shop.WaiterOf(made.waitlist, c.Customer)
	}
	if made.drawn != nil {
		made.drawn(buyer, c.Chance)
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

func (c *cart) sale() post.Draft {
	return draftOf(event.Event{Type: event.OrderConfirmed, Order: c.as(shop.Confirmed)})
}

func (c *cart) hold() post.Draft {
	order := c.as(shop.Held)
	if c.terms.WaitSeconds > 0 {
		order.Wait = c.newWait()
	}
	return post.Draft{Event: event.Event{Type: event.OrderHeld, Order: order}, Lasts: c.terms.HoldSeconds}
}
