package plan

import (
	"cmp"
	"slices"

	"till/shop"
	"till/shop/post"
)

// ExchangeOrder refunds lines of one order and places another, or does neither. The new order can use
// all that the refund frees, since bounds are on what the two leave together.
type ExchangeOrder struct {
	RefundOrder
	// New has no hold.
	New PlaceOrder
}

// Describe is part of Command.
func (c *ExchangeOrder) Describe() Description {
	return Description{Weight: c.New.Describe().Weight + c.RefundOrder.Describe().Weight, Writes: true}
}

func (c *ExchangeOrder) values(v values) values {
	return c.New.values(c.RefundOrder.values(v.text("exchange")))
}

func (c *ExchangeOrder) identify(_ *plan, buyer *post.Buyer) {
	buyer.PaymentReference = c.New.PaymentReference
}

func (c *ExchangeOrder) plan(p *planner) *plan {
	return c.withOrder(p, func(old *shop.Order) *plan {
		if old.Erased {
			return erasedStatus(old)
		} else if old.Customer != c.New.Customer {
			return refuse(shop.Refusal{Code: shop.InvalidRequest, Cause: shop.OtherCustomer})
		}
		if _, refusal := c.draft(p, old, c.New.Location); refusal != nil && refusal.Code != shop.LocationNeeded {
			return refuse(*refusal)
		}
		isForSale := func(item *shop.Definition) bool { return item.Active && item.HasStarted(p.Now) }
		return p.eachChoice(&c.New, isForSale, func(cart *cart) *post.Choice {
			refunded, refusal := c.draft(p, old, cart.order.Location)
			if refusal != nil {
				return new(post.Choice).Refuse(*refusal)
			}
			return c.swap(refunded, cart)
		})
	})
}

// swap returns the choice that makes a refund, and sells a cart in its place.
func (c *ExchangeOrder) swap(refunded post.Draft, cart *cart) *post.Choice {
	old, order := refunded.Order, &cart.order
	old.KeepsClaims = old.Claims != nil
	order.ID, order.Customer, order.Reference, order.Replaces = c.New.ID, c.New.Customer, cmp.Or(c.New.Reference, old.Reference), new(old.ID)
	if old.LastRefund().ReplacedBy = new(order.ID); order.Coupon == "" && cart.isInRange() {
		cart.keepSaving(old)
	}
	return cart.bounded(post.Choose(refunded, cart.sale()))
}

// keepSaving gives the cart what the customer had saved on the units of an order's last refund, in proportion
// if it is worth less than they were.
func (c *cart) keepSaving(old *shop.Order) {
	var worth, discounts int64
	returned := old.LastRefund().Lines
	for _, units := range returned {
		line := old.Line(units.SKU)
		worth, discounts = worth+units.Quantity*line.UnitPrice, discounts+line.Discount
	}
	saved, code := worth-old.LastRefund().Total, ""
	if saved == 0 {
		return
	} else if discounts > 0 { // Otherwise a refund of a total is all that is behind it.
		code = cmp.Or(old.Coupon, old.SavedWith)
	}
	coupon := c.coupon(code)
	shares := func(line *shop.Line) bool {
		return coupon == nil || c.coveredBy(coupon)(line) ||
			slices.ContainsFunc(returned, func(units shop.Quantity) bool { return c.areOfOneProduct(old.Line(units.SKU), line) })
	}
	inProportion, _ := shop.MulDiv(shop.SubtotalOf(c.order.Lines, shares), saved, worth)
	if discount := min(saved, inProportion); discount > 0 {
		shop.ShareDiscount(discount, c.order.Lines, shares)
		c.order.SavedWith, old.PassedOn = code, true
		c.total()
	}
}

func (c *cart) areOfOneProduct(returned, line *shop.Line) bool {
	was, is := c.item(returned.SKU), c.item(line.SKU)
	return returned.SKU == line.SKU || isOfItsLife(returned, was) && was.Product != nil && is.Product != nil && *was.Product == *is.Product
}
