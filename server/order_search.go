package server

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fasthttp"

	"till/ledger"
	"till/shop"
)

func (*Server) getOrder(c *call) error {
	target := c.order()
	if !c.ok() {
		return c.invalid
	}
	order, err := c.shop.Order(c.ctx, target.ID)
	if err != nil {
		return err
	}
	c.markStale(order.Stale)
	return c.replyOrder(fasthttp.StatusOK, order.Value)
}

func (*Server) listOrders(c *call) error {
	search := ledger.OrderSearch{
		Customer:  c.queryOpaque("customer"),
		Reference: c.queryOpaque("reference"),
		Status:    oneOf(c, "status", (*shop.Status)(c.query("status")), statuses...),
		Before:    c.numberCursor(),
		Limit:     c.limit(defaultLimit),
	}
	if key := c.queryOpaque("idempotency_key"); key != "" {
		search.Key = shop.DigestOf(key)
	}
	if search.From, search.To = c.days(); !c.ok() {
		return c.invalid
	}
	found, err := c.shop.Orders(c.ctx, search)
	if err != nil {
		return err
	}
	c.markStale(found.Stale)
	c.http.SetContentType(contentTypeJSON)
	response := &c.http.Response
	response.SwapBody(appendOrderPage(response.SwapBody(nil)[:0], found.Value.Orders, found.Value.Next))
	return nil
}

// appendOrderPage grows b once. An encoder would parse every order again, and leave several times
// the page as garbage.
func appendOrderPage(b []byte, orders []jsontext.Value, next int64) []byte {
	size := envelopeBytes
	for _, order := range orders {
		size += len(order) + len(",")
	}
	b = append(slices.Grow(b, size), `{"data":[`...)
	for i, order := range orders {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(b, order...)
	}
	if b = append(b, `],"next":`...); next == 0 {
		return append(b, "null}"...)
	}
	return append(strconv.AppendQuote(b, *nextCursor(strconv.FormatInt(next, 10))), '}')
}
