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
	orderDetail

	Item     *shop.Item   `json:"item,omitzero"`
	Created  bool         `json:"created,omitzero"`
	HadParts []string     `json:"had_parts,omitzero"`
	Draws    []*shop.Draw `json:"draws,omitzero"`

	Stocks    bool         `json:"stocks,omitzero"`
	Refill    *shop.Refill `json:"refill,omitzero"`
	Locations []string     `json:"locations,omitzero"`
	Deltas    []int64      `json:"deltas,omitzero"`
}

type orderDetail struct {
	shop.Private
	Was   shop.Status  `json:"was,omitzero"`
	Taken []shop.Taken `json:"taken,omitzero"`
	// Limited stands for Taken if each line took just stock, and the allowance of its own SKU.
	Limited bool         `json:"limited,omitzero"`
	Place   int64        `json:"place,omitzero"`
	Claims  []shop.Claim `json:"claims,omitzero"`
}

func tookMoreThanStock(line shop.Line) bool { return !tookStockAnd("", &line) }

func isNotJustLimited(line shop.Line) bool { return !tookStockAnd(line.SKU, &line) }

func tookStockAnd(group string, line *shop.Line) bool {
	return line.Stock && line.Group == group && line.Life == 0 && line.Parts == nil && !line.Shared && !line.Pooled
}

// Detail returns what Restore needs besides the data. It is nil for the commonest event, a new
// order whose lines took stock and no allowance.
func (e *Event) Detail() ([]byte, error) {
	order := e.Order
	if order == nil {
		return e.detailOfNoOrder()
	}
	tookMore := slices.ContainsFunc(order.Lines, tookMoreThanStock)
	if !tookMore && order.Claims == nil && order.Private == (shop.Private{Version: 1}) {
		return nil, nil
	}
	d := orderDetail{Private: order.Private, Was: e.Was, Place: e.Place, Claims: order.Claims}
	if d.Version == 1 {
		d.Version = 0
	}
	if d.Limited = !slices.ContainsFunc(order.Lines, isNotJustLimited); tookMore && !d.Limited {
		d.Taken = make([]shop.Taken, len(order.Lines))
		for i := range order.Lines {
			d.Taken[i] = order.Lines[i].Taken
		}
	}
	return json.Marshal(&d)
}

func (e *Event) detailOfNoOrder() ([]byte, error) {
	d := detail{
		Created: e.Created, HadParts: e.HadParts, Draws: e.Draws, Stocks: e.Stocks, Refill: e.Refill, Locations: e.Locations, Deltas: e.Deltas,
	}
	if e.Type != ItemDeleted && !e.IsLocalRefill() {
		d.Item = e.Item
	}
	text, err := json.Marshal(&d)
	if string(text) == "{}" && e.Type != CouponSaved {
		return nil, err
	}
	return text, err
}

// IsLocalRefill reports whether the event is one of which a night has up to a million, and which answers no request.
func (e *Event) IsLocalRefill() bool {
	return e.Type == StockAdjusted && e.Item.Location != "" && e.Item.Definition.Name == ""
}

// Restore fills in an event from its type and its stored data and detail. One of an order must have
// its Order already: the data says only what differs from that, and may be nil.
func (e *Event) Restore(data, storedDetail []byte) error {
	d := detail{orderDetail: orderDetail{Private: shop.Private{Version: 1}}}
	if storedDetail != nil {
		if err := json.Unmarshal(storedDetail, &d); err != nil {
			return err
		}
	}
	e.Was, e.Item, e.Created, e.Place, e.HadParts, e.Draws = d.Was, d.Item, d.Created, d.Place, d.HadParts, d.Draws
	e.Stocks, e.Refill, e.Locations, e.Deltas = d.Stocks, d.Refill, d.Locations, d.Deltas
	if e.Order != nil && e.Type.IsKnown() {
		return restoreOrder(e.Order, data, &d)
	}
	switch e.Type {
	case ItemSaved, ItemOverridden, DayRefilled:
		return nil
	case LocationSaved:
		return json.Unmarshal(data, &e.Location)
	case ItemDeleted:
		var deleted deletedData
		err := json.Unmarshal(data, &deleted)
		e.Item, e.Delta = &shop.Item{SKU: deleted.SKU}, deleted.Delta
		return err
	case StockAdjusted:
		var stock stockData
		err := json.Unmarshal(data, &stock)
		if e.Delta, e.Reason = stock.Delta, orEmpty(stock.Reason); e.Item == nil {
			e.Item = Refilled(stock.SKU, orEmpty(stock.Location), stock.Available)
		}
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

// Refilled returns all that the refill of a location's stock shows of its item.
func Refilled(sku, location string, available int64) *shop.Item {
	return &shop.Item{SKU: sku, Location: location, Definition: shop.Definition{ByLocation: true}, Stock: shop.Stock{Available: available}}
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
		if d.Limited {
			order.Lines[i].Group = order.Lines[i].SKU
		} else if d.Taken != nil {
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
