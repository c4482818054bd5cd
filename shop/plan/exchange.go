package plan

import (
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
	return Description{Weight: len(c.New.Lines) + c.RefundOrder.Describe().Weight, Writes: true}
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
		refunded, refusal := c.draft(p, old)
		if refusal != nil {
			return refuse(*refusal)
		}
		cart, refusal := p.newCart(&c.New, func(item *shop.Definition) bool { return item.Active && item.HasStarted(p.Now) })
		if refusal != nil {
			return refuse(*refusal)
		}
		order := &cart.order
		order.ID, order.Customer, order.Reference, order.Replaces = c.New.ID, c.New.Customer, c.New.Reference, new(old.ID)
		return oneOf(cart.bounded(post.Choose(refunded, cart.sale())))
	})
}
