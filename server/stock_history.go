package server

import (
	"cmp"
	"context"
	"strconv"

	"github.com/valyala/fasthttp"

	"till/internal/engine"
	"till/ledger/query"
	"till/ledger/record"
)

func (s *Server) listAdjustments(c *call) error {
	sku, location, before, limit := c.sku(), c.queryLocation(), cmp.Or(c.numberCursor(), maxSeq), c.limit(defaultLimit)
	events, err := fromLedgerAt(s, c, location, func(ctx context.Context, number int32) ([]record.FeedEvent, error) {
		return s.Ledger.Adjustments(ctx, number, sku, location, before, limit+1)
	})
	if err != nil {
		return err
	}
	return c.reply(fasthttp.StatusOK, pageOf(events, limit, func(e record.FeedEvent) string { return strconv.FormatInt(e.Seq, 10) }))
}

func (s *Server) listDeletedItems(c *call) error {
	after, limit := c.cursor(), c.limit(defaultLimit)
	if !c.ok() {
		return c.invalid
	}
	items, err := engine.FromLedger(c.ctx, c.shop, func(ctx context.Context, number int32) ([]query.DeletedItem, error) {
		return s.Ledger.DeletedItems(ctx, number, after, limit+1)
	})
	if err != nil {
		return err
	}
	return c.replyRead(items.Stale, pageOf(items.Value, limit, func(each query.DeletedItem) string { return each.SKU }))
}
