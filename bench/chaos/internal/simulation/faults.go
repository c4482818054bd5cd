package simulation

import (
	"context"
	"slices"
	"sync"
	"time"

	"till/bench/chaos/internal/history"
	"till/bench/chaos/internal/memory"
	"till/internal/engine/supervisor"
	"till/internal/recovery"
	"till/shop"
)

// faults break a world for a while, and mend what they can before they return.
var faults = []struct {
	name   string
	weight int
	inject func(*world, time.Duration)
}{
	{"calls to Redis go astray", 4, func(w *world, d time.Duration) { w.sendAstray(toRedis, d) }},
	{"calls to Postgres go astray", 4, func(w *world, d time.Duration) { w.sendAstray(toLedger, d) }},
	{"a server is cut off from Redis", 1, func(w *world, d time.Duration) { w.snag(toRedis, w.anyServer(), pick(w, held, refused), d) }},
	{"a server is cut off from Postgres", 1, func(w *world, d time.Duration) { w.snag(toLedger, w.anyServer(), pick(w, held, refused), d) }},

	{"a server dies", 2, func(w *world, d time.Duration) { w.withoutServers([]*machine{w.anyServer()}, d) }},
	{"all servers die", 1, func(w *world, d time.Duration) { w.withoutServers(w.servers, d) }},
	{"a server freezes", 3, (*world).freezeServer},
	{"a server's clock is wrong", 1, (*world).skewClock},

	{"Redis is down", 2, func(w *world, d time.Duration) { w.snag(toRedis, nil, refused, d) }},
	{"Redis is frozen", 2, func(w *world, d time.Duration) { w.snag(toRedis, nil, held, d) }},
	{"Redis is wiped", 3, func(w *world, d time.Duration) { w.replaceRedis(memory.NewRedis(w.trace.teller("redis")), d) }},
	{"Redis goes stale", 3, (*world).staleRedis},
	{"Redis is split in two", 3, (*world).splitRedis},

	{"Postgres is down", 2, func(w *world, d time.Duration) { w.ledger.Crash(); w.snag(toLedger, nil, refused, d) }},
	{"Postgres is slow", 2, func(w *world, d time.Duration) { w.snag(toLedger, nil, pick(w, late, held), d) }},
	{"Postgres is restored", 1, (*world).restoreLedger},

	{"an operator rebuilds a shop", 2, func(w *world, _ time.Duration) { w.rebuild(pick(w, w.shops...), supervisor.Rebuild{}) }},
	{"an operator changes a shop's durability", 1, (*world).changeDurability},
}

// injectFaults plays up to five, so close together that one often strikes during another, or in the recovery from it.
// In a storm most last long enough to earn grace, and some strike as the one before ends, when that is given.
func (w *world) injectFaults() {
	var urn []int
	for place, fault := range faults {
		urn = append(urn, slices.Repeat([]int{place}, fault.weight)...)
	}
	var injecting sync.WaitGroup
	time.Sleep(w.between(200*time.Millisecond, time.Second))
	for range 1 + w.rand.IntN(5) {
		fault := faults[pick(w, urn...)]
		length := w.between(0, pick(w, 100*time.Millisecond, time.Second, time.Second, 2*time.Second, 7*time.Second))
		if w.isStormy && !w.oneIn(3) {
			length = w.between(3*time.Second, 8*time.Second)
		}
		w.trace.say("faults", "%s, for %v", fault.name, length.Round(time.Millisecond))
		injecting.Go(func() { fault.inject(w, length) })
		time.Sleep(w.between(0, pick(w, 20*w.latency, time.Second)))
		if w.isStormy && w.oneIn(4) {
			time.Sleep(length - time.Second/2)
		}
	}
	injecting.Wait()
}

func (w *world) anyServer() *machine { return pick(w, w.servers...) }

func (w *world) snag(to target, from *machine, f fate, length time.Duration) {
	if to == toLedger && f == late { // The last of those calls may hold the shop's lock long after.
		w.harm.astray = append(w.harm.astray, history.Span{From: time.Now(), To: time.Now().Add(length + longestSilence)})
	}
	w.snags = append(w.snags, &snag{to: to, from: from, fate: f, share: 1, until: time.Now().Add(length)})
	time.Sleep(length)
}

