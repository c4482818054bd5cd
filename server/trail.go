package server

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"till/internal/engine"
	"till/ledger/trail"
	"till/shop"
)

func (c *call) origin() trail.Origin { return trail.Origin{Actor: c.actor(), RequestID: c.requestID()} }

// listTrail works while the shop is halted.
func (s *Server) listTrail(c *call) error {
	before, limit := trail.Place{Time: shop.LastDay.Date()}, c.limit(defaultLimit)
	if place := c.cursor(); place != "" {
		at, id, _ := strings.Cut(place, " ")
		micros, err := strconv.ParseInt(at, 10, 64)
		c.require(err == nil && micros >= 0 && micros < before.Time.UnixMicro() && before.ID.UnmarshalText([]byte(id)) == nil, "cursor", badCursor)
		before.Time = time.UnixMicro(micros)
	}
	if !c.ok() {
		return c.invalid
	}
	ctx, cancel := context.WithTimeout(c.ctx, engine.RequestTimeout)
	defer cancel()
	rows, err := s.Ledger.Trail(ctx, c.keyOwner(), before, limit+1)
	if err != nil {
		return err
	}
	return c.replyRead(false, pageOf(rows, limit, func(r trail.Row) string { return fmt.Sprint(r.Time.UnixMicro(), " ", r.ID) }))
}
