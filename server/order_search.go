package server

import (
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
	page := list[jsontext.Value]{Data: found.Value.Orders}
	if found.Value.Next > 0 {
		page.Next = nextCursor(strconv.FormatInt(found.Value.Next, 10))
	}
	return c.replyRead(found.Stale, page)
}
