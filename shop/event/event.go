// Package event is what happens in a shop: the events, the entries that chain them, and their effects.
package event

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"till/shop"
)

// Type names what happened.
type Type string

// The event types.
const (
	OrderWaiting    Type = "order.waiting"
	OrderLeft       Type = "order.left"
	OrderHeld       Type = "order.held"
	OrderExtended   Type = "order.extended"
	OrderConfirmed  Type = "order.confirmed"
	OrderReferenced Type = "order.referenced"
	OrderCancelled  Type = "order.cancelled"
	OrderExpired    Type = "order.expired"
	OrderRefunded   Type = "order.refunded"
	OrderClosed     Type = "order.closed"
	ItemSaved       Type = "item.saved"
	ItemDeleted     Type = "item.deleted"
	StockAdjusted   Type = "stock.adjusted"
	PointsAdjusted  Type = "points.adjusted"
	CouponSaved     Type = "coupon.saved"
	CustomerErased  Type = "customer.erased"
	DayClosed       Type = "day.closed"
	DayRefilled     Type = "day.refilled"
	LocationSaved   Type = "location.saved"
	ItemOverridden  Type = "item.overridden"
)

var types = []Type{
	OrderWaiting, OrderLeft, OrderHeld, OrderExtended, OrderConfirmed, OrderReferenced, OrderCancelled, OrderExpired, OrderRefunded, OrderClosed,
	ItemSaved, ItemDeleted, StockAdjusted, PointsAdjusted, CouponSaved, CustomerErased, DayClosed,
	DayRefilled, LocationSaved, ItemOverridden,
}

// Types lists every event type.
func Types() []Type { return slices.Clone(types) }

// IsKnown reports whether this release has the type.
func (t Type) IsKnown() bool { return slices.Contains(types, t) }

// IsOfAnOrder reports whether events of the type have an Order.
func (t Type) IsOfAnOrder() bool { return strings.HasPrefix(string(t), "order.") }

// An Event is one change to a shop. It holds enough to work out its effects with nothing else
// at hand, and to answer a repeat of its request as the first was answered.
//
// Redis keeps it by position, so a new field goes at the end.
type Event struct {
	Type  Type
	Order *shop.Order // order.*: the order after the change.
	Was   shop.Status // order.*: its status before, or empty if it is new.
	Place int64       // order.waiting: what the answer showed.

	Item    *shop.Item          // item.saved, item.overridden, stock.adjusted: the item after the change. item.deleted: its SKU.
	Created bool                // item.saved, coupon.saved, location.saved. item.overridden: it is the item's first.
	Balance *shop.Balance       // points.adjusted: the balance after the change.
	Delta   int64               // stock.adjusted, points.adjusted, item.deleted
	Reason  string              // stock.adjusted, points.adjusted
	Coupon  *shop.CouponListing // coupon.saved
	Erasure *Erasure            // customer.erased
	Ranking []shop.BestSeller   // day.closed

	Seq    int64
	At     shop.Instant
	Day    shop.Day
	Period int64
	Key    shop.Key // Zero unless a keyed request caused it.
	Actor  shop.Actor

	HadParts []string     // item.saved, item.deleted: the SKUs that it used before.
	Draws    []*shop.Draw // item.saved, item.deleted: those that it has begun, changed or put in the past.

	Stocks   bool           // stock.adjusted: it counts as having given its location stock.
	Refill   *shop.Refill   // day.closed, day.refilled, and the last stock.adjusted of a step of one
	Location *shop.Location // location.saved
	// Locations has all their ids, for a location.saved that creates one, and for an item.deleted that may have
	// had something at any. Deltas then has what each lost of what was available.
	Locations []string
	Deltas    []int64
}

// An Erasure is what a customer.erased event says.
type Erasure struct {
	Alias    string `json:"alias"`
	FirstSeq int64  `json:"first_seq"`
	// Customer is known only on the event's way to the ledger.
	Customer string `json:"-" msgpack:"customer"`
}

// IsPlainSale reports whether the event places an order and confirms it at once.
func (e *Event) IsPlainSale() bool { return e.Type == OrderConfirmed && e.Was == "" }

// Customer returns the customer whom the event names, or "".
func (e *Event) Customer() string {
	switch {
	case e.Order != nil:
		return e.Order.Customer
	case e.Balance != nil:
		return e.Balance.Customer
	default:
		return ""
	}
}

func (e *Event) isErased() bool {
	return e.Order != nil && e.Order.Erased || e.Balance != nil && e.Balance.Erased
}

type deletedData struct {
	SKU   string `json:"sku"`
	Delta int64  `json:"delta"`
}

type stockData struct {
	SKU       string  `json:"sku"`
	Delta     int64   `json:"delta"`
	Available int64   `json:"available"`
	Reason    *string `json:"reason"`
	Location  *string `json:"location"`
}

type overrideData struct {
	SKU      string `json:"sku"`
	Location string `json:"location"`
	shop.Override
}

type refilledData struct {
	Date shop.Day `json:"date"`
}

type pointsData struct {
	Customer string  `json:"customer"`
	Amount   int64   `json:"amount"`
	Points   int64   `json:"points"`
	Reason   *string `json:"reason"`
	Owed     int64   `json:"points_owed"`
}

type dayData struct {
	Date    shop.Day          `json:"date"`
	Ranking []shop.BestSeller `json:"ranking"`
}

// AppendData appends the event's data as the feed shows it.
func (e *Event) AppendData(b []byte) ([]byte, error) {
	if e.Type.IsOfAnOrder() {
		return e.Order.AppendJSON(b), nil
	}
	reason := orNull(e.Reason)
	var data any
	switch e.Type {
	case ItemSaved:
		data = e.Item.Listing(e.At)
	case ItemDeleted:
		data = deletedData{e.Item.SKU, e.Delta}
	case StockAdjusted:
		data = stockData{e.Item.SKU, e.Delta, e.Item.Stock.Available, reason, orNull(e.Item.Location)}
	case ItemOverridden:
		data = overrideData{e.Item.SKU, e.Item.Location, *e.Item.Override}
	case LocationSaved:
		data = e.Location
	case DayRefilled:
		data = refilledData{e.Refill.Day}
	case PointsAdjusted:
		data = pointsData{e.Balance.Customer, e.Delta, e.Balance.Points, reason, e.Balance.Owed}
	case CouponSaved:
		data = e.Coupon
	case CustomerErased:
		data = e.Erasure
	case DayClosed:
		data = dayData{e.Day, e.Ranking}
	default:
		return b, shop.NewerError("the event " + e.Type)
	}
	encoded, err := json.Marshal(data)
	return append(b, encoded...), err
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
