package shop

import (
	"slices"

	"github.com/go-json-experiment/json"
)

// EventType names what happened.
type EventType string

// The event types.
const (
	OrderHeld      EventType = "order.held"
	OrderExtended  EventType = "order.extended"
	OrderConfirmed EventType = "order.confirmed"
	OrderCancelled EventType = "order.cancelled"
	OrderExpired   EventType = "order.expired"
	OrderRefunded  EventType = "order.refunded"
	ItemSaved      EventType = "item.saved"
	StockAdjusted  EventType = "stock.adjusted"
	PointsAdjusted EventType = "points.adjusted"
	DayClosed      EventType = "day.closed"
)

var eventTypes = []EventType{
	OrderHeld, OrderExtended, OrderConfirmed, OrderCancelled, OrderExpired, OrderRefunded,
	ItemSaved, StockAdjusted, PointsAdjusted, DayClosed,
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

	Order *Order // order.*: the order after the change.
	Was   Status // order.*: its status before, or empty if it is new.

	Item    *Item // item.saved, stock.adjusted: the item after the change.
	Created bool  // item.saved

	Balance *Balance // points.adjusted: the balance after the change.
	Delta   int64    // stock.adjusted, points.adjusted
	Reason  string   // stock.adjusted, points.adjusted

	Ranking []Rank // day.closed
}

// IsPlainSale reports whether the event places an order and confirms it at once.
func (e *Event) IsPlainSale() bool { return e.Type == OrderConfirmed && e.Was == "" }

// A Balance is a customer's points.
type Balance struct {
	Customer string `json:"customer"`
	Points   int64  `json:"points"`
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
}

type dayData struct {
	Date    Day    `json:"date"`
	Ranking []Rank `json:"ranking"`
}

// AppendData appends the event's data as the feed shows it.
func (e *Event) AppendData(b []byte) ([]byte, error) {
	var reason *string
	if e.Reason != "" {
		reason = &e.Reason
	}
	var data any
	switch e.Type {
	case OrderHeld, OrderExtended, OrderConfirmed, OrderCancelled, OrderExpired, OrderRefunded:
		return e.Order.AppendJSON(b), nil
	case ItemSaved:
		data = e.Item.Listing(e.At)
	case StockAdjusted:
		data = stockData{e.Item.SKU, e.Delta, e.Item.Stock.Available, reason}
	case PointsAdjusted:
		data = pointsData{e.Balance.Customer, e.Delta, e.Balance.Points, reason}
	case DayClosed:
		data = dayData{e.Day, e.Ranking}
	}
	encoded, err := json.Marshal(data)
	return append(b, encoded...), err
}
