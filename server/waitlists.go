package server

import (
	"cmp"
	"context"
	"errors"

	"github.com/valyala/fasthttp"

	"till/internal/engine"
	"till/ledger"
	"till/shop"
	"till/shop/plan"
)

var (
	errNoWaitlist = newProblem(fasthttp.StatusNotFound, "not_found", "there is no such waitlist, or it has had no such draw")
	errDrawIsOpen = &shop.Refusal{Code: shop.WrongStatus, Cause: shop.DrawIsOpen}
)

type waitlistRow struct {
	Name    string `json:"name"`
	Waiting int64  `json:"waiting"`
	Turns   int64  `json:"turns"`
}

type shownDraw struct {
	Commitment shop.Bytes  `json:"commitment"`
	Seed       *shop.Bytes `json:"seed"`
	Entries    int64       `json:"entries"`
}

type entryRow struct {
	Entry shop.Bytes `json:"entry"`
}

func (s *Server) listWaitlists(c *call) error {
	after, limit := c.cursor(), c.limit(defaultLimit)
	if !c.ok() {
		return c.invalid
	}
	found, err := engine.FromLedger(c.ctx, c.shop, func(ctx context.Context, number int32) ([]ledger.Waitlist, error) {
		return s.Ledger.Waitlists(ctx, number, after, limit+1)
	})
	if err != nil {
		return err
	}
	rows := make([]waitlistRow, len(found.Value))
	for i, each := range found.Value {
		rows[i] = waitlistRow{each.Name, each.Waiting, each.Turns}
	}
	return c.replyRead(found.Stale, pageOf(rows, limit, func(row waitlistRow) string { return row.Name }))
}

// hex reads so many bytes, or none from nil.
func (c *call) hex(field string, text *string, length int, fault string) (value shop.Bytes) {
	if text != nil {
		c.require(value.UnmarshalText([]byte(*text)) == nil && len(value) == length, field, fault)
	}
	return value
}

func (s *Server) waitlistInPath(c *call) (ledger.Waitlist, error) {
	const commitmentBytes = 32
	name := c.opaque("name", c.path("name"))
	return s.waitlist(c, name, c.hex("commitment", c.query("commitment"), commitmentBytes, "must be 64 hex digits"))
}

// waitlist reads one. Only the shop's own clock can close its draw, so that is moved on if it is time.
func (s *Server) waitlist(c *call, name string, commitment shop.Bytes) (ledger.Waitlist, error) {
	if !c.ok() {
		return ledger.Waitlist{}, c.invalid
	}
	read := func() (engine.Read[ledger.Waitlist], error) {
		return engine.FromLedger(c.ctx, c.shop, func(ctx context.Context, number int32) (ledger.Waitlist, error) {
			return s.Ledger.Waitlist(ctx, number, name, commitment)
		})
	}
	found, err := read()
	if list := found.Value; err == nil && !found.Stale && list.DrawIsOpen() && c.shop.Now() >= list.Draw.ClosesAt {
		if _, err = c.shop.Do(c.ctx, plan.Request{Command: plan.Tick{Stamps: true}}); err == nil {
			found, err = read()
		}
	}
	if c.markStale(found.Stale); errors.Is(err, ledger.ErrNotFound) {
		err = errNoWaitlist
	}
	return found.Value, err
}

func (s *Server) getWaitlist(c *call) error {
	list, err := s.waitlistInPath(c)
	if err != nil {
		return err
	}
	answer := struct {
		waitlistRow
		Draw *shownDraw `json:"draw"`
	}{waitlistRow: waitlistRow{list.Name, list.Waiting, list.Turns}}
	if list.Draw != nil {
		if answer.Draw = (&shownDraw{Commitment: list.Draw.Commitment(), Entries: list.Entries}); !list.DrawIsOpen() {
			answer.Draw.Seed = new(list.Draw.Seed())
		}
	}
	return c.reply(fasthttp.StatusOK, answer)
}

func (s *Server) listEntries(c *call) error {
	var after shop.Bytes
	if cursor := c.cursor(); cursor != "" {
		after = c.hex("cursor", &cursor, shop.EntryBytes, badCursor)
	}
	limit := c.limit(defaultLimit)
	list, err := s.waitlistInPath(c)
	switch {
	case err != nil:
		return err
	case list.Draw == nil:
		return errNoWaitlist
	case list.DrawIsOpen():
		return errDrawIsOpen
	}
	found, err := engine.FromLedger(c.ctx, c.shop, func(ctx context.Context, number int32) ([]shop.Bytes, error) {
		return s.Ledger.DrawnEntries(ctx, number, list.Draw, after, limit+1)
	})
	if err != nil {
		return err
	}
	rows := make([]entryRow, len(found.Value))
	for i, entry := range found.Value {
		rows[i].Entry = entry
	}
	return c.reply(fasthttp.StatusOK, pageOf(rows, limit, func(row entryRow) string { return row.Entry.String() }))
}

// mayListByPlace refuses to show the order of a waitlist that is still a secret.
func (s *Server) mayListByPlace(c *call, name string) error {
	list, err := s.waitlist(c, name, "")
	if err != nil || list.DrawIsOpen() {
		return cmp.Or(err, error(errDrawIsOpen))
	}
	item, err := c.shop.Item(c.ctx, name, "") // A draw of format 2 is its item's.
	if err == nil && item.Value.Definition.Draw != 0 && !item.Value.Definition.HasStarted(c.shop.Now()) {
		return errDrawIsOpen
	} else if _, isRefusal := errors.AsType[*shop.Refusal](err); isRefusal {
		return nil
	}
	return err
}
