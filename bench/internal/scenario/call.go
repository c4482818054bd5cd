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
)

// Method returns the route's HTTP method.
func (r Route) Method() string {
	if r.reads() {
		return http.MethodGet
	}
	return http.MethodPost
}

// Pattern returns the route's path below the shop.
func (r Route) Pattern() string {
	return [...]string{
		Order: "/orders", Hold: "/orders", Confirm: "/orders/{id}/confirm",
		TopUp: "/customers/{id}/points", ListItems: "/items", Ranking: "/ranking",
	}[r]
}

func (r Route) reads() bool { return r == ListItems || r == Ranking }

// A Call is one request. It is a small value that writes itself into the caller's buffer,
// because the generator takes its CPU from the server that it measures.
type Call struct {
	Route Route

	cart     cart
	key      uint64 // Copies of one request share it.
	customer int
	order    string // The hold to confirm.
}

// A cart ends at its first line with no quantity.
type cart [3]line

type line struct{ item, quantity uint8 }

// AppendPath appends the path below the shop.
func (c *Call) AppendPath(b []byte) []byte {
	switch c.Route {
	case Confirm:
		return append(append(append(b, "/orders/"...), c.order...), "/confirm"...)
	case TopUp:
		return append(appendInt(b, "/customers/"+customerPrefix, c.customer), "/points"...)
	default:
		return append(b, c.Route.Pattern()...)
	}
}

// AppendHeaders appends the header lines that differ from call to call.
func (c *Call) AppendHeaders(b []byte) []byte {
	if c.Route.reads() || c.Route == Confirm {
		return b
	}
	return append(strconv.AppendUint(append(b, "Idempotency-Key: key-"...), c.key, 10), "\r\n"...)
}

// AppendBody appends the JSON body, if the call has one.
func (c *Call) AppendBody(b []byte) []byte {
	switch c.Route {
	case TopUp:
		return append(appendInt(b, `{"amount":`, topUp), '}')
	case Order:
		return append(c.appendOrder(b), '}')
	case Hold:
		return append(c.appendOrder(b), `,"hold_seconds":86400}`...) // No hold may expire before the count.
	default:
		return b
	}
}

func (c *Call) appendOrder(b []byte) []byte {
	b = appendInt(b, `{"customer":"`+customerPrefix, c.customer)
	b = append(b, `","payment":"points","lines":[`...)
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
