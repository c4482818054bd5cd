package main

import (
	"context"
	"errors"
	"time"
)

const huntTimeout = time.Minute

// A bug is a mistake in the protocol that the simulation must catch.
type bug struct {
	name string
	edit
}

var bugs = []bug{
	{"no seal", edit{"internal/recovery/drain.go", "end, err = r.Redis.Seal(ctx, space)", "_, _ = ctx, space"}},
	{"no drain", edit{"internal/recovery/drain.go", "ledger.OfferOf(entries...)", "ledger.OfferOf(entries[:0]...)"}},
	{"a fence that does not compare", edit{"ledger/epoch.go", "return r.Head.Epoch == other.Head.Epoch &&", "return true ||"}},
	{"an async shop fenced without a word from Redis", edit{"internal/recovery/recovery.go", "return r.Accept.RedisLoss ||", "return true ||"}},
	{"a trim before the commit", edit{"internal/engine/tend.go", "Trim(ctx, st.Space, st.Head.Position)", "Trim(ctx, st.Space, s.decider.known(st))"}},
	{"a sync answer before the commit", edit{"internal/engine/batch.go", "b.parts[i].commit.Wait(ctx)", "ctx.Err()"}},
	{"an entry taken to be committed by its number", edit{"internal/engine/relay/settle.go", "if committed[w.Token] {", "if w.Entry <= st.Head.Entry {"}},
	{"an entry appended after another history", edit{"shop/event/entry.go", " && e.Previous == h.Token && e.Seq == h.Seq+int64(len(e.Events))", ""}},
	{"no last pass before Redis opens", edit{"internal/recovery/load.go", "if err := l.catchUp(ctx, t); err != nil {", "if l.head = t.Row().Head; false {\nvar err error"}},
	{"nobody relays for a dead server", edit{"internal/engine/tend.go", "s.relay.Notice(overdue)", "_ = overdue"}},
}

// hunt plants the bug, and returns the first seed that shows it.
func (b bug) hunt(ctx context.Context, dir string, first uint64) (found failure, took time.Duration, err error) {
	program, err := build(ctx, dir, b.edit)
	if err != nil {
		return found, 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, huntTimeout)
	defer cancel()
	began := time.Now()
	failures, _ := explore(ctx, program, seedsFrom(first, 100_000), 1)
	if len(failures) == 0 {
		return found, 0, errors.New("not caught within a minute")
	}
	return failures[0], time.Since(began), nil
}
