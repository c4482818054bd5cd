package server

import (
	"bufio"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/valyala/fasthttp"

	"till/internal/engine/supervisor"
	"till/internal/recovery"
	"till/ledger"
)

func (s *Server) auditShop(c *call) error {
	if c.decode(&struct{}{}); !c.ok() {
		return c.invalid
	}
	report, err := c.shop.Audit(s.closing, nil)
	if err != nil {
		return err
	}
	return c.reply(fasthttp.StatusOK, report)
}

// A rebuildLine is one line of a rebuild's answer. The last has a shop or a problem.
type rebuildLine struct {
	Step    recovery.Step `json:"step,omitzero"`
	Loaded  int           `json:"loaded,omitzero"`
	Shop    *shopBody     `json:"shop,omitzero"`
	Problem *problem      `json:"problem,omitzero"`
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
	// The lines are written after this handler has returned, when the request is no longer its own.
	target, connection := c.shop, c.http.Conn()
	c.http.SetContentType("application/x-ndjson")
	c.http.SetBodyStreamWriter(func(w *bufio.Writer) {
		send := func(line rebuildLine) { // A client that has gone away does not stop the rebuild.
			_ = connection.SetWriteDeadline(time.Now().Add(writeTimeout))
			_ = json.MarshalWrite(w, line)
			_ = w.WriteByte('\n')
			_ = w.Flush()
		}
		var (
			last   recovery.Step
			sentAt time.Time
		)
		err := target.Rebuild(s.closing, supervisor.Rebuild{
			Accept: recovery.Accept{RedisLoss: body.AcceptRedisLoss, LedgerLoss: body.AcceptLedgerLoss, NewLedger: body.AcceptNewLedger},
			Progress: func(step recovery.Step, loaded int) {
				if step != last || time.Since(sentAt) > time.Second {
					last, sentAt = step, time.Now()
					send(rebuildLine{Step: step, Loaded: loaded})
				}
			},
		})
		if err != nil {
			send(rebuildLine{Problem: s.problemFor(err, route{method: "POST", path: inShop + "/rebuild"})})
			return
		}
		send(rebuildLine{Shop: new(shopBodyOf(target.Status(s.closing)))})
	})
	return nil
}

func (*Server) listOrphans(c *call) error {
	after, limit := c.numberCursor(), c.limit(defaultLimit)
	if !c.ok() {
		return c.invalid
	}
	orphans, err := c.shop.Orphans(c.ctx, after, limit+1)
	if err != nil {
		return err
	}
	return c.reply(fasthttp.StatusOK, pageOf(orphans, limit, func(o ledger.Orphan) string { return strconv.FormatInt(o.Number, 10) }))
}
