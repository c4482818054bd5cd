// Package engine runs shops. It gathers requests into batches, has Redis or the ledger decide
// them, and sweeps for work that is due. The packages below it are the parts of a running shop
// that stand alone.
//
// No server is special. Each keeps a Shop for every shop in the ledger, and an idle one has no
// goroutine or timer of its own.
package engine

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"till/internal/backend"
	"till/internal/engine/feed"
	"till/internal/engine/supervisor"
	"till/internal/engine/vigil"
	"till/internal/fair"
	"till/internal/gather"
	"till/shop"
	"till/shop/plan"
)

// Defaults of a Config.
const (
	DefaultMaxBatch  = 512
	DefaultMaxQueue  = 4096
	DefaultOutboxCap = 500_000
)

// MaxBatchLimit is the largest MaxBatch that keeps a script call short.
const MaxBatchLimit = 1024

// RequestTimeout bounds every request but a long poll, a rebuild and an audit.
const RequestTimeout = 5 * time.Second

// A Config sets up an Engine. Only the stores are required.
type Config struct {
	Redis  backend.Redis
	Ledger backend.Ledger
	Log    *slog.Logger
	// Rush is told of the writes in progress.
	Rush *gather.Rush

	MaxBatch  int   // Requests in one step.
	MaxQueue  int   // Requests that may wait for one shop.
	OutboxCap int64 // Events that an async shop may be ahead of the ledger.

	// RedisTimeout is how long a call may take before Redis counts as down. Zero leaves that to each shop's durability.
	RedisTimeout time.Duration
	// OutagePatience is how long a shop may be unable to confirm before its holds are owed a grace.
	OutagePatience time.Duration
	// Now is the time that shops live by. Tests move it.
	Now func() time.Time

	// OnBatch and OnRebuild are for metrics. They must be quick.
	OnBatch   func(by shop.Decider, requests int)
	OnRebuild func(err error)
}

// An Engine is safe for concurrent use.
type Engine struct {
	definitions plan.Cache
	config      Config
	redis       backend.Redis
	ledger      backend.Ledger
	log         *slog.Logger
	ctx         context.Context // Ends all background work.
	cancel      context.CancelFunc
	feed        *feed.Feed
	lanes       *gather.Lanes
	reloads     *semaphore.Weighted
	warnOnce    func(shopID string)

	audits, ledgerPolls *fair.Room[int32]

	mu       sync.RWMutex
	shops    map[string]*Shop
	byNumber map[int32]*Shop

	redisUp, ledgerUp     atomic.Bool
	purging, rewritingAOF atomic.Bool
	folding               atomic.Bool
	watch                 watch
	ledgerClock           atomic.Pointer[reading] // Nil until the first pulse.
}

// Start returns a running engine, after a first look at every shop: one whose ledger was restored
// while no server ran must be halted before it takes a request.
func Start(ctx context.Context, config Config) *Engine {
	config.MaxBatch = cmp.Or(config.MaxBatch, DefaultMaxBatch)
	config.MaxQueue = cmp.Or(config.MaxQueue, DefaultMaxQueue)
	config.OutboxCap = cmp.Or(config.OutboxCap, DefaultOutboxCap)
	config.OutagePatience = cmp.Or(config.OutagePatience, vigil.DefaultPatience)
	config.Rush = cmp.Or(config.Rush, &gather.Rush{})
	if config.Now == nil {
		config.Now = time.Now
	}
	if config.OnBatch == nil {
		config.OnBatch = func(shop.Decider, int) {}
	}
	if config.OnRebuild == nil {
		config.OnRebuild = func(error) {}
	}
	e := &Engine{
		config: config, redis: config.Redis, ledger: config.Ledger, log: cmp.Or(config.Log, slog.Default()),
		shops: map[string]*Shop{}, byNumber: map[int32]*Shop{},
		feed: feed.New(config.Ledger, config.Rush), lanes: gather.NewLanes(stepLanes, lanePatience), reloads: semaphore.NewWeighted(supervisor.MaxReloads),
		audits: fair.NewRoom[int32](maxAudits), ledgerPolls: fair.NewRoom[int32](maxLedgerPolls),
	}
	e.ctx, e.cancel = context.WithCancel(context.WithoutCancel(ctx))
	e.warnOnce = e.fsyncWarning(ctx)
	e.redisUp.Store(true)
	e.ledgerUp.Store(true)
	e.startWatch()
	e.sweep()
	go e.keepSweeping()
	go e.keepTakingPulses()
	return e
}

// fsyncWarning returns a function that warns of the first async shop on a Redis without fsync.
func (e *Engine) fsyncWarning(ctx context.Context) func(string) {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	setting := e.redis.FsyncGap(ctx)
	var once sync.Once
	return func(shopID string) {
		if setting != "" {
			once.Do(func() {
				e.log.Warn("Redis does not fsync each write, so async shops can lose confirmed orders if it crashes, "+
					"or, if it has no AOF, wait for the ledger; "+
					"set appendonly yes and appendfsync always, or make them sync", "setting", setting, "shop", shopID)
			})
		}
	}
}

// Close relays what it can before ctx ends, then stops all work. Requests must have ended.
func (e *Engine) Close(ctx context.Context) {
	defer e.cancel()
	for _, s := range e.all() {
		if err := s.relay.Flush(ctx); err != nil {
			s.tracker.Log.Warn("entries are left in the outbox for another server to relay", "error", err)
		}
	}
}
