package client

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// An EventType says what happened. A newer server may have more than are listed here.
type EventType string

// The types of events.
const (
	EventOrderHeld      EventType = "order.held"
	EventOrderExtended  EventType = "order.extended"
	EventOrderConfirmed EventType = "order.confirmed"
	EventOrderCancelled EventType = "order.cancelled"
	EventOrderExpired   EventType = "order.expired"
	EventOrderRefunded  EventType = "order.refunded"
	EventItemSaved      EventType = "item.saved"
	EventStockAdjusted  EventType = "stock.adjusted"
	EventPointsAdjusted EventType = "points.adjusted"
	EventDayClosed      EventType = "day.closed"
)

// An Event is a committed change to a shop. The body of a webhook, or of a message in Kafka, decodes
// into one too. Its methods read Data, and fail for an event of another type.
type Event struct {
	Seq  int64           `json:"seq"` // From 1, without gaps.
	Type EventType       `json:"type"`
	At   time.Time       `json:"at"`
	Data json.RawMessage `json:"data"`
}

// StockAdjusted is the data of [EventStockAdjusted].
type StockAdjusted struct {
	SKU       string `json:"sku"`
	Delta     int64  `json:"delta"`
	Available int64  `json:"available"`
	Reason    string `json:"reason,omitzero"`
}

// PointsAdjusted is the data of [EventPointsAdjusted].
type PointsAdjusted struct {
	Customer string `json:"customer"`
	Amount   int64  `json:"amount"`
	Points   int64  `json:"points"`
	Reason   string `json:"reason,omitzero"`
}

// DayClosed is the data of [EventDayClosed].
type DayClosed struct {
	Date    Date   `json:"date"`
	Ranking []Rank `json:"ranking"`
}

// Order returns the order as it was after any event whose type starts with "order.".
func (e *Event) Order() (*Order, error) {
	return dataOf[Order](e, strings.HasPrefix(string(e.Type), "order."))
}

// Item returns the item as it was saved.
func (e *Event) Item() (*Item, error) { return dataOf[Item](e, e.Type == EventItemSaved) }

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
	// Follow waits for new events at the end of the feed, until the context ends.
	Follow bool
}

// Events yields the shop's events in order, each once, and ends after yielding an error. The feed
// may lag a second.
func (s *ShopClient) Events(ctx context.Context, query EventQuery) iter.Seq2[*Event, error] {
	const pollSeconds = "25" // Under the idle limits of common proxies.
	return func(yield func(*Event, error) bool) {
		parameters := url.Values{"limit": {strconv.Itoa(maxPageSize)}}
		if query.Follow {
			parameters.Set("wait", pollSeconds)
		}
		for after := query.After; ; {
			parameters.Set("after", strconv.FormatInt(after, 10))
			got, err := fetch[page[*Event]](ctx, s.client, get(s.path("events"), parameters))
			if err != nil {
				yield(nil, err)
				return
			}
			if len(got.Data) == 0 && !query.Follow {
				return
			}
			for _, event := range got.Data {
				if after = event.Seq; !yield(event, nil) {
					return
				}
			}
		}
	}
}
