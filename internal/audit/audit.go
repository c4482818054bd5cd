// Package audit works a shop's state out again from its events alone, and lists every place
// where a projection in the ledger, or a value in Redis, says something else.
package audit

import (
	"context"
	"errors"
	"fmt"

	"till/ledger"
	"till/lua/store"
	"till/shop"
	"till/shop/event"
)

const maxDifferences = 1000

// ErrMoved means that the shop's day, period or epoch changed, or that a customer was erased, so the audit must start again.
var ErrMoved = errors.New("the shop moved on during the audit")

// A Report is what an audit found.
type Report struct {
	// Seq is the event up to which the ledger was checked.
	Seq int64 `json:"seq"`
	// RedisValues counts the values compared in Redis. It is nil if Redis was not deciding.
	RedisValues *int     `json:"redis_values"`
	Differences []string `json:"differences"`
	// More means that there were too many differences to list.
	More bool `json:"more"`
}

// A Config names what to audit.
type Config struct {
	Redis  *store.Store
	Ledger *ledger.Ledger
	Shop   shop.Ref
	// Await returns once a position that Redis has shown is committed.
	Await func(context.Context, shop.Position) error
	// Progress, if it is set, is called often.
	Progress func(Progress)
}

// Progress is how far an audit has come.
type Progress struct {
	Step    string `json:"step"` // events, ledger or redis.
	Checked int64  `json:"checked,omitzero"`
	Total   int64  `json:"total,omitzero"` // Known only for the events.
}

type audit struct {
	Config
	Report
	row ledger.ShopRow
	// Together, these are the state that the events give.
	model *event.Effects
	bulk  *bulk
}

// Run audits a shop. It takes memory for the shop's working state, and none for its history.
func Run(ctx context.Context, config Config) (Report, error) {
	if config.Progress == nil {
		config.Progress = func(Progress) {}
	}
	a := &audit{Config: config, model: event.NewEffects(), bulk: newBulk()}
	err := a.Ledger.Snapshot(ctx, a.Shop, func(t *ledger.Tx) error { return a.checkLedger(ctx, t) })
	if err == nil && a.row.DecidedBy == shop.ByRedis && !a.row.Halted {
		err = (&redisAudit{audit: a}).run(ctx)
	}
	return a.Report, err
}

func (a *audit) note(format string, args ...any) {
	if len(a.Differences) == maxDifferences {
		a.More = true
		return
	}
	a.Differences = append(a.Differences, fmt.Sprintf(format, args...))
}

func (a *audit) apply(e *event.Event) {
	if e.Seq > a.row.Head.LastPeriodSeq {
		a.model.Add(e)
	} else {
		a.model.AddWithoutKey(e)
	}
	if e.Type == event.OrderWaiting || e.Was == shop.Waiting {
		a.bulk.noteWait(e.Order)
	}
	if e.Type == event.OrderWaiting {
		delete(a.model.Open, e.Order.ID)
	}
	a.model.Deleted, a.model.Ended, a.model.Erased = nil, nil, nil
	clear(a.model.Debtors)
}
