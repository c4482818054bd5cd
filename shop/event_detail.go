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

	EarnRate int64 `json:"earn_rate,omitzero"`
	Wait     *Wait `json:"wait,omitzero"`
	Place    int64 `json:"place,omitzero"`
	Erased   bool  `json:"erased,omitzero"`

	PaymentMark string `json:"payment_mark,omitzero"`
	HoldSeconds int64  `json:"hold_seconds,omitzero"`
}

var justStock = Taken{Stock: true}

// Detail returns what Restore needs besides the data. It is nil for the commonest event, a new
// order whose lines took stock and no allowance.
func (e *Event) Detail() ([]byte, error) {
	if e.Type == ItemSaved || e.Type == StockAdjusted || e.Type == CouponSaved {
		return json.Marshal(eventDetail{Item: e.Item, Created: e.Created})
	}
	order := e.Order
	if order == nil {
		return nil, nil
	}
	tookMore := slices.ContainsFunc(order.Lines, func(line Line) bool { return line.Taken != justStock })
	if e.Was == "" && !tookMore && order.EarnRate == 0 && order.Wait == nil {
		return nil, nil
	}
	detail := eventDetail{Was: e.Was, EarnRate: order.EarnRate, Wait: order.Wait, Place: e.Place, Erased: order.Erased}
	detail.PaymentMark, detail.HoldSeconds = order.PaymentMark, order.HoldSeconds
	if order.Version > 1 {
		detail.Version = order.Version
	}
	if tookMore {
		for _, line := range order.Lines {
			detail.Taken = append(detail.Taken, line.Taken)
		}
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
	e.Was, e.Item, e.Created, e.Place = detail.Was, detail.Item, detail.Created, detail.Place
	switch e.Type {
	case OrderWaiting, OrderLeft, OrderHeld, OrderExtended, OrderConfirmed, OrderReferenced, OrderCancelled, OrderExpired, OrderRefunded, OrderClosed:
		return e.restoreOrder(data, detail)
	case ItemSaved:
		return nil
	case ItemDeleted:
		var deleted deletedData
		err := json.Unmarshal(data, &deleted)
		e.Item, e.Delta = &Item{SKU: deleted.SKU}, deleted.Delta
		return err
	case StockAdjusted:
		var stock stockData
		err := json.Unmarshal(data, &stock)
		e.Delta, e.Reason = stock.Delta, orEmpty(stock.Reason)
		return err
	case PointsAdjusted:
		var points pointsData
		err := json.Unmarshal(data, &points)
		e.Balance = &Balance{points.Customer, points.Points, points.Owed, detail.Erased}
		e.Delta, e.Reason = points.Amount, orEmpty(points.Reason)
		return err
	case CouponSaved:
		return json.Unmarshal(data, &e.Coupon)
	case CustomerErased:
		return json.Unmarshal(data, &e.Erasure)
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
	e.Order.Version, e.Order.EarnRate, e.Order.Wait, e.Order.Erased = detail.Version, detail.EarnRate, detail.Wait, detail.Erased
	e.Order.PaymentMark, e.Order.HoldSeconds = detail.PaymentMark, detail.HoldSeconds
	e.Order.FillDefaults()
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
