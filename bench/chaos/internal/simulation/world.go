// Package simulation runs real servers over stores in memory and a virtual clock, breaks all that a seed
// says, and judges the result with the chaos checkers. Command simulate builds and runs it.
package simulation

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"till/bench/chaos/internal/history"
	"till/bench/chaos/internal/memory"
	"till/bench/chaos/internal/traffic"
	"till/ledger"
	"till/shop"
)

// What must follow the last fault.
const (
	sellsWithin = 5 * time.Second
	// backWithin allows for the longest that a Redis which keeps failing a shop is left without it.
	backWithin   = 45 * time.Second
	drainsWithin = 5 * time.Second
)

// A world is one seed's servers, stores and clients.
type world struct {
	rand  *rand.Rand
	trace *Trace

	servers []*machine
	redis   *memory.Redis
	ledger  *memory.Ledger
	// latency is the usual time for which a call is on its way to a store.
	latency   time.Duration
	outboxCap int64
	snags     []*snag
	isStormy  bool
	// afterCall lets a test strike at one exact point: when a store has run a call, and has yet to answer.
	afterCall func(name string)

	shops []*subject
	harm  harm
}

// A subject is a shop with its clients.
type subject struct {
	*traffic.Driver
	id       string
	wasAsync bool
	// lostHistory is the one that Redis can show to have lost commits.
	lostHistory string
	// resumed is from the last fault until every server sold from Redis again.
	resumed history.Span
}

// harm is what the faults have done that till's promises make allowance for.
type harm struct {
	redisForgot, ledgerForgot, wrongClocks bool
	astray                                 []history.Span
}

func newWorld(seed uint64, t *Trace) *world {
	return &world{
		rand: rand.New(rand.NewPCG(seed, 0)), trace: t, isStormy: seed%4 == 3, afterCall: func(string) {},
		redis: memory.NewRedis(t.teller("redis")), ledger: memory.NewLedger(t.teller("ledger")),
	}
}

// Run plays a seed, in a bubble of package synctest. It returns what was wrong.
func Run(seed uint64, t *Trace) (problems []string) {
	w := newWorld(seed, t)
	w.latency = pick(w, 100*time.Microsecond, time.Millisecond, 5*time.Millisecond)
	w.outboxCap = pick[int64](w, 0, 0, 0, 40)
	for i := range 1 + w.rand.IntN(5) {
		w.servers = append(w.servers, &machine{world: w, name: fmt.Sprint("server-", i), committing: make(chan struct{})})
	}
	defer w.end()
	if err := w.open(); err != nil {
		return []string{err.Error()}
	}
	if err := w.driveThroughFaults(); err != nil {
		return []string{err.Error()}
	}
	return w.judge()
}

// open creates the shops. In some seeds a day or a period then ends during the faults.
func (w *world) open() error {
	const day = 24 * time.Hour
	time.Sleep(pick(w, day/2, day/2, day/2, day-w.between(0, 4*time.Second)))
	service := traffic.Service{Key: adminKey, Simulated: w}
	for _, m := range w.servers {
		m.start()
		service.URLs = append(service.URLs, "http://"+m.name)
	}
	for i := range pick(w, 1, 1, 1, 2) {
		durability := pick(w, shop.Sync, shop.Sync, shop.Async)
		s := &subject{id: fmt.Sprint(durability, "-", i), wasAsync: durability == shop.Async}
		var err error
		if s.Driver, err = traffic.Open(context.Background(), service, s.id, string(durability), rand.New(rand.NewPCG(w.rand.Uint64(), 0))); err != nil {
			return err
		}
		w.shops = append(w.shops, s)
	}
	if w.oneIn(8) {
		w.withoutServers(w.servers, day-w.between(0, 4*time.Second))
	}
	return nil
}

// driveThroughFaults keeps up the traffic until the faults are over, and every shop is back in Redis.
func (w *world) driveThroughFaults() error {
	ctx, stop := context.WithCancel(context.Background())
	var clients sync.WaitGroup
	defer clients.Wait()
	defer stop()
	rate := pick(w, 20, 30, 60) / len(w.shops)
	for _, s := range w.shops {
		clients.Go(func() { s.Drive(ctx, rate) })
		clients.Go(func() { s.Watch(ctx) })
	}
	clients.Go(func() { w.acceptLedgerLosses(ctx) })
	w.injectFaults()

	healed := time.Now()
	w.trace.say("faults", "are over")
	for _, s := range w.shops {
		s.WindDown()
	}
	for _, s := range w.shops {
		if !await(backWithin, func() bool { _, isBack := s.BackInRedis(healed); return isBack }) {
			return fmt.Errorf("%s is not selling from Redis on every server %v after the last fault", s.id, backWithin)
		}
		s.resumed = history.Span{From: healed, To: time.Now()}
	}
	return nil
}

func (w *world) judge() (problems []string) {
	if w.oneIn(3) { // What is left in the outboxes is then no living server's own.
		w.withoutServers(w.servers, 0)
	}
	if err := w.awaitRest(); err != nil {
		problems = append(problems, "not at rest: "+err.Error())
	}
	for i, s := range w.shops {
		s.Retry(context.Background())
		err := s.ReadBooks(context.Background())
		found := s.History()
		found.WrongClocks, found.Restored, found.Astray = w.harm.wrongClocks, w.harm.ledgerForgot, w.harm.astray
		if err == nil {
			for _, problem := range found.Check(w.harm.ledgerForgot || w.harm.redisForgot && s.wasAsync).Problems {
				err = errors.Join(err, errors.New(problem))
			}
		}
		if pause := found.LongestPause(s.resumed); pause > sellsWithin {
			err = errors.Join(err, fmt.Errorf("nothing was confirmed for %v after the last fault", pause))
		}
		if w.ledger.Rows()[i].History == s.lostHistory {
			err = errors.Join(err, errors.New("the ledger lost commits that Redis knew of, and the shop went on unhalted"))
		}
		if err != nil {
			problems = append(problems, s.id+": "+err.Error())
		}
	}
	return problems
}

// awaitRest waits once more if upkeep has put new entries in an outbox meanwhile.
func (w *world) awaitRest() error {
	isAtRest := func() bool { return w.ledger.Audit(w.redis) == nil }
	sameHead := func(a, b ledger.ShopRow) bool { return a.Head.Position == b.Head.Position }
	if before := w.ledger.Rows(); !await(drainsWithin, isAtRest) && !slices.EqualFunc(before, w.ledger.Rows(), sameHead) {
		await(drainsWithin, isAtRest)
	}
	return w.ledger.Audit(w.redis)
}

// end lets every goroutine finish, as a bubble needs.
func (w *world) end() {
	for _, m := range w.servers {
		m.kill()
	}
	time.Sleep(time.Minute)
}

// await reports whether something has come true in time.
func await(within time.Duration, isTrue func() bool) bool {
	for began := time.Now(); !isTrue(); time.Sleep(100 * time.Millisecond) {
		if time.Since(began) > within {
			return false
		}
	}
	return true
}

func (w *world) oneIn(n int) bool { return w.rand.IntN(n) == 0 }

func (w *world) between(least, most time.Duration) time.Duration {
	return least + time.Duration(w.rand.Int64N(int64(most-least)))
}

func pick[T any](w *world, from ...T) T { return from[w.rand.IntN(len(from))] }
