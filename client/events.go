package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// An EventType says what happened. A newer server may have more than are listed here.
type EventType string

// The types of events.
const (
	EventOrderWaiting    EventType = "order.waiting"
	EventOrderLeft       EventType = "order.left" // A wait ended without a turn.
	EventOrderHeld       EventType = "order.held"
	EventOrderExtended   EventType = "order.extended"
	EventOrderConfirmed  EventType = "order.confirmed"
	EventOrderCancelled  EventType = "order.cancelled"
	EventOrderExpired    EventType = "order.expired"
	EventOrderRefunded   EventType = "order.refunded"
	EventOrderClosed     EventType = "order.closed"     // An expired hold was cancelled for good.
	EventOrderReferenced EventType = "order.referenced" // A sale got its PaymentReference. Nothing moved.
	EventItemSaved       EventType = "item.saved"
	EventItemDeleted     EventType = "item.deleted"
	EventStockAdjusted   EventType = "stock.adjusted"
	EventPointsAdjusted  EventType = "points.adjusted"
	EventCouponSaved     EventType = "coupon.saved"
	EventCustomerErased  EventType = "customer.erased"
	EventDayClosed       EventType = "day.closed"
	EventDayRefilled     EventType = "day.refilled" // The locations' stocks have had their refill.
	EventLocationSaved   EventType = "location.saved"
	EventItemOverridden  EventType = "item.overridden"
)

// An Event is a committed change to a shop. The body of a webhook, or of a message in Kafka, decodes
// into one too. Its methods read Data, and fail for an event of another type.
type Event struct {
	Seq  int64           `json:"seq"` // From 1, without gaps.
	Type EventType       `json:"type"`
	At   time.Time       `json:"at"`
	Data json.RawMessage `json:"data"`
	// Actor is the id of the key that caused it, or "admin". It is empty for the clock, and for old events.
	Actor string `json:"actor,omitzero"`
	// History is set by [ShopClient.Events]. Store it with Seq, for the next [EventQuery].
	History string `json:"-"`
}

// HistoryHeader is the header in which a webhook's request has its events' History.
const HistoryHeader = "Till-History"

// ItemDeleted is the data of [EventItemDeleted].
type ItemDeleted struct {
	SKU   string `json:"sku"`
	Delta int64  `json:"delta"` // Takes away all that was available.
}

// CustomerErased is the data of [EventCustomerErased].
type CustomerErased struct {
	Alias    string `json:"alias"`
	FirstSeq int64  `json:"first_seq"` // The first event that named the customer.
}

// StockAdjusted is the data of [EventStockAdjusted].
type StockAdjusted struct {
	SKU       string `json:"sku"`
	Delta     int64  `json:"delta"`
	Available int64  `json:"available"`
	Location  string `json:"location,omitzero"`
	Reason    string `json:"reason,omitzero"`
}

// PointsAdjusted is the data of [EventPointsAdjusted].
type PointsAdjusted struct {
	Customer   string `json:"customer"`
	Amount     int64  `json:"amount"`
	Points     int64  `json:"points"`
	PointsOwed int64  `json:"points_owed"`
	Reason     string `json:"reason,omitzero"`
}

// DayClosed is the data of [EventDayClosed].
type DayClosed struct {
	Date    Date   `json:"date"`
	Ranking []Rank `json:"ranking"`
}

// DayRefilled is the data of [EventDayRefilled].
type DayRefilled struct {
	Date Date `json:"date"`
}

// ItemOverridden is the data of [EventItemOverridden].
type ItemOverridden struct {
	SKU      string `json:"sku"`
	Location string `json:"location"`
	Override
}

// Order returns the order as it was after any event whose type starts with "order.".
func (e *Event) Order() (*Order, error) {
	order, err := dataOf[Order](e, strings.HasPrefix(string(e.Type), "order."))
	if err == nil && order.Subtotal < order.Total {
		order.deriveAmounts()
	}
	return order, err
}

// deriveAmounts completes an order from an event that is older than coupons and mixed payments.
func (o *Order) deriveAmounts() {
	inPoints := o.Payment == PaymentPoints
	if inPoints {
		o.Points = o.Total
	}
	o.Subtotal, o.Due = o.Total, o.Total-o.Points
	for i := range o.Refunds {
		refund := &o.Refunds[i]
		if refund.Total = refund.Amount; inPoints {
			refund.Points = refund.Amount
		}
	}
}

