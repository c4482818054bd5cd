package plan

import (
	"cmp"

	"till/shop"
	"till/shop/event"
	"till/shop/post"
)

// RefundOrder gives back some units of a sale, or else a total. Its lines have distinct SKUs.
type RefundOrder struct {
	OrderTarget
	Lines   []shop.Quantity
	Total   int64
	Restock bool
	Reason  string
	// ExpectedTotal is what the refund should return.
	ExpectedTotal *int64
	// Location is where it restocks, if that is not at its order's.
	Location string
}

// Describe is part of Command.
func (c *RefundOrder) Describe() Description {
	return Description{Weight: max(len(c.Lines), c.weight()), Writes: true}
}

func (c *RefundOrder) values(v values) values {
	return v.text("refund").text(string(c.ID[:])).lines(c.Lines).flag(c.Restock).text(c.Reason).namedNumber("total", c.Total).
		namedOptional("expected_total", c.ExpectedTotal).namedText("location", c.Location)
}

func (c *RefundOrder) plan(p *planner) *plan {
	return c.withOrder(p, func(order *shop.Order) *plan { return c.planFor(p, order) })
}

func (c *RefundOrder) planFor(p *planner, order *shop.Order) *plan {
	refunded, refusal := c.draft(p, order, c.Location)
	if refusal != nil {
		return refuse(*refusal)
	}
	return oneOf(post.Choose(refunded))
}

func (c *RefundOrder) draft(p *planner, was *shop.Order, location string) (draft post.Draft, _ *shop.Refusal) {
	before, refundLines := was.Refunded()
	if unknown := p.unknownLocation(location); unknown != nil {
		return draft, unknown
	} else if was.Status != shop.Confirmed {
		return draft, &shop.Refusal{Code: shop.WrongStatus, Status: was.Status}
	} else if c.Total > was.Total-before.Total {
		return draft, &shop.Refusal{Code: shop.RefundExceedsOrder}
	}
	for _, returned := range c.Lines {
		line := was.Line(returned.SKU)
		if line == nil || line.Refunded+returned.Quantity > line.Quantity {
			return draft, &shop.Refusal{Code: shop.RefundExceedsOrder, SKU: returned.SKU}
		}
	}
	refund := shop.Refund{Lines: c.Lines, Total: c.Total, Restock: c.Restock, Location: cmp.Or(location, was.Location)}
	if !was.Erased {
		refund.Reason = c.Reason
	}
	order := was.WithRefund(refund, func(sku string, life int64) bool {
		item := p.item(sku)
		return item != nil && item.Life == life
	})
	if refusal := p.findShelves(order); refusal != nil {
		return draft, refusal
	}
	takesAll := order.Status == shop.Refunded || c.Total > 0 && c.Total == was.Total-before.Total
	if !takesAll && refundLines+max(1, len(c.Lines)) > shop.MaxRefundLines {
		return draft, &shop.Refusal{Code: shop.OutOfRange}
	} else if c.ExpectedTotal != nil && *c.ExpectedTotal != order.LastRefund().Total {
		return draft, &shop.Refusal{Code: shop.PriceChanged}
	}
	return draftOf(event.Event{Type: event.OrderRefunded, Order: order, Was: shop.Confirmed}), nil
}

// findShelves says, of the lines that an order's last refund returns, into which stocks they go as the items are now.
func (p *planner) findShelves(order *shop.Order) (refusal *shop.Refusal) {
	refund := order.LastRefund()
	for _, returned := range refund.Lines {
		isPooled := func(sku string, restocks bool) bool {
			byLocation := p.itemOrNone(sku).ByLocation
			if byLocation && restocks && refund.Restock && refund.Location == "" {
				refusal = cmp.Or(refusal, &shop.Refusal{Code: shop.LocationNeeded, SKU: returned.SKU})
			}
			return refund.Location != "" && !byLocation
		}
		line := order.Line(returned.SKU) // It has parts of its own since it was refunded.
		line.Pooled = isPooled(line.SKU, line.Stock)
		for i := range line.Parts {
			line.Parts[i].Pooled = isPooled(line.Parts[i].SKU, line.Parts[i].Stock)
		}
	}
	return refusal
}
