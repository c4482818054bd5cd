package shop

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
)

// eventDetail is what an event holds beyond the data that the feed shows. The ledger stores it,
// so its names are fixed.
type eventDetail struct {
	Version int64   `json:"version,omitzero"`
	Was     Status  `json:"was,omitzero"`
	Taken   []Taken `json:"taken,omitzero"`
	Item    *Item   `json:"item,omitzero"`
	Created bool    `json:"created,omitzero"`
}

var justStock = Taken{Stock: true}

// Detail returns what Restore needs besides the data. It is nil for the commonest event, a new
// order whose lines took stock and no allowance.
func (e *Event) Detail() ([]byte, error) {
	if e.Item != nil {
		return json.Marshal(eventDetail{Item: e.Item, Created: e.Created})
	}
	if e.Order == nil {
		return nil, nil
	}
	unusual := slices.ContainsFunc(e.Order.Lines, func(line Line) bool { return line.Taken != justStock })
	if e.Was == "" && !unusual {
		return nil, nil
	}
	detail := eventDetail{Version: e.Order.Version, Was: e.Was}
	for _, line := range e.Order.Lines {
		detail.Taken = append(detail.Taken, line.Taken)
	}
	return json.Marshal(detail)
}

// Restore fills in an event from its type and its stored data and detail. If it has an Order
// already, the data need only say what differs from that, and may be nil.
func (e *Event) Restore(data, storedDetail []byte) error {
	detail := eventDetail{Version: 1}
	if storedDetail != nil {
		if err := json.Unmarshal(storedDetail, &detail); err != nil {
			return err
		}
	}
	e.Was, e.Item, e.Created = detail.Was, detail.Item, detail.Created
	switch e.Type {
	case OrderHeld, OrderExtended, OrderConfirmed, OrderCancelled, OrderExpired, OrderRefunded:
		return e.restoreOrder(data, detail)
	case ItemSaved:
		return nil
	case StockAdjusted:
		var stock stockData
		err := json.Unmarshal(data, &stock)
		e.Delta, e.Reason = stock.Delta, orEmpty(stock.Reason)
		return err
	case PointsAdjusted:
		var points pointsData
		err := json.Unmarshal(data, &points)
		e.Balance, e.Delta, e.Reason = &Balance{points.Customer, points.Points}, points.Amount, orEmpty(points.Reason)
		return err
	case DayClosed:
		var day dayData
		err := json.Unmarshal(data, &day)
		e.Ranking = day.Ranking
		return err
	}
	return NewerError("the event " + e.Type)
}

func (e *Event) restoreOrder(data []byte, detail eventDetail) error {
	if e.Order == nil {
		e.Order = &Order{}
	}
	if data != nil {
		if err := json.Unmarshal(data, e.Order); err != nil {
			return err
		}
	}
	e.Order.Version = detail.Version
	if detail.Taken != nil && len(detail.Taken) != len(e.Order.Lines) {
		return errors.New("an order's detail does not match its lines")
	}
	for i := range e.Order.Lines {
		e.Order.Lines[i].Taken = justStock
		if detail.Taken != nil {
			e.Order.Lines[i].Taken = detail.Taken[i]
		}
	}
	return nil
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
