package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"till/internal/engine"
	"till/ledger/query"
	"till/shop"
)

const (
	defaultRankingLimit = 10
	lastDay             = shop.Day(2_932_896) // 9999-12-31
)

func (*Server) getRanking(c *call) (err error) {
	period, limit := oneOf(c, "period", c.query("period"), "rolling", "today", "yesterday"), c.limit(defaultRankingLimit)
	from, to := c.days()
	c.require(from != nil || to == nil, "from", "is required with to")
	c.require(to != nil || from == nil, "to", "is required with from")
	if c.require(period == "" || from == nil, "period", "cannot be combined with from and to"); !c.ok() {
		return c.invalid
	}
	var ranking engine.Read[engine.Ranking]
	switch {
	case from != nil:
		ranking, err = c.shop.Ranking(c.ctx, func(shop.Day) (shop.Day, shop.Day) { return *from, *to }, limit)
	case period == "yesterday":
		ranking, err = c.shop.Ranking(c.ctx, func(today shop.Day) (shop.Day, shop.Day) { return today - 1, today - 1 }, limit)
	default:
		ranking, err = c.shop.LiveRanking(c.ctx, period != "today", limit)
	}
	if err != nil {
		return err
	}
	return c.replyRead(ranking.Stale, ranking.Value)
}

func (s *Server) listSales(c *call) error {
	from, to := c.days()
	afterDay, afterPayment, limit := *cmp.Or(from, new(shop.Day)), shop.Payment(""), c.limit(defaultLimit)
	if place := c.cursor(); place != "" {
		date, payment, _ := strings.Cut(place, " ")
		afterPayment = shop.Payment(payment)
		c.require(afterDay.UnmarshalText([]byte(date)) == nil && slices.Contains(payments, afterPayment), "cursor", badCursor)
	}
	if !c.ok() {
		return c.invalid
	}
	sales, err := engine.FromLedger(c.ctx, c.shop, func(ctx context.Context, number int32) ([]query.DaySales, error) {
		return s.Ledger.Sales(ctx, number, afterDay, afterPayment, *cmp.Or(to, new(lastDay)), limit+1)
	})
	if err != nil {
		return err
	}
	return c.replyRead(sales.Stale, pageOf(sales.Value, limit, func(s query.DaySales) string {
		return s.Date.String() + " " + string(s.Payment)
	}))
}

func (s *Server) listRefunds(c *call) error {
	from, to := c.days()
	beforeDay, beforeSeq, limit := *cmp.Or(to, new(lastDay))+1, int64(0), c.limit(defaultLimit)
	if place := c.cursor(); place != "" {
		date, seq, _ := strings.Cut(place, " ")
		var err error
		beforeSeq, err = strconv.ParseInt(seq, 10, 64)
		c.require(err == nil && beforeDay.UnmarshalText([]byte(date)) == nil, "cursor", badCursor)
	}
	if !c.ok() {
		return c.invalid
	}
	refunds, err := engine.FromLedger(c.ctx, c.shop, func(ctx context.Context, number int32) ([]query.Refund, error) {
		return s.Ledger.Refunds(ctx, number, beforeDay, beforeSeq, *cmp.Or(from, new(shop.Day)), limit+1)
	})
	if err != nil {
		return err
	}
	return c.replyRead(refunds.Stale, pageOf(refunds.Value, limit, func(r query.Refund) string { return fmt.Sprint(r.Date, " ", r.Seq) }))
}
