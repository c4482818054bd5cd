package server

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/valyala/fasthttp"

	"till/internal/engine"
	"till/ledger/query"
	"till/shop"
)

const defaultRankingLimit = 10

func (*Server) getRanking(c *call) (err error) {
	period, limit := oneOf(c, "period", c.query("period"), "rolling", "today", "yesterday"), c.limit(defaultRankingLimit)
	page := shop.RankingPage{
		Location: c.queryLocation(), ByProduct: oneOf(c, "by", c.query("by"), "sku", "product") == "product", Skip: int(c.numberCursor()), Limit: limit + 1,
	}
	from, to := c.days()
	c.require(from != nil || to == nil, "from", "is required with to")
	c.require(to != nil || from == nil, "to", "is required with from")
	if c.require(period == "" || from == nil, "period", "cannot be combined with from and to"); !c.ok() {
		return c.invalid
	}
	days := func(today shop.Day) (shop.Day, shop.Day) {
		switch {
		case from != nil:
			return *from, *to
		case period == "yesterday":
			return today - 1, today - 1
		case period == "today":
			return today, today
		default:
			return c.shop.Row().Settings.WindowStart(today), today
		}
	}
	var ranking engine.Read[engine.Ranking]
	if from == nil && period != "yesterday" && page == (shop.RankingPage{Limit: page.Limit}) {
		ranking, err = c.shop.LiveRanking(c.ctx, period != "today", page.Limit)
	} else {
		ranking, err = c.shop.Ranking(c.ctx, days, page)
	}
	if err != nil {
		return err
	}
	rows := pageOf(ranking.Value.Data, limit, func(row shop.BestSeller) string { return strconv.Itoa(row.Rank) })
	ranking.Value.Data = rows.Data
	return c.replyRead(ranking.Stale, struct {
		engine.Ranking
		Next *string `json:"next"`
	}{ranking.Value, rows.Next})
}

func (s *Server) listSales(c *call) error {
	from, to := c.days()
	limit, grouping := c.limit(defaultLimit), oneOf(c, "group_by", c.query("group_by"), "location", "sku")
	page := query.SalesPage{
		After: query.SalesPlace{Date: *cmp.Or(from, new(shop.Day))}, To: *cmp.Or(to, new(shop.LastDay)), Location: c.queryLocation(), Limit: limit + 1,
	}
	if place := c.cursor(); place != "" {
		date, key, _ := strings.Cut(place, " ")
		page.After.Key = key
		isKey := grouping != "" && key != "" || slices.Contains(payments, shop.Payment(key))
		c.require(page.After.Date.UnmarshalText([]byte(date)) == nil && isKey, "cursor", badCursor)
	}
	cursorAt := func(place query.SalesPlace) string { return place.Date.String() + " " + place.Key }
	sales, err := fromLedgerAt(s, c, page.Location, func(ctx context.Context, number int32) (any, error) {
		if grouping == "sku" {
			rows, err := s.Ledger.SalesBySKU(ctx, number, page)
			return pageOf(rows, limit, func(row query.ItemSales) string { return cursorAt(row.SalesPlace) }), err
		}
		rows, err := s.Ledger.Sales(ctx, number, page, grouping == "location")
		return pageOf(rows, limit, func(row query.DaySales) string { return cursorAt(row.SalesPlace) }), err
	})
	if err != nil {
		return err
	}
	return c.reply(fasthttp.StatusOK, sales)
}

func (s *Server) listRefunds(c *call) error {
	from, to := c.days()
	limit, sku := c.limit(defaultLimit), c.queryOpaque("sku")
	search := query.RefundSearch{BeforeDay: *cmp.Or(to, new(shop.LastDay)) + 1, From: *cmp.Or(from, new(shop.Day)), Location: c.queryLocation(), Limit: limit + 1}
	if place := c.cursor(); place != "" {
		date, seq, _ := strings.Cut(place, " ")
		var err error
		search.BeforeSeq, err = strconv.ParseInt(seq, 10, 64)
		c.require(err == nil && search.BeforeDay.UnmarshalText([]byte(date)) == nil, "cursor", badCursor)
	}
	if sku != "" { // No index has it, so a page is what so many refunds have.
		search.Limit = maxLimit + 1
	}
	refunds, err := fromLedgerAt(s, c, search.Location, func(ctx context.Context, number int32) ([]query.Refund, error) {
		return s.Ledger.Refunds(ctx, number, search)
	})
	if err != nil {
		return err
	}
	cursorAt := func(r query.Refund) string { return fmt.Sprint(r.Date, " ", r.Seq) }
	seen := pageOf(refunds, search.Limit-1, cursorAt)
	page := pageOf(slices.DeleteFunc(seen.Data, func(r query.Refund) bool {
		return sku != "" && !slices.ContainsFunc(r.Lines, func(line shop.Quantity) bool { return line.SKU == sku })
	}), limit, cursorAt)
	page.Next = cmp.Or(page.Next, seen.Next)
	return c.reply(fasthttp.StatusOK, page)
}
