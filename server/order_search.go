package server

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/valyala/fasthttp"

	"till/internal/engine"
	"till/internal/engine/outage"
	"till/ledger/query"
	"till/ledger/record"
	"till/shop"
)

func (s *Server) getOrder(c *call) error {
	target := c.order()
	if !c.ok() {
		return c.invalid
	}
	order, err := c.shop.Order(c.ctx, target.ID)
	if err != nil {
		return err
	}
	if err := c.mayRead(order.Value); err != nil {
		return err
	}
	orders := []*shop.Order{order.Value}
	places, err := c.placesOf(orders...)
	if err != nil {
		return err
	}
	c.markStale(order.Stale)
	return s.replyOrder(c, fasthttp.StatusOK, orders[0], places[0])
}

func (s *Server) listOrders(c *call) error {
	search := query.OrderSearch{
		Customer:         c.queryOpaque("customer"),
		Reference:        c.queryOpaque("reference"),
		PaymentReference: c.queryOpaque("payment_reference"),
		Status:           oneOf(c, "status", (*shop.Status)(c.query("status")), statuses...),
		Location:         c.queryLocation(),
		SKU:              c.queryOpaque("sku"),
		Before:           c.numberCursor(),
		Limit:            c.limit(defaultLimit),
	}
	if key := c.queryOpaque("idempotency_key"); key != "" {
		search.Key, search.BranchKey = shop.DigestOf(c.ownKey(key)), shop.DigestOf(keyAt(search.Location, key))
	}
	search.From, search.To = c.days()
	if search.Waitlist = c.queryOpaque("waitlist"); search.Waitlist != "" && c.branch() != "" {
		return errNotForBranches
	} else if search.Waitlist != "" {
		alone := query.OrderSearch{Waitlist: search.Waitlist, Status: shop.Waiting, Before: search.Before, Limit: search.Limit}
		search.Status = cmp.Or(search.Status, shop.Waiting)
		c.require(search == alone, "waitlist", "goes with no other filter but status=waiting")
	}
	if !c.ok() {
		return c.invalid
	}
	if search.Waitlist != "" {
		if err := s.mayListByPlace(c, search.Waitlist); err != nil {
			return err
		}
	}
	found, err := fromLedgerAt(s, c, search.Location, func(ctx context.Context, number int32) (page orderPage, err error) {
		page.orders, page.next, err = s.Ledger.Orders(ctx, number, search)
		return page, err
	})
	if err != nil {
		return err
	}
	places, err := c.placesOf(found.orders...)
	if err != nil {
		return err
	}
	c.http.SetContentType(contentTypeJSON)
	response := &c.http.Response
	response.SwapBody(s.appendOrderPage(c, response.SwapBody(nil)[:0], found, places))
	return nil
}

// An orderPage is orders, and the cursor of the next page or 0.
type orderPage struct {
	orders []*shop.Order
	next   int64
}

// appendOrderPage grows b once. An encoder would leave several times the page as garbage.
func (s *Server) appendOrderPage(c *call, b []byte, page orderPage, places map[int]int64) []byte {
	orders, next := page.orders, page.next
	size := envelopeBytes
	for _, order := range orders {
		size += order.RoughBytes()
	}
	b = append(slices.Grow(b, size), `{"data":[`...)
	for i, order := range orders {
		if i > 0 {
			b = append(b, ',')
		}
		b = s.appendOrder(c, b, order, places[i])
	}
	if b = append(b, `],"next":`...); next == 0 {
		return append(b, "null}"...)
	}
	return append(strconv.AppendQuote(b, *nextCursor(strconv.FormatInt(next, 10))), '}')
}

func (s *Server) listOrderEvents(c *call) error {
	target, after, limit := c.order(), c.numberCursor(), c.limit(defaultLimit)
	if !c.ok() {
		return c.invalid
	}
	if c.branch() != "" {
		order, err := c.shop.Order(c.ctx, target.ID)
		if err == nil {
			err = c.mayRead(order.Value)
		}
		if err != nil {
			return err
		}
	}
	found, err := engine.FromLedger(c.ctx, c.shop, func(ctx context.Context, number int32) (page list[record.FeedEvent], err error) {
		var more bool
		if page.Data, more, err = s.Ledger.OrderEvents(ctx, number, target.ID, after, limit); more {
			page.Next = nextCursor(strconv.FormatInt(page.Data[len(page.Data)-1].Seq, 10))
		}
		return page, err
	})
	switch {
	case err != nil:
		return err
	case len(found.Value.Data) > 0 || after > 0:
		return c.replyRead(found.Stale, found.Value)
	case found.Stale:
		return outage.ErrNotInLedger
	default:
		return &shop.Refusal{Code: shop.OrderNotFound}
	}
}
