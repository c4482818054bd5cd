package upgrade

import (
	"github.com/google/uuid"

	"till/shop"
)

// These are the values of format 2 that today's types no longer read. All are maps, by these names.

type label struct {
	Format int `json:"format"`
	shop.Position
	Previous string `json:"previous"`
}

type minutes struct {
	At       shop.Instant `json:"at"`
	Day      shop.Day     `json:"day"`
	Period   int64        `json:"period"`
	EarnRate int64        `json:"earn_rate"`
	Verdicts []verdict    `json:"verdicts"` // Each distinct one.
	Sequence []int        `json:"sequence"` // Places in Verdicts, from 1.
	// Orders and Waits are those that the verdicts are about, as the step found them.
	Orders []string `json:"orders"`
	Waits  []string `json:"waits"`
	// Lots and Places have a value for each order that joined a waitlist.
	Lots   []int64 `json:"lots"`
	Places []int64 `json:"places"`
}

type verdict struct {
	Event     string            `json:"event"`
	Unasked   bool              `json:"unasked"`
	Order     uuid.UUID         `json:"order"`
	Lines     lines             `json:"lines"`
	ExpiresAt shop.Instant      `json:"expires_at"`
	Item      *item             `json:"item"`
	Created   bool              `json:"created"`
	Delta     int64             `json:"delta"`
	Points    int64             `json:"points"`
	Ranking   []shop.BestSeller `json:"ranking"`
	EarnRate  int64             `json:"earn_rate"`
	Earned    int64             `json:"earned"`
	Uses      int64             `json:"uses"`
	Gone      []string          `json:"gone"`
	FirstSeq  int64             `json:"first_seq"`
}

// columns are a step's requests. Each string has packed values, one after another.
type columns struct {
	Commands          string         `json:"commands"` // Each distinct one.
	Picks             string         `json:"picks"`    // Places in Commands, from 1.
	Digests           string         `json:"digests"`
	Fingerprints      string         `json:"fingerprints"`
	IDs               string         `json:"ids"`
	Customers         string         `json:"customers"`
	References        string         `json:"references"`
	PaymentReferences map[int]string `json:"payment_references"`
}

// fields has those of every command that its events show.
type fields struct {
	Order            uuid.UUID       `json:"order"`
	Lines            []shop.Quantity `json:"lines"`
	Returned         []shop.Quantity `json:"returned"`
	Payment          shop.Payment    `json:"payment"`
	HoldSeconds      int64           `json:"hold_seconds"`
	WaitSeconds      int64           `json:"wait_seconds"`
	Coupon           couponField     `json:"coupon"`
	Points           int64           `json:"points"`
	PaymentReference string          `json:"payment_reference"`
	Total            int64           `json:"total"`
	Restock          bool            `json:"restock"`
	Reason           string          `json:"reason"`
	Buyer            buyer           `json:"buyer"`
	Terms            *fields         `json:"terms"`
	SKU              string          `json:"sku"`
	Code             string          `json:"code"`
	Customer         string          `json:"customer"`
	Alias            string          `json:"alias"`
	Amount           int64           `json:"amount"`
}

type buyer struct {
	ID               uuid.UUID `json:"id"`
	Customer         string    `json:"customer"`
	Reference        string    `json:"reference"`
	PaymentReference string    `json:"payment_reference"`
}

// A couponField is a code in an order, and the terms in a save.
type couponField struct {
	code  string
	terms shop.Coupon
}

// UnmarshalMsgpack is part of msgpack.Unmarshaler.
func (c *couponField) UnmarshalMsgpack(packed []byte) error {
	r := &reader{b: packed}
	if c.code = r.text(); r.err != nil {
		r = &reader{b: packed}
		r.value(&c.terms)
	}
	return r.err
}

type lines []struct {
	SKU       string `json:"sku"`
	Quantity  int64  `json:"quantity"`
	UnitPrice int64  `json:"unit_price"`
	Refunded  int64  `json:"refunded"`
	Discount  int64  `json:"discount"`
	Stock     bool   `json:"stock"`
	Group     string `json:"group"`
	Life      int64  `json:"life"`
	Gone      bool   `json:"gone"`
}

func (stored lines) today() (lines []shop.Line) {
	for _, l := range stored {
		lines = append(lines, shop.Line{
			SKU: l.SKU, Quantity: l.Quantity, UnitPrice: l.UnitPrice, Refunded: l.Refunded, Discount: l.Discount,
			Taken: shop.Taken{Stock: l.Stock, Group: l.Group, Life: l.Life, Gone: l.Gone},
		})
	}
	return lines
}

type item struct {
	SKU        string          `json:"sku"`
	Definition shop.Definition `json:"definition"`
	Stock      struct {
		shop.Stock
		ByQuantity []int64 `json:"waiting"`
	} `json:"stock"`
}

func (stored *item) today() *shop.Item {
	item := &shop.Item{SKU: stored.SKU, Definition: stored.Definition, Stock: stored.Stock.Stock}
	for _, orders := range stored.Stock.ByQuantity {
		item.Stock.Waiting += orders
	}
	return item
}

// These have today's fields, without the codec that goes by position.
type (
	orderByName shop.Order
	waitByName  shop.Wait
)

func readOrder(r *reader) *shop.Order {
	var stored struct {
		Lines    lines       `json:"lines"`
		Version  int64       `json:"version"`
		EarnRate int64       `json:"earn_rate"`
		Wait     *waitByName `json:"wait"`
		Erased   bool        `json:"erased"`

		orderByName `msgpack:",inline"`
	}
	r.value(&stored)
	order := shop.Order(stored.orderByName)
	order.Lines = stored.Lines.today()
	order.Private = shop.Private{Version: stored.Version, EarnRate: stored.EarnRate, Wait: (*shop.Wait)(stored.Wait), Erased: stored.Erased}
	return &order
}

// readWait reads a waiting order, which goes by position but for what few have.
func readWait(r *reader) *shop.Order {
	order := &shop.Order{ID: r.id(), Customer: r.text(), Status: shop.Waiting, Payment: shop.External}
	line := shop.Line{SKU: r.text(), Quantity: r.number(), UnitPrice: r.number(), Taken: shop.Taken{Group: r.text()}}
	inPoints := r.flag()
	order.CreatedAt = r.instant()
	order.ExpiresAt, order.BusinessDate = order.CreatedAt+r.instant(), shop.Day(r.number())
	order.Version, order.Wait = 1, &shop.Wait{HoldSeconds: r.number(), Rank: r.number()}

	var rest struct {
		Reference string `json:"reference"`
		Coupon    string `json:"coupon"`
		Discount  int64  `json:"discount"`
		Life      int64  `json:"life"`
		Points    int64  `json:"points"`
		EarnRate  int64  `json:"earn_rate"`
	}
	if len(r.b) > 0 {
		r.value(&rest)
	}
	line.Discount, line.Taken.Life = rest.Discount, rest.Life
	order.Lines, order.Total = []shop.Line{line}, line.Quantity*line.UnitPrice-line.Discount
	order.Reference, order.Coupon, order.Points, order.EarnRate = rest.Reference, rest.Coupon, rest.Points, rest.EarnRate
	if inPoints {
		order.Payment, order.Points = shop.Points, order.Total
	}
	return order
}
