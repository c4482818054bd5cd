package post

import (
	"slices"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
)

// A Draft is an event but for what only the store knows: the time, the seq, and the values of accounts.
// It has prices, not the means to work them out, so a stored one means the same to any release.
//
// Redis keeps it by position, so a new field goes at the end.
type Draft struct {
	event.Event
	// Lasts is the seconds from the event until its order runs out, but no later than any ExpiresAt that that has.
	Lasts int64
	// Filled means that Delta is the amount of the choice's next fill.
	Filled bool
}

// Ended returns the draft of an event that ends a wait or a hold, or confirms an order that has expired.
func Ended(was *shop.Order, how event.Type) Draft {
	order := was.Next(shop.Cancelled)
	if how == event.OrderExpired {
		order.Status = shop.Expired
	}
	if how == event.OrderConfirmed {
		order.Status, order.ExpiresAt, order.BusinessDate = shop.Confirmed, 0, 0
	}
	return Draft{Event: event.Event{Type: how, Order: order, Was: was.Status}}
}

func (d *Draft) earns() bool { return d.Type == event.OrderConfirmed && d.Order.EarnRate > 0 }

// Reads lists the accounts whose values the choice's events show. They must be the last that its plan reads.
func (c *Choice) Reads() (names []account.Name) {
	for i := range c.Drafts {
		names = append(names, c.Drafts[i].reads()...)
	}
	return names
}

func (d *Draft) reads() []account.Name {
	switch d.Type {
	case event.ItemSaved, event.StockAdjusted, event.ItemOverridden:
		if d.IsLocalRefill() {
			return []account.Name{account.Available.Of(d.Item.StockName())}
		}
		return AccountsOf(d.Item)
	case event.PointsAdjusted:
		return []account.Name{account.BalanceOf(d.Balance.Customer)}
	case event.CouponSaved:
		return []account.Name{account.Uses.Of(d.Coupon.Code)}
	case event.OrderWaiting:
		return []account.Name{account.Length.Of(d.Order.Waitlist())}
	default:
		return nil
	}
}

// A Stamp is when a step was taken.
type Stamp struct {
	At     shop.Instant
	Day    shop.Day
	Period int64
}

// OrderAt returns the draft's order as a step makes it for a buyer.
func (d *Draft) OrderAt(stamp Stamp, buyer *Buyer) *shop.Order {
	order := *d.Order
	if order.Customer == Anyone {
		order.ID, order.Customer, order.Reference = buyer.ID, buyer.Customer, buyer.Reference
	}
	if order.CreatedAt == 0 {
		order.CreatedAt = stamp.At
	}
	if order.BusinessDate == 0 {
		order.BusinessDate = stamp.Day
	}
	if end := stamp.At.PlusSeconds(d.Lasts); d.Lasts > 0 && (order.ExpiresAt == 0 || end < order.ExpiresAt) {
		order.ExpiresAt = end
	}
	switch {
	case d.Type == event.OrderConfirmed:
		order.ConfirmedAt, order.PaymentReference = stamp.At, buyer.PaymentReference
	case d.Type == event.OrderRefunded:
		order.Refunds = slices.Clone(order.Refunds)
		order.LastRefund().At = stamp.At
	case d.Type == event.OrderWaiting && order.Wait.Rank == 0:
		order.Wait = new(*order.Wait)
		order.Wait.Rank, order.Wait.Entry = buyer.Rank, buyer.Entry
	case d.Type == event.OrderHeld && order.Wait != nil && order.Wait.TurnAt == 0:
		order.Wait = new(*order.Wait)
		order.Wait.TurnAt = stamp.At
	}
	return &order
}

// show fills in what an event shows of the accounts that its draft reads.
func show(e *event.Event, read []int64) {
	switch e.Type {
	case event.ItemSaved, event.StockAdjusted, event.ItemOverridden:
		if e.IsLocalRefill() {
			e.Item = event.Refilled(e.Item.SKU, e.Item.Location, read[0])
		} else {
			e.Item = ItemWith(e.Item, read)
		}
	case event.PointsAdjusted:
		e.Balance = shop.NewBalance(e.Balance.Customer, read[0])
	case event.CouponSaved:
		e.Coupon = &shop.CouponListing{Code: e.Coupon.Code, Coupon: e.Coupon.Coupon, Uses: read[0]}
	case event.OrderWaiting:
		if wait := e.Order.Wait; wait.Seconds == 0 && wait.Entry == "" { // A place is a secret until the sale starts.
			e.Place = read[0]
		}
	default:
	}
}
