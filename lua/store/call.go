package store

import (
	"cmp"
	"slices"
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

// A callWriter makes the arguments that lib/call.lua describes.
type callWriter struct {
	plans, drafts writer
	places        map[*post.Plan]int64
	weight        int64
	// likely has the accounts that bounds name: the shop's, and the customers'.
	likely                [2]list
	namesMoreThanBalances bool
}

// A list is values that are counted as they are written.
type list struct {
	writer
	length int
}

func (l *list) next() *writer { l.length++; return &l.writer }

func (l *list) packed() string { return string(append(new(writer).list(l.length).b, l.b...)) }

// arguments returns the script's, of which the third is the part of the entry that Go has made.
func (c *Call) arguments(ledger string, number int32) []string {
	w := callWriter{places: map[*post.Plan]int64{}}
	if lines := len(c.Assumed); lines > 1 { // Growing these would cost as much as filling them.
		w.plans.b, w.drafts.b = make([]byte, 0, 320*lines), make([]byte, 0, 64*lines)
	}
	requests := w.requests(c.Requests)
	plans := list{w.plans, len(w.places)}
	own := ""
	if w.namesMoreThanBalances {
		own = w.likely[1].packed()
	}
	return []string{c.header(ledger, number, w.weight), plans.packed(), requests, w.likely[0].packed(), own}
}

func (c *Call) header(ledger string, number int32, weight int64) string {
	// It has more fields than a table takes.
	const map16 = 0xde
	w := &writer{append(make([]byte, 0, 384+32*len(c.Assumed)), map16, 0, 0)}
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
	for checked, name := range map[bool]string{false: "assumed", true: "checked"} {
		if slices.ContainsFunc(c.Assumed, func(a post.Assumption) bool { return a.Checked == checked }) {
			t.field(name).nested(func() { writeAssumed(w, c.Assumed, checked) })
		}
	}
	return w.String()
}

func writeAssumed(w *writer, all []post.Assumption, checked bool) {
	var topics, versions, firstUsers list
	for _, assumed := range all {
		if assumed.Checked == checked {
			topics.next().text(assumed.Topic.String())
			versions.next().text(assumed.Version)
			firstUsers.next().number(int64(assumed.Request))
		}
	}
	w.b = append(w.b, topics.packed()+versions.packed()+firstUsers.packed()...)
}

// pick returns the place of a request's plan, from 1, and writes the plan if it is new.
func (w *callWriter) pick(request *post.Request) int64 {
	place, known := w.places[request.Plan]
	if !known {
		place = int64(len(w.places) + 1)
		w.places[request.Plan] = place
		(&planWriter{writer: &w.plans, owner: post.Anyone}).plan(request.Plan, &w.drafts)
	}
	request.Bounded(func(name account.Name) {
		if name.Customer != "" {
			w.likely[1].next().account(request.Buyer.Own(name))
			w.namesMoreThanBalances = w.namesMoreThanBalances || name.Kind != account.Balance
		} else if !known {
			w.likely[0].next().account(name)
		}
	})
	if len(request.Choices) > 0 {
		w.weight += int64(len(request.Choices[0].Postings)) / 3
	}
	return place
}

// requests writes them as columns, each a packed list. A table for each would cost Lua more than deciding it.
// readRequests undoes it.
func (w *callWriter) requests(requests []post.Request) string {
	out := &writer{make([]byte, 0, 256+96*len(requests))}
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
	return out.String()
}
