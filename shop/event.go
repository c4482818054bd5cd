package shop

import (
	"slices"

	"github.com/go-json-experiment/json"
)

// EventType names what happened.
type EventType string

// The event types.
const (
	OrderWaiting    EventType = "order.waiting"
	OrderLeft       EventType = "order.left"
	OrderHeld       EventType = "order.held"
	OrderExtended   EventType = "order.extended"
	OrderConfirmed  EventType = "order.confirmed"
	OrderReferenced EventType = "order.referenced"
	OrderCancelled  EventType = "order.cancelled"
	OrderExpired    EventType = "order.expired"
	OrderRefunded   EventType = "order.refunded"
	OrderClosed     EventType = "order.closed"
	ItemSaved       EventType = "item.saved"
	ItemDeleted     EventType = "item.deleted"
	StockAdjusted   EventType = "stock.adjusted"
	PointsAdjusted  EventType = "points.adjusted"
	CouponSaved     EventType = "coupon.saved"
	CustomerErased  EventType = "customer.erased"
	DayClosed       EventType = "day.closed"
)

var eventTypes = []EventType{
	OrderWaiting, OrderLeft, OrderHeld, OrderExtended, OrderConfirmed, OrderReferenced, OrderCancelled, OrderExpired, OrderRefunded, OrderClosed,
	ItemSaved, ItemDeleted, StockAdjusted, PointsAdjusted, CouponSaved, CustomerErased, DayClosed,
}

// EventTypes lists every event type.
func EventTypes() []EventType { return slices.Clone(eventTypes) }

// IsKnown reports whether this release has the type.
func (t EventType) IsKnown() bool { return slices.Contains(eventTypes, t) }

// An Event is one change to a shop. It holds enough to work out its effects with nothing else
// at hand, and to answer a repeat of its request as the first was answered.
type Event struct {
	Seq    int64
	Type   EventType
	At     Instant
	Day    Day
	Period int64
	Key    Key // Zero unless a keyed request caused it.
	Actor  Actor

	Order *Order // order.*: the order after the change.
	Was   Status // order.*: its status before, or empty if it is new.
	Place int64  // order.waiting: what the answer showed.

	Item    *Item // item.saved, stock.adjusted: the item after the change. item.deleted: its SKU.
	Created bool  // item.saved, coupon.saved

	Balance *Balance // points.adjusted: the balance after the change.
	Delta   int64    // stock.adjusted, points.adjusted, item.deleted
	Reason  string   // stock.adjusted, points.adjusted

	Coupon  *CouponListing // coupon.saved
	Erasure *Erasure       // customer.erased
	Ranking []Rank         // day.closed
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
}

type pointsData struct {
	Customer string  `json:"customer"`
	Amount   int64   `json:"amount"`
	Points   int64   `json:"points"`
	Reason   *string `json:"reason"`
	Owed     int64   `json:"points_owed"`
}

type dayData struct {
	Date    Day    `json:"date"`
	Ranking []Rank `json:"ranking"`
}

// AppendData appends the event's data as the feed shows it.
func (e *Event) AppendData(b []byte) ([]byte, error) {
	reason := orNull(e.Reason)
	var data any
	switch e.Type {
	case OrderWaiting, OrderLeft, OrderHeld, OrderExtended, OrderConfirmed, OrderReferenced, OrderCancelled, OrderExpired, OrderRefunded, OrderClosed:
		return e.Order.AppendJSON(b), nil
	case ItemSaved:
		data = e.Item.Listing(e.At)
	case ItemDeleted:
		data = deletedData{e.Item.SKU, e.Delta}
	case StockAdjusted:
		data = stockData{e.Item.SKU, e.Delta, e.Item.Stock.Available, reason}
	case PointsAdjusted:
		data = pointsData{e.Balance.Customer, e.Delta, e.Balance.Points, reason, e.Balance.Owed}
	case CouponSaved:
		data = e.Coupon
	case CustomerErased:
		data = e.Erasure
	case DayClosed:
		data = dayData{e.Day, e.Ranking}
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