func (w *world) sendAstray(to target, length time.Duration) {
	if to == toLedger {
		w.harm.astray = append(w.harm.astray, history.Span{From: time.Now(), To: time.Now().Add(length)})
	}
	from, share := pick(w, nil, w.anyServer()), pick(w, 0.02, 0.1, 0.3)
	for _, f := range []fate{lost, late, repeated, answerLost, answerLate} {
		if w.oneIn(2) {
			w.snags = append(w.snags, &snag{to: to, from: from, fate: f, share: share, until: time.Now().Add(length)})
		}
	}
	time.Sleep(length)
}

func (w *world) withoutServers(machines []*machine, length time.Duration) {
	for _, m := range machines {
		m.kill()
	}
	time.Sleep(length)
	var starting sync.WaitGroup
	for _, m := range machines {
		starting.Go(m.start)
	}
	starting.Wait()
}

// freezeServer waits a moment for a commit that is about to be sent, which is where a freeze does most harm.
func (w *world) freezeServer(length time.Duration) {
	m := w.anyServer()
	select {
	case <-m.committing:
	case <-time.After(w.between(0, 400*time.Millisecond)):
	}
	w.trace.say(m.name, "freezes")
	m.frozenUntil = time.Now().Add(length)
	m.awaitThaw()
}

func (w *world) skewClock(length time.Duration) {
	m := w.anyServer()
	m.skew, w.harm.wrongClocks = w.between(-3*time.Second, 3*time.Second), true
	w.trace.say(m.name, "has a clock that is %v ahead", m.skew)
	time.Sleep(length)
	m.skew = 0
}

// replaceRedis puts another in its place. In half of the cases nothing answers for a while first.
func (w *world) replaceRedis(next *memory.Redis, length time.Duration) {
	w.redis, w.harm.redisForgot = next, true
	for _, s := range w.shops {
		s.lostHistory = ""
	}
	w.trace.say("redis", "is replaced")
	if w.oneIn(2) {
		w.snag(toRedis, nil, refused, length)
	}
}

func (w *world) staleRedis(length time.Duration) {
	replica := w.redis.Clone(w.trace.teller("redis"))
	time.Sleep(w.between(0, time.Second))
	w.replaceRedis(replica, length)
}

// splitRedis promotes a replica, and leaves some servers with the old primary.
func (w *world) splitRedis(length time.Duration) {
	replica := w.redis.Clone(w.trace.teller("promoted"))
	time.Sleep(w.between(0, 300*time.Millisecond))
	for _, m := range w.servers {
		if w.oneIn(2) {
			m.otherRedis = w.redis
			w.trace.say(m.name, "stays with the old primary")
		}
	}
	w.replaceRedis(replica, 0)
	time.Sleep(length)
	for _, m := range w.servers {
		m.otherRedis = nil
	}
}

func (w *world) restoreLedger(length time.Duration) {
	backup := w.ledger.Clone()
	time.Sleep(w.between(0, 3*time.Second))
	w.ledger.Crash()
	w.ledger, w.harm.ledgerForgot = backup, true
	w.trace.say("ledger", "is back at a backup")
	for i, row := range backup.Rows() {
		if w.shops[i].lostHistory = ""; backup.Lacks(w.redis, row.Ref) {
			w.shops[i].lostHistory = row.History
		}
	}
	w.snag(toLedger, nil, refused, length)
}

func (w *world) changeDurability(time.Duration) {
	s, to := pick(w, w.shops...), pick(w, shop.Sync, shop.Async)
	s.wasAsync = s.wasAsync || to == shop.Async
	w.rebuild(s, supervisor.Rebuild{Change: func(settings *shop.Settings) { settings.Durability = to }})
}

// rebuild tries once, on any server.
func (w *world) rebuild(s *subject, how supervisor.Rebuild) {
	p := w.anyServer().process
	if p == nil || p.engine == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	running, err := p.engine.Shop(ctx, s.id)
	if err == nil {
		err = running.Rebuild(ctx, how)
	}
	w.trace.say(p.name, "has rebuilt %s for an operator, with the error %v", s.id, err)
}

// acceptLedgerLosses is the operator who sets a halted shop going again.
func (w *world) acceptLedgerLosses(ctx context.Context) {
	for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		for i, row := range w.ledger.Rows() {
			if row.Halted && w.harm.ledgerForgot {
				w.rebuild(w.shops[i], supervisor.Rebuild{Accept: recovery.Accept{LedgerLoss: true}})
			}
		}
	}
}
