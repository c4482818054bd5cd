package server

import (
	"context"
	"strconv"

	"github.com/valyala/fasthttp"

	"till/internal/audit"
	"till/internal/engine"
	"till/internal/engine/supervisor"
	"till/internal/recovery"
	"till/ledger"
	"till/ledger/trail"
)

func (s *Server) auditShop(c *call) error {
	if c.decode(&struct{}{}); !c.ok() {
		return c.invalid
	}
	target, config := c.shop, audit.Config{Redis: s.Redis, Ledger: s.Ledger}
	if c.acceptsLines() {
		return s.replyLines(c, route{method: "POST", path: inShop + "/audit"}, func(lines *lineWriter) (any, error) {
			config.Progress = func(progress audit.Progress) { lines.progress(progress.Step, progress) }
			report, err := target.Audit(s.closing, config)
			return map[string]any{"audit": report}, err
		})
	}
	report, err := target.Audit(s.closing, config)
	if err != nil {
		return err
	}
	return c.reply(fasthttp.StatusOK, report)
}

var errAcceptNeedsAdmin = forbidden("accepting a loss or a new ledger needs an admin's key")

type rebuildProgress struct {
	Step   recovery.Step `json:"step"`
	Loaded int           `json:"loaded,omitzero"`
}

func (s *Server) rebuildShop(c *call) error {
	var body struct {
		AcceptRedisLoss  bool `json:"accept_redis_loss"`
		AcceptLedgerLoss bool `json:"accept_ledger_loss"`
		AcceptNewLedger  bool `json:"accept_new_ledger"`
	}
	if c.decode(&body); !c.ok() {
		return c.invalid
	}
	accept := recovery.Accept{RedisLoss: body.AcceptRedisLoss, LedgerLoss: body.AcceptLedgerLoss, NewLedger: body.AcceptNewLedger}
	if accept != (recovery.Accept{}) && !c.may(admin) {
		return errAcceptNeedsAdmin
	}
	target, ctx := c.shop, trail.From(s.closing, c.origin())
	return s.replyLines(c, route{method: "POST", path: inShop + "/rebuild"}, func(lines *lineWriter) (any, error) {
		err := target.Rebuild(ctx, supervisor.Rebuild{
			LeavesTrail: true,
			Accept:      accept,
			Progress:    func(step recovery.Step, loaded int) { lines.progress(string(step), rebuildProgress{step, loaded}) },
		})
		if err == nil && accept.NewLedger {
			err = s.Keys.Claim(s.closing)
		}
		if err != nil {
			return nil, err
		}
		return map[string]any{"shop": shopBodyOf(target.Status(s.closing))}, nil
	})
}

// listOrphans works while the shop is halted.
func (s *Server) listOrphans(c *call) error {
	after, limit := c.numberCursor(), c.limit(defaultLimit)
	if !c.ok() {
		return c.invalid
	}
	ctx, cancel := context.WithTimeout(c.ctx, engine.RequestTimeout)
	defer cancel()
	orphans, err := s.Ledger.Orphans(ctx, c.shop.Row().Number, after, limit+1)
	if err != nil {
		return err
	}
	return c.reply(fasthttp.StatusOK, pageOf(orphans, limit, func(o ledger.Orphan) string { return strconv.FormatInt(o.Number, 10) }))
}
