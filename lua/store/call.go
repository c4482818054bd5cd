package store

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"till/shop"
	"till/shop/account"
	"till/shop/post"
)

// maxOutboxBytes bounds what a shop's outbox takes in Redis, and so in a server that relays it.
const maxOutboxBytes = 128 << 20

// A Call is a batch, and what the script needs to know that it may decide it.
type Call struct {
	*post.Batch
	Settings shop.Settings
	// Known is the newest position that the caller has seen anywhere. A Redis behind it refuses.
	Known shop.Position
	// Committed is the last event that the caller knows to be in the ledger.
	Committed int64
	// OutboxCap is how many uncommitted events there may be before writes are refused.
	OutboxCap int64

	// Only tests set these.
	skew        time.Duration
	outboxBytes int64
}

// A callWriter makes the arguments that lib/call.lua describes. Growing its buffers would cost as much as
// filling them, so they are used again.
type callWriter struct {
	header, columns, drafts writer
	plans                   list
	planWriter              planWriter
	places                  map[*post.Plan]int64
	weight                  int64
	// likely has the accounts that bounds name: the shop's, and the customers'.
	likely                [2]list
	namesMoreThanBalances bool
}

var callWriters = sync.Pool{New: func() any { return &callWriter{places: map[*post.Plan]int64{}} }}

// release is only for a call that Redis has answered. Any other may have yet to be sent.
func (w *callWriter) release() {
	clear(w.places)
	callWriters.Put(w)
}

// arguments returns the script's, of which the third is the part of the entry that Go has made.
func (w *callWriter) arguments(c *Call, ledger string, number int32) []string {
	w.header.b, w.columns.b, w.drafts.b = w.header.b[:0], w.columns.b[:0], w.drafts.b[:0]
	w.weight, w.namesMoreThanBalances = 0, false
	for _, each := range [...]*list{&w.plans, &w.likely[0], &w.likely[1]} {
		each.begin()
	}
	w.planWriter.writer, w.planWriter.owner = &w.plans.writer, post.Anyone
	w.requests(c.Requests)
	c.writeHeader(&w.header, ledger, number, w.weight)
	own := ""
	if w.namesMoreThanBalances {
		own = w.likely[1].packed()
	}
	return []string{w.header.String(), w.plans.packed(), w.columns.String(), w.likely[0].packed(), own}
}

func (c *Call) writeHeader(w *writer, ledger string, number int32, weight int64) {
	// It has more fields than a table takes.
	const map16 = 0xde
	w.b = append(w.b, map16, 0, 0)
	t := table{w, 2}
	t.field("sent_at").number(time.Now().Add(c.skew).UnixMilli())
	t.field("now").number(int64(c.Now))
	t.field("good_until").number(int64(min(c.Until, 1<<52)))
	t.field("today").number(int64(c.Today))
	t.field("token").text(c.Token)
	t.field("known_entry").number(c.Known.Entry)
	t.field("known_token").text(c.Known.Token)
	t.field("committed_seq").number(c.Committed)
	t.field("outbox_events").number(c.OutboxCap)
	t.field("outbox_bytes").number(cmp.Or(c.outboxBytes, maxOutboxBytes))
	t.field("period_length").number(int64(c.Settings.PeriodLength()))
	t.field("ledger").text(ledger)
	t.field("shop").number(int64(number))
	t.field("weight").number(weight)
	t.numberIfSet("closes", int64(c.Closes))
	if t.flagIfSet("looked", c.Looked); c.LookedAt != "" {
		t.field("looked_at").text(c.LookedAt)
		t.flagIfSet("settles", c.Settles)
	}
	t.flagIfSet("holds_paused", c.HoldsPaused)
	t.field("edition").text(c.Edition)
	writeAssumed(t, "assumed", c.Assumed, false)
	writeAssumed(t, "checked", c.Assumed, true)
}

func writeAssumed(t table, name string, all []post.Assumption, checked bool) {
	count := 0
	for i := range all {
		if all[i].Checked == checked {
			count++
		}
	}
	column := func(write func(*post.Assumption)) {
		t.w.list(count)
		for i := range all {
			if all[i].Checked == checked {
				write(&all[i])
			}
		}
	}
	if count > 0 {
		t.field(name).nested(func() {
			column(func(a *post.Assumption) { t.w.text(a.Topic.String()) })
			column(func(a *post.Assumption) { t.w.text(a.Version) })
			column(func(a *post.Assumption) { t.w.number(int64(a.Request)) })
		})
	}
}

// pick returns the place of a request's plan, from 1, and writes the plan if it is new.
func (w *callWriter) pick(request *post.Request) int64 {
	place, known := w.places[request.Plan]
	if !known {
		place = int64(len(w.places) + 1)
		w.places[request.Plan] = place
		w.plans.next()
		w.planWriter.plan(request.Plan, &w.drafts)
	}
	request.Bounded(func(name account.Name) {
		if name.Customer != "" {
			w.likely[1].next().account(request.Buyer.Own(name))
			w.namesMoreThanBalances = w.namesMoreThanBalances || name.Kind != account.Balance
		} else if !known {
			terms(name, func(t term) { w.likely[0].next().account(t.Name) })
		}
	})
	if len(request.Choices) > 0 {
		w.weight += int64(len(request.Choices[0].Postings)) / 3
	}
	return place
}

// requests writes them as columns, each a packed list. A table for each would cost Lua more than deciding it.
// readRequests undoes it.
func (w *callWriter) requests(requests []post.Request) {
	out := &w.columns
	t := out.table()
	column := func(name string, write func(*post.Request)) {
		t.field(name).nested(func() {
			out.list(len(requests))
			for i := range requests {
				write(&requests[i])
			}
		})
	}
	bytesIf := func(set bool, b []byte) {
		if !set {
			b = nil
		}
		out.bytes(b)
	}
	column("picks", func(r *post.Request) { out.number(w.pick(r)) })
	column("digests", func(r *post.Request) { bytesIf(!r.Key.IsZero(), r.Key.Digest[:]) })
	column("fingerprints", func(r *post.Request) { out.number(r.Key.Fingerprint) })
	column("ids", func(r *post.Request) { bytesIf(r.Buyer.ID != uuid.Nil || r.Target != nil, r.Buyer.ID[:]) })
	column("customers", func(r *post.Request) { out.text(r.Buyer.Customer) })
	column("references", func(r *post.Request) { out.text(r.Buyer.Reference) })
	column("payments", func(r *post.Request) { out.text(r.Buyer.PaymentReference) })
	if slices.ContainsFunc(requests, func(r post.Request) bool { return r.Buyer.Waiter != shop.Waiter{} }) {
		column("waiters", func(r *post.Request) { out.bytes(r.Buyer.Waiter[:]) })
		column("ranks", func(r *post.Request) { out.number(r.Buyer.Rank) })
		column("entries", func(r *post.Request) { out.text(string(r.Buyer.Entry)) })
	}
	t.field("drafts").bytes(w.drafts.b)
}
