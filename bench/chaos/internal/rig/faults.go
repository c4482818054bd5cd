package rig

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"
)

// A Fault is one way to break the service. Each mends what it broke before it returns.
type Fault struct {
	Name      string
	Lasts     bool     // It takes a duration.
	LosesData bool     // Redis may forget what it confirmed, so an async shop may too.
	Isolates  bool     // It stalls one server, and the others must get on without it.
	Layouts   []Layout // Where it applies.

	parts  []part // In ascending order, so that no two faults wait for each other.
	inject func(*Rig, context.Context, blow) error
}

// part is something that only one fault at a time can work on.
type part int

const (
	redisPart part = iota
	postgresPart
	serversPart
	partCount
)

// blow is the particulars of one use of a fault.
type blow struct {
	duration time.Duration
	rand     *rand.Rand
}

// Faults lists every fault.
func Faults() []Fault {
	single, everywhere := []Layout{Single}, []Layout{Single, Sentinel, Cluster}
	redis, postgres, writer := []part{redisPart}, []part{postgresPart}, []part{postgresPart, serversPart}
	return []Fault{
		{Name: "kill-redis", Lasts: true, Layouts: single, parts: redis, inject: (*Rig).killRedis},
		{Name: "wipe-redis", Lasts: true, LosesData: true, Layouts: single, parts: redis, inject: (*Rig).wipeRedis},
		{Name: "truncate-aof", Lasts: true, LosesData: true, Layouts: single, parts: redis, inject: (*Rig).truncateAOF},
		{Name: "flush-redis", LosesData: true, Layouts: everywhere, parts: redis, inject: (*Rig).flushRedis},
		{Name: "delete-key", LosesData: true, Layouts: single, parts: redis, inject: (*Rig).deleteKey},
		{Name: "freeze-redis", Lasts: true, Layouts: single, parts: redis, inject: (*Rig).freezeRedis},
		{Name: "fill-redis", Lasts: true, Layouts: everywhere, parts: redis, inject: (*Rig).fillRedis},
		{Name: "flush-scripts", Layouts: everywhere, parts: redis, inject: (*Rig).flushScripts},
		{Name: "drop-replies", Lasts: true, Layouts: single, parts: redis, inject: (*Rig).dropReplies},
		{Name: "split-brain", Lasts: true, LosesData: true, Layouts: single, parts: redis, inject: (*Rig).splitBrain},
		{Name: "demote-redis", Lasts: true, Layouts: single, parts: redis, inject: (*Rig).demoteRedis},
		{Name: "crash-postgres", Lasts: true, Layouts: everywhere, parts: postgres, inject: (*Rig).crashPostgres},
		{Name: "lock-ledger", Lasts: true, Layouts: everywhere, parts: postgres, inject: (*Rig).lockLedger},
		{Name: "fill-postgres", Lasts: true, Layouts: everywhere, parts: postgres, inject: (*Rig).fillPostgres},
		{Name: "read-only-postgres", Lasts: true, Layouts: everywhere, parts: postgres, inject: (*Rig).readOnlyPostgres},
		{Name: "standby-postgres", Lasts: true, Layouts: everywhere, parts: postgres, inject: (*Rig).standbyPostgres},
		{Name: "freeze-server", Lasts: true, Isolates: true, Layouts: everywhere, parts: writer, inject: (*Rig).freezeServer},
		{Name: "cut-off-server", Lasts: true, Isolates: true, Layouts: everywhere, parts: writer, inject: (*Rig).cutOffServer},
		{Name: "start-without-redis", Lasts: true, Layouts: single, parts: []part{redisPart, serversPart}, inject: (*Rig).startWithoutRedis},
		{Name: "start-without-postgres", Lasts: true, Layouts: everywhere, parts: writer, inject: (*Rig).startWithoutPostgres},
		{Name: "kill-server", Lasts: true, Layouts: everywhere, parts: []part{serversPart}, inject: (*Rig).killServer},
		{Name: "kill-all-servers", Lasts: true, Layouts: everywhere, parts: []part{serversPart}, inject: (*Rig).killAllServers},
		{Name: "kill-rebuilder", Lasts: true, LosesData: true, Layouts: single, parts: []part{redisPart, serversPart}, inject: (*Rig).killRebuilder},
		{Name: "kill-primary", LosesData: true, Layouts: []Layout{Sentinel, Cluster}, parts: redis, inject: (*Rig).killPrimary},
		{Name: "move-slots", Lasts: true, Layouts: []Layout{Cluster}, parts: redis, inject: (*Rig).moveSlots},
	}
}

// AppliesTo reports whether the fault can be injected into a layout.
func (f Fault) AppliesTo(layout Layout) bool { return slices.Contains(f.Layouts, layout) }

// Inject breaks the service, waits, and mends it. It first waits for any other fault that is
// working on the same part, then calls begun.
func (r *Rig) Inject(ctx context.Context, fault Fault, duration time.Duration, rand *rand.Rand, begun func()) error {
	for _, part := range fault.parts {
		r.busy[part].Lock()
		defer r.busy[part].Unlock()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	begun()
	return fault.inject(r, ctx, blow{duration, rand})
}