// Item returns the item as it was saved.
func (e *Event) Item() (*Item, error) { return dataOf[Item](e, e.Type == EventItemSaved) }

// ItemDeleted returns the SKU, and the stock that went with it.
func (e *Event) ItemDeleted() (*ItemDeleted, error) {
	return dataOf[ItemDeleted](e, e.Type == EventItemDeleted)
}

// Coupon returns the coupon as it was saved.
func (e *Event) Coupon() (*Coupon, error) { return dataOf[Coupon](e, e.Type == EventCouponSaved) }

// CustomerErased returns what a consumer needs to erase its own copy.
func (e *Event) CustomerErased() (*CustomerErased, error) {
	return dataOf[CustomerErased](e, e.Type == EventCustomerErased)
}

// StockAdjusted returns the adjustment of stock.
func (e *Event) StockAdjusted() (*StockAdjusted, error) {
	return dataOf[StockAdjusted](e, e.Type == EventStockAdjusted)
}

// PointsAdjusted returns the adjustment of points.
func (e *Event) PointsAdjusted() (*PointsAdjusted, error) {
	return dataOf[PointsAdjusted](e, e.Type == EventPointsAdjusted)
}

// DayClosed returns the day and its best sellers.
func (e *Event) DayClosed() (*DayClosed, error) {
	return dataOf[DayClosed](e, e.Type == EventDayClosed)
}

// DayRefilled returns the day whose refill has ended.
func (e *Event) DayRefilled() (*DayRefilled, error) {
	return dataOf[DayRefilled](e, e.Type == EventDayRefilled)
}

// Location returns the location as it was saved.
func (e *Event) Location() (*Location, error) {
	return dataOf[Location](e, e.Type == EventLocationSaved)
}

// ItemOverridden returns what now differs about an item at a location.
func (e *Event) ItemOverridden() (*ItemOverridden, error) {
	return dataOf[ItemOverridden](e, e.Type == EventItemOverridden)
}

func dataOf[T any](e *Event, hasOne bool) (*T, error) {
	data := new(T)
	if !hasOne {
		return nil, fmt.Errorf("event %d is of type %s, and has no %T", e.Seq, e.Type, *data)
	}
	if err := json.Unmarshal(e.Data, data); err != nil {
		return nil, fmt.Errorf("event %d: %w", e.Seq, err)
	}
	return data, nil
}

// An EventQuery says where to read the feed. Its zero value reads all there is.
type EventQuery struct {
	// After is the Seq of the last event that the reader has.
	After int64
	// History is that event's History.
	History string
	// Follow waits for new events at the end of the feed, until the context ends.
	Follow bool
	// Limit is the most to yield, if above zero.
	Limit int
}

type feedPage struct {
	Data    []*Event `json:"data"`
	History string   `json:"history"`
}

// Events yields the shop's events in order, each once, and ends after yielding an error. The feed
// may lag a second.
//
// The error is [ErrHistoryChanged] if the reader's position may have come to mean another event, as
// after a restore of the ledger.
func (s *ShopClient) Events(ctx context.Context, query EventQuery) iter.Seq2[*Event, error] {
	const pollSeconds = "25" // Under the idle limits of common proxies.
	return func(yield func(*Event, error) bool) {
		parameters, left := url.Values{}, cmp.Or(max(query.Limit, 0), math.MaxInt)
		for after, history := query.After, query.History; left > 0; {
			parameters.Set("limit", strconv.Itoa(min(left, maxPageSize)))
			parameters.Set("after", strconv.FormatInt(after, 10))
			if after > 0 && history != "" { // Who has read nothing can start on any history.
				parameters.Set("history", history)
			}
			got, err := fetch[feedPage](ctx, s.client, get(s.path("events"), parameters))
			if err != nil {
				yield(nil, err)
				return
			}
			if len(got.Data) == 0 && !query.Follow {
				return
			}
			if query.Follow { // Only now, so that the history is known before it can change.
				parameters.Set("wait", pollSeconds)
			}
			history, left = got.History, left-len(got.Data)
			for _, event := range got.Data {
				after, event.History = event.Seq, history
				if !yield(event, nil) {
					return
				}
			}
		}
	}
}

// OrderEvents yields an order's events, oldest first.
func (s *ShopClient) OrderEvents(ctx context.Context, id string) iter.Seq2[*Event, error] {
	return paged[Event](ctx, s.client, s.path("orders", id, "events"), nil, 0)
}
