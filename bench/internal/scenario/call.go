package scenario

import (
	"net/http"
	"strconv"
)

const (
	customerPrefix = "customer-"
	skuPrefix      = "item-"
)

// A Route is one kind of request.
type Route uint8

// The routes that scenarios use.
const (
	Order Route = iota
	Hold
	Confirm
	TopUp
	ListItems
	Ranking
	Batch
	Cancel
	Repeat // Of an order that is finished.
	ReadOrder
	Join // The line.
	Poll // A ticket.
)

// Method returns the route's HTTP method.
func (r Route) Method() string {
	if r.reads() {
		return http.MethodGet
	}
	return http.MethodPost
}

// Public reports whether the route needs no key, and lies outside the shop.
func (r Route) Public() bool { return r == Poll }

// Pattern returns the route's path, below the shop unless it is public.
func (r Route) Pattern() string {
	return [...]string{
		Order: "/orders", Hold: "/orders", Confirm: "/orders/{id}/confirm",
		TopUp: "/customers/{id}/points", ListItems: "/items", Ranking: "/ranking",
		Batch: "/orders/batch", Cancel: "/orders/{id}/cancel", Repeat: "/orders", ReadOrder: "/orders/{id}",
		Join: "/orders", Poll: "/v1/tickets/{ticket}",
	}[r]
}

func (r Route) reads() bool { return r == ListItems || r == Ranking || r == ReadOrder || r == Poll }

func (r Route) keyed() bool { return r == Order || r == Hold || r == TopUp || r == Repeat || r == Join }

// A Call is one request. It is a small value that writes itself into the caller's buffer,
// because the generator takes its CPU from the server that it measures.
type Call struct {
	Route Route

	cart       cart
	key        uint64 // Copies of one request share it. A batch's orders count up from it.
	customer   int
	customers  int    // How many a batch's orders go round.
	order      string // The id of the order that the call is about.
	ticket     string
	byCard     bool
	referenced bool
	onlyPair   bool // The buyer may have no other.
	coupon     bool
	split      bool // Paid partly in points.
	remembered bool // The crowd will come back to this order.
}

// A cart ends at its first line with no quantity.
type cart [5]line

type line struct {
	item     uint16
	quantity uint8
}

// AppendPath appends the path, below the shop unless the route is public.
func (c *Call) AppendPath(b []byte) []byte {
	switch c.Route {
	case Confirm:
		return append(append(append(b, "/orders/"...), c.order...), "/confirm"...)
	case Cancel:
		return append(append(append(b, "/orders/"...), c.order...), "/cancel"...)
	case ReadOrder:
		return append(append(b, "/orders/"...), c.order...)
	case Poll:
		return append(append(b, "/v1/tickets/"...), c.ticket...)
	case TopUp:
		return append(appendInt(b, "/customers/"+customerPrefix, c.customer), "/points"...)
	default:
		return append(b, c.Route.Pattern()...)
	}
}

// AppendHeaders appends the header lines that differ from call to call.
func (c *Call) AppendHeaders(b []byte) []byte {
	if !c.Route.keyed() {
		return b
	}
	return append(c.appendKey(append(b, "Idempotency-Key: "...)), "\r\n"...)
}

func (c *Call) appendKey(b []byte) []byte { return strconv.AppendUint(append(b, "key-"...), c.key, 10) }

// AppendBody appends the JSON body, if the call has one.
func (c *Call) AppendBody(b []byte) []byte {
	switch c.Route {
	case TopUp:
		return append(appendInt(b, `{"amount":`, topUp), '}')
	case Order, Repeat:
		return append(c.appendOrder(b), '}')
	case Hold:
		if b = c.appendOrder(b); c.referenced {
			b = append(c.appendKey(append(b, `,"reference":"cart-`...)), '"')
		}
		return append(b, `,"hold_seconds":86400}`...) // No hold may expire before the count.
	case Join:
		return append(c.appendOrder(b), `,"hold_seconds":86400,"wait_seconds":86400}`...)
	case Batch:
		return c.appendBatch(b)
	case Cancel:
		return append(b, `{"if_status":"held"}`...)
	case Confirm:
		if c.byCard {
			return append(c.appendKey(append(b, `{"payment_reference":"`...)), `"}`...)
		}
	}
	return b
}

func (c *Call) appendOrder(b []byte) []byte {
	b = appendInt(b, `{"customer":"`+customerPrefix, c.customer)
	if c.coupon {
		b = append(b, `","coupon":"`+CouponCode...)
	}
	switch {
	case c.split:
		b = append(appendInt(b, `","payment":"external","points":`, pointsInSplit), `,"lines":[`...)
	case c.byCard:
		b = append(b, `","payment":"external","lines":[`...)
	default:
		b = append(b, `","payment":"points","lines":[`...)
	}
	for i, line := range c.cart {
		if line.quantity == 0 {
			break
		}
		if i > 0 {
			b = append(b, ',')
		}
		b = appendInt(b, `{"sku":"`+skuPrefix, int(line.item))
		b = append(appendInt(b, `","quantity":`, int(line.quantity)), '}')
	}
	return append(b, ']')
}

func appendInt(b []byte, prefix string, n int) []byte {
	return strconv.AppendInt(append(b, prefix...), int64(n), 10)
}
