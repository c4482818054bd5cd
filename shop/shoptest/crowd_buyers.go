package shoptest

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/google/uuid"

	"till/shop"
	"till/shop/plan"
)

func (c *Crowd) buyer() plan.Buyer {
	buyer := plan.Buyer{Customer: pick(c, customers...), Reference: pick(c, "", "cart-1")}
	binary.BigEndian.PutUint64(buyer.ID[:], c.random.Uint64())
	return buyer
}

func (c *Crowd) terms() plan.PlaceOrder {
	terms := plan.PlaceOrder{
		Lines: c.lines(skus), Payment: pick(c, shop.Points, shop.External, shop.External),
		ExpectedTotal: maybe(c, 14, pick[int64](c, 0, 5, 10)), Location: c.location(),
	}
	if c.oneIn(3) {
		terms.Coupon = pick(c, codes...)
	}
	for c.oneIn(5) {
		terms.Otherwise = append(terms.Otherwise, plan.Choice{Lines: c.lines(skus), Location: c.location()})
	}
	for _, key := range []string{"card", "invitation"} {
		if c.oneIn(8) {
			terms.Claims = append(terms.Claims, plan.Claim{Key: key, Claim: shop.Claim{Hash: Mark(key), Max: pick[int64](c, 1, 3, 10, 50)}})
		}
	}
	if terms.Payment == shop.External {
		terms.Points = pick(c, 0, 0, 3, c.rarely(shop.MaxAmount, 12))
	}
	return terms
}

func (c *Crowd) place() plan.Command {
	place := c.terms()
	place.HoldSeconds = pick[int64](c, 0, 0, 0, 1, 3, c.rarely(shop.MaxHoldSeconds, 10))
	return c.send(place)
}

func (c *Crowd) join() plan.Command {
	place := c.terms()
	place.Lines = []shop.Quantity{{SKU: pick(c, pick(c, scarce, scarce, skus)...), Quantity: pick[int64](c, 1, 1, 2, 3, c.rarely(shop.MaxWaitQuantity+1, shop.MaxWaitQuantity))}}
	if !c.oneIn(8) { // It could seldom wait with them.
		place.Otherwise = nil
	}
	place.HoldSeconds, place.WaitSeconds = pick[int64](c, 1, 3), pick(c, 1, 5, c.rarely(shop.MaxWaitSeconds, 20))
	return c.send(place)
}

func (c *Crowd) send(place plan.PlaceOrder) plan.Command {
	if c.last != nil && c.oneIn(3) { // A crowd wants the same thing.
		place = *c.last
	}
	place.Buyer, c.last = c.buyer(), &place
	waiter := shop.WaiterOf(place.Lines[0].SKU, place.Customer)
	hash := sha256.Sum256(waiter[:])
	place.Chance = shop.Chance(hash[:])
	if place.HoldSeconds > 0 {
		c.orders = append(c.orders, place.ID)
	} else {
		c.sales, place.PaymentReference = append(c.sales, place.ID), pick(c, "", "pay-1")
	}
	return &place
}

func (c *Crowd) lines(from []string) (lines []shop.Quantity) {
	for _, i := range c.random.Perm(len(from))[:min(len(from), pick(c, 1, 1, 2, 3))] {
		lines = append(lines, shop.Quantity{SKU: from[i], Quantity: pick(c, 1, 1, 1, 2, 3, c.rarely(shop.MaxQuantity, 1))})
	}
	return lines
}

// target is mostly a recent order that was accepted, and sometimes any id that was tried.
func (c *Crowd) target() plan.OrderTarget {
	recent := c.orders[max(0, len(c.orders)-pick(c, 8, 40, 1000)):]
	if !c.oneIn(8) {
		recent = slices.DeleteFunc(slices.Clone(recent), func(id uuid.UUID) bool { return c.model.Orders[id] == nil })
	}
	if len(recent) == 0 {
		return plan.OrderTarget{}
	}
	return plan.OrderTarget{ID: pick(c, recent...)}
}

// sale is a target that is more often confirmed.
func (c *Crowd) sale() (target plan.OrderTarget) {
	for range 4 {
		if target = c.target(); c.model.Orders[target.ID] != nil && c.model.Orders[target.ID].Status == shop.Confirmed {
			break
		}
	}
	return target
}

func (c *Crowd) confirm() plan.Command {
	reference := pick(c, "", "pay-1", "pay-2")
	return &plan.ConfirmOrder{OrderTarget: c.target(), PaymentReference: reference, Mark: Mark(reference), Late: c.oneIn(2), Exclusive: c.oneIn(2)}
}

func (c *Crowd) extend() plan.Command {
	return &plan.ExtendOrder{OrderTarget: c.target(), HoldSeconds: pick(c, 1, 5, c.rarely(shop.MaxHoldSeconds, 2))}
}

func (c *Crowd) giveGrace() plan.Command {
	for _, id := range slices.Backward(c.orders) {
		if order := c.model.Orders[id]; order != nil && order.Status == shop.Held && c.oneIn(2) {
			return &plan.GiveGrace{OrderTarget: plan.OrderTarget{ID: id}, Long: c.oneIn(2)}
		}
	}
	return plan.Tick{}
}

func (c *Crowd) cancel() plan.Command {
	return &plan.CancelOrder{OrderTarget: c.target(), IfStatus: pick(c, "", "", shop.Confirmed, shop.Waiting, shop.Held, shop.Confirmed), Final: c.oneIn(4)}
}

func (c *Crowd) returned(target plan.OrderTarget) []shop.Quantity {
	order := c.model.Orders[target.ID]
	if order == nil || c.oneIn(8) {
		return c.lines(skus)
	}
	var from []string
	for _, line := range order.Lines {
		from = append(from, line.SKU)
	}
	return c.lines(from)
}

func (c *Crowd) refund() plan.Command {
	refund := &plan.RefundOrder{OrderTarget: c.sale(), Reason: pick(c, "", `"torn"`), Location: pick(c, "", c.location())}
	if c.oneIn(3) {
		refund.Total = pick(c, 1, 4, c.rarely(shop.MaxAmount/3, 15))
	} else {
		refund.Lines, refund.Restock = c.returned(refund.OrderTarget), !c.oneIn(3)
	}
	return refund
}

func (c *Crowd) exchange() plan.Command {
	exchange := &plan.ExchangeOrder{RefundOrder: plan.RefundOrder{OrderTarget: c.sale(), Restock: !c.oneIn(3)}, New: c.terms()}
	for _, id := range c.orders { // Few sales have a saving to pass on, or a claim to keep.
		old := c.model.Orders[id]
		if old != nil && old.Status == shop.Confirmed && (shop.DiscountOf(old.Lines) > 0 || old.Claims != nil) && c.oneIn(4) {
			exchange.ID = id
		}
	}
	exchange.Lines, exchange.New.Buyer = c.returned(exchange.OrderTarget), c.buyer()
	if old := c.model.Orders[exchange.ID]; old != nil && !old.Erased && !c.oneIn(8) {
		exchange.New.Customer = old.Customer
		if c.oneIn(2) { // It needs what the refund frees.
			exchange.New.Lines, exchange.New.Coupon = exchange.Lines, old.Coupon
		} else if old.Coupon != "" { // It keeps the saving.
			exchange.New.Lines, exchange.New.Coupon, exchange.New.Payment = exchange.Lines, "", shop.External
		}
	}
	c.sales = append(c.sales, exchange.New.ID)
	return exchange
}
