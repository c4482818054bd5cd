package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const huntTimeout = time.Minute

// A bug is a mistake that the simulation must catch.
type bug struct {
	name string
	// seed is where a hunt begins. It shows the bug until a change to till moves its schedule.
	seed uint64
	edit
}

// planted are made up.
var planted = []bug{
	{"no seal", 120, edit{"internal/recovery/drain.go", "end, err = r.Redis.Seal(ctx, space)", "_, _ = ctx, space"}},
	{"no drain", 555, edit{"internal/recovery/drain.go", "ledger.OfferOf(entries...)", "ledger.OfferOf(entries[:0]...)"}},
	{"a fence that does not compare", 2700, edit{"ledger/epoch.go", "return r.Head.Epoch == other.Head.Epoch &&", "return true ||"}},
	{"an async shop fenced blind", 1830, edit{"internal/recovery/recovery.go", "return r.Accept.RedisLoss ||", "return true ||"}},
	{"a trim before the commit", 61, edit{"internal/engine/tend.go", "st.Space, st.Head.Position)", "st.Space, s.decider.known(st))"}},
	{"a sync answer before the commit", 100, edit{"internal/engine/batch.go", "b.parts[i].commit.Wait(ctx)", "ctx.Err()"}},
	{"a commit known by its number", 77, edit{"internal/engine/relay/settle.go", "if committed[w.Token] {", "if w.Entry <= st.Head.Entry {"}},
	{"an entry after another history", 120, edit{"shop/event/entry.go", " && e.Previous == h.Token && e.Seq == h.Seq+int64(len(e.Events))", ""}},
	{"no last pass", 14, edit{"internal/recovery/load.go", "if err := l.catchUp(ctx, t); err != nil {", "l.head = t.Row().Head\nif err := error(nil); false {"}},
	{"no relay for a dead server", 984, edit{"internal/engine/tend.go", "s.relay.Notice(overdue)", "_ = overdue"}},
}

// misruled are made up too, and break the rules of a sale.
var misruled = []bug{
	{"a part that is not counted", 2, edit{"shop/plan/cart.go", "if !d.item.Unlimited {\n\t\t\tchoice.Keep(", "if d.stock == d.line && !d.item.Unlimited {\nchoice.Keep("}},
	{"nothing kept for a party", 1, edit{"shop/plan/share.go", "min(n.available, n.kept+n.units)", "n.kept"}},
	{"keeping that never ends", 60, edit{"shop/plan/share.go", " && p.now < n.keepsUntil()", ""}},
	{"a passer-by who gets kept units", 1, edit{"shop/post/waitlists.go", "-s.Accounts[account.Kept.Of(stock)]", ""}},
	{"waitlists that do not take turns", 110, edit{"shop/plan/share.go", "cmp.Compare(a.served, b.served), ", ""}},
	{"a turn past an order that max_held stops", 66, edit{"shop/plan/share.go", "n.isBarred || n.isAboveMaxHeld()", "n.isAboveMaxHeld()"}},
	{"a gain that wakes no waitlist", 60, edit{"shop/post/waitlists.go", "(has != had ||", "(has < had ||"}},
	{"a draw that ignores its seed", 2, edit{"shop/draw.go", "hashOf(seed + entry)", "hashOf(entry)"}},
	{"a return that goes back to its order's branch", 14, edit{"shop/event/changes.go", "taken.Into(refund.Location)", "taken.Into(order.Location)"}},
}

// found were in till. Each edit takes the cure away again.
var found = []bug{
	{"an order read before its epoch opened", 17817, edit{"bench/chaos/internal/memory/epoch.go", " && !target.Read.Fenced", ""}},
	{"a drain that outlives its seal", 298, edit{
		"internal/recovery/drain.go", "end, err := r.seal(ctx, space)",
		"end, err := shop.Position{}, error(nil)\nif round == 0 { end, err = r.seal(ctx, space) }",
	}},
	{"a late pulse that hides an outage", 6, edit{
		"bench/chaos/internal/memory/lookups.go", `return ask(ctx, c.Link, "pulses", func(l *Ledger) (map[int32]ledger.Pulse, error) {`,
		`sent := time.Now()
		return ask(ctx, c.Link, "pulses", func(l *Ledger) (map[int32]ledger.Pulse, error) {
			for number, at := range awake { awake[number] = at.Add(time.Since(sent)) }`,
	}},
}

// hunt plants the bug, and returns a seed that fails with it. The seed must pass without it.
func (b bug) hunt(ctx context.Context, dir string) (shown failure, took time.Duration, err error) {
	program, err := build(ctx, dir, b.edit)
	if err != nil {
		return shown, 0, err
	}
	began := time.Now()
	hunting, cancel := context.WithTimeout(ctx, huntTimeout)
	defer cancel()
	failures, _ := explore(hunting, program, []uint64{b.seed}, 1)
	if len(failures) == 0 {
		failures, _ = explore(hunting, program, seedsFrom(b.seed+1, 100_000), 1)
	}
	if took = time.Since(began); len(failures) == 0 {
		return shown, 0, errors.New("not caught within a minute")
	}
	if program, err = build(ctx, dir); err != nil {
		return shown, 0, err
	}
	if anyway, _ := explore(ctx, program, []uint64{failures[0].seed}, 1); len(anyway) > 0 {
		return shown, 0, fmt.Errorf("even without the bug: %v", anyway[0])
	}
	return failures[0], took, nil
}
