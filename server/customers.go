package server

import (
	"context"
	"fmt"

	"github.com/valyala/fasthttp"

	"till/internal/engine"
	"till/ledger/query"
	"till/shop"
	"till/shop/event"
	"till/shop/plan"
)

func (c *call) customer() string { return c.opaque("customer", c.path("customer")) }

func (*Server) adjustPoints(c *call) error {
	var body struct {
		Amount *int64 `json:"amount"`
		Expect *int64 `json:"expect"`
		Reason string `json:"reason"`
	}
	customer := c.customer()
	c.decode(&body)
	result, err := c.do(c.keyed(&plan.AdjustPoints{
		Customer: customer,
		Amount:   c.number("amount", body.Amount, -shop.MaxAmount, shop.MaxAmount),
		Expect:   c.optionalNumber("expect", body.Expect, 0, maxSeq),
		Reason:   c.reason(body.Reason),
	}))
	if err != nil {
		return err
	}
	return c.reply(fasthttp.StatusOK, result.Event.Balance)
}

func (*Server) getCustomer(c *call) error {
	customer := c.customer()
	if !c.ok() {
		return c.invalid
	}
	points, err := c.shop.Points(c.ctx, customer)
	if err != nil {
		return err
	}
	return c.replyRead(points.Stale, shop.NewBalance(customer, points.Value))
}

func (s *Server) getStatement(c *call) error {
	var from query.StatementCursor
	customer, limit := c.customer(), c.limit(defaultLimit)
	if place := c.cursor(); place != "" {
		_, err := fmt.Sscan(place, &from.Seq, &from.Balance, &from.Shown)
		c.require(err == nil && from.Seq > 0 && from.Shown >= 0 && max(from.Balance, -from.Balance) <= maxSeq, "cursor", badCursor)
	}
	if !c.ok() {
		return c.invalid
	}
	found, err := engine.FromLedger(c.ctx, c.shop, func(ctx context.Context, number int32) (list[event.Movement], error) {
		rows, next, err := s.Ledger.Statement(ctx, number, customer, from, limit)
		page := list[event.Movement]{Data: rows}
		if next != nil {
			page.Next = nextCursor(fmt.Sprint(next.Seq, next.Balance, next.Shown))
		}
		return page, err
	})
	if err != nil {
		return err
	}
	return c.replyRead(found.Stale, found.Value)
}

func (s *Server) eraseCustomer(c *call) error {
	erase := &plan.EraseCustomer{Customer: c.customer(), Forfeit: oneOf(c, "forfeit", c.query("forfeit"), "true", "false") == "true"}
	if c.query("expect") != nil {
		erase.Expect = new(c.queryNumber(0, "expect", 0, maxSeq))
	}
	request := c.maybeKeyed(erase)
	if !c.ok() {
		return c.invalid
	}
	alias, replayed, err := c.shop.Erase(c.ctx, erase, request.Key, c.actor())
	if err != nil {
		return err
	}
	if replayed {
		c.http.Response.Header.Set("Idempotent-Replayed", "true")
	}
	var body struct {
		Alias *string `json:"alias"`
	}
	if alias != "" {
		body.Alias = &alias
		s.Log.Info("customer erased", "shop", c.shopID(), "alias", alias, "request_id", c.requestID())
	}
	return c.reply(fasthttp.StatusOK, body)
}
