package event

import (
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"till/shop"
)

// detail is what an event holds beyond the data that the feed shows. The ledger stores it, so its
// names are fixed.
type detail struct {
	shop.Private
	Was    shop.Status  `json:"was,omitzero"`
	Taken  []shop.Taken `json:"taken,omitzero"`
	Place  int64        `json:"place,omitzero"`
	Claims []shop.Claim `json:"claims,omitzero"`

	Item     *shop.Item   `json:"item,omitzero"`
	Created  bool         `json:"created,omitzero"`
	HadParts []string     `json:"had_parts,omitzero"`
	Draws    []*shop.Draw `json:"draws,omitzero"`
}

func tookMoreThanStock(line shop.Line) bool {
	return !line.Stock || line.Group != "" || line.Life != 0 || line.Parts != nil
}

// Detail returns what Restore needs besides the data. It is nil for the commonest event, a new
// order whose lines took stock and no allowance.
func (e *Event) Detail() ([]byte, error) {
	if e.Type == ItemSaved || e.Type == StockAdjusted || e.Type == CouponSaved {
		return json.Marshal(detail{Item: e.Item, Created: e.Created, HadParts: e.HadParts, Draws: e.Draws})
	} else if e.HadParts != nil || e.Draws != nil {
		return json.Marshal(detail{HadParts: e.HadParts, Draws: e.Draws})
	}
	order := e.Order
	if order == nil {
		return nil, nil
	}
	tookMore := slices.ContainsFunc(order.Lines, tookMoreThanStock)
	if !tookMore && order.Claims == nil && order.Private == (shop.Private{Version: 1}) {
		return nil, nil
	}
	d := detail{Private: order.Private, Was: e.Was, Place: e.Place, Claims: order.Claims}
	if d.Version == 1 {
		d.Version = 0
	}
	if tookMore {
		for _, line := range order.Lines {
			d.Taken = append(d.Taken, line.Taken)
		}
	}
	return json.Marshal(&d)
}

// Restore fills in an event from its type and its stored data and detail. One of an order must have
// its Order already: the data says only what differs from that, and may be nil.
func (e *Event) Restore(data, storedDetail []byte) error {
	d := detail{Private: shop.Private{Version: 1}}
	if storedDetail != nil {
		if err := json.Unmarshal(storedDetail, &d); err != nil {
			return err
		}
	}
	e.Was, e.Item, e.Created, e.Place, e.HadParts, e.Draws = d.Was, d.Item, d.Created, d.Place, d.HadParts, d.Draws
	if e.Order != nil && e.Type.IsKnown() {
		return restoreOrder(e.Order, data, &d)
	}
	switch e.Type {
	case ItemSaved:
		return nil
	case ItemDeleted:
		var deleted deletedData
		err := json.Unmarshal(data, &deleted)
		e.Item, e.Delta = &shop.Item{SKU: deleted.SKU}, deleted.Delta
		return err
	case StockAdjusted:
		var stock stockData
		err := json.Unmarshal(data, &stock)
		e.Delta, e.Reason = stock.Delta, orEmpty(stock.Reason)
		return err
	case PointsAdjusted:
		var points pointsData
		err := json.Unmarshal(data, &points)
		e.Balance = &shop.Balance{Customer: points.Customer, Points: points.Points, Owed: points.Owed, Erased: d.Erased}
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
	default:
		return shop.NewerError("the event " + e.Type)
	}
}

func restoreOrder(order *shop.Order, data []byte, d *detail) error {
	if data != nil {
		if err := json.Unmarshal(data, order); err != nil {
			return err
		}
	}
	if d.Taken != nil && len(d.Taken) != len(order.Lines) {
		return errors.New("an order's detail does not match its lines")
	}
	order.Private, order.Claims = d.Private, d.Claims
	for i := range order.Lines {
		order.Lines[i].Taken = shop.Taken{Stock: true}
		if d.Taken != nil {
			order.Lines[i].Taken = d.Taken[i]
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
