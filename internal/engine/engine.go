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
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"till/internal/engine/feed"
	"till/internal/engine/mode"
	"till/internal/engine/outage"
	"till/internal/engine/supervisor"
	"till/internal/recovery"
	"till/ledger"
	"till/lua"
	"till/shop"
)

// Defaults of a Config.
const (
	DefaultMaxBatch  = 512
	DefaultMaxQueue  = 4096
	DefaultOutboxCap = 500_000

	DefaultRedisTimeout = 1500 * time.Millisecond
)

// MaxBatchLimit is the largest MaxBatch that keeps a script call short.
const MaxBatchLimit = 1024

// requestTimeout bounds every request but a long poll, a rebuild and an audit.
const requestTimeout = 5 * time.Second

// A Config sets up an Engine. Only the stores are required.
type Config struct {
	Redis  *lua.Store
	Ledger *ledger.Ledger
	Log    *slog.Logger

	MaxBatch  int   // Requests in one step.
	MaxQueue  int   // Requests that may wait for one shop.
	OutboxCap int64 // Events that an async shop may be ahead of the ledger.

	// RedisTimeout is how long a call may take before Redis counts as down.
	RedisTimeout time.Duration
	// Now is the time that shops live by. Tests move it.
	Now func() time.Time

	// OnBatch and OnRebuild are for metrics. They must be quick.
	OnBatch   func(by shop.Decider, requests int)
	OnRebuild func(err error)
}

// An Engine is safe for concurrent use.
type Engine struct {
	config   Config
	redis    *lua.Store
	ledger   *ledger.Ledger
	log      *slog.Logger
	ctx      context.Context // Ends all background work.
	cancel   context.CancelFunc
	feed     *feed.Feed
	warnOnce func(shopID string)
	auditing chan struct{} // One audit runs at a time, so that rebuilds are not left waiting.

	mu    sync.RWMutex
	shops map[string]*Shop

	redisUp, ledgerUp atomic.Bool
}

// Start returns a running engine, after a first look at every shop: one whose ledger was restored
// while no server ran must be halted before it takes a request.
func Start(ctx context.Context, config Config) *Engine {
	config.MaxBatch = cmp.Or(config.MaxBatch, DefaultMaxBatch)
	config.MaxQueue = cmp.Or(config.MaxQueue, DefaultMaxQueue)
	config.OutboxCap = cmp.Or(config.OutboxCap, DefaultOutboxCap)
	config.RedisTimeout = cmp.Or(config.RedisTimeout, DefaultRedisTimeout)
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
		shops: map[string]*Shop{}, feed: feed.New(config.Ledger), auditing: make(chan struct{}, 1),
	}
	e.ctx, e.cancel = context.WithCancel(context.WithoutCancel(ctx))
	e.warnOnce = e.fsyncWarning(ctx)
	e.redisUp.Store(true)
	e.ledgerUp.Store(true)
	e.sweep()
	go e.keepSweeping()
	go e.finishUpgrade()
	return e
}

// fsyncWarning returns a function that warns of the first async shop on a Redis without fsync.
func (e *Engine) fsyncWarning(ctx context.Context) func(string) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	setting := e.redis.FsyncGap(ctx)
	var once sync.Once
	return func(shopID string) {
		if setting != "" {
			once.Do(func() {
				e.log.Warn("Redis does not fsync each write, so async shops can lose confirmed orders if it crashes; "+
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

// Shop returns the shop with the given id.
func (e *Engine) Shop(ctx context.Context, id string) (*Shop, error) {
	e.mu.RLock()
	s := e.shops[id]
	e.mu.RUnlock()
	if s != nil {
		return s, nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	asked := time.Now()
	row, err := e.ledger.ShopForReader(ctx, id)
	if errors.Is(err, ledger.ErrNotFound) {
		return nil, &shop.Refusal{Code: shop.ShopNotFound}
	}
	if err != nil {
		return nil, err
	}
	return e.adopt(row, asked)
}

// CreateShop creates a shop, or returns the one that exists with the same settings.
func (e *Engine) CreateShop(ctx context.Context, id string, settings shop.Settings) (s *Shop, created bool, err error) {
	calendar, err := shop.NewCalendar(settings.TimeZone, settings.DayStartsAt)
	if err != nil {
		return nil, false, err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	asked, now := time.Now(), e.config.Now()
	row, created, err := e.ledger.CreateShop(ctx, id, settings, shop.InstantOf(now), calendar.Day(now), recovery.Lease)
	if err != nil {
		return nil, false, err
	}
	if row.Settings != settings {
		return nil, false, &shop.Refusal{Code: shop.SettingsDiffer}
	}
	if s, err = e.adopt(row, asked); err != nil {
		return nil, false, err
	}
	if created { // If Redis cannot take the shop now, a sweep loads it later.
		s.tracker.Report(s.Rebuild(ctx, supervisor.Rebuild{}))
	}
	if s.tracker.State().Mode == mode.Foreign {
		return nil, false, outage.ErrForeign
	}
	return s, created, nil
}

// Shops returns the shops after the given id, in order.
func (e *Engine) Shops(ctx context.Context, after string, limit int) ([]*Shop, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	asked := time.Now()
	rows, err := e.ledger.Shops(ctx, after, limit)
	shops := make([]*Shop, 0, len(rows))
	for _, row := range rows {
		if s, err := e.adopt(row, asked); err == nil {
			shops = append(shops, s)
		}
	}
	return shops, err
}

// Events is Shop.Events, for a reader that has only the shop's id.
func (e *Engine) Events(ctx context.Context, id string, after int64, limit int, wait time.Duration) ([]ledger.Event, error) {
	s, err := e.Shop(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.Events(ctx, after, limit, wait)
}

// adopt returns the Shop for a row that has just been read, and tells it of the row.
func (e *Engine) adopt(row ledger.ShopRow, asked time.Time) (s *Shop, err error) {
	if row.Settings.Durability == shop.Async {
		e.warnOnce(row.ID)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if s = e.shops[row.ID]; s == nil {
		if s, err = newShop(e, row); err != nil {
			return nil, err
		}
		e.shops[row.ID] = s
	}
	s.tracker.SawRow(row, asked)
	return s, nil
}

// forget drops a shop that the ledger no longer has.
func (e *Engine) forget(s *Shop) {
	st := s.tracker.State()
	e.mu.Lock()
	delete(e.shops, st.ID)
	e.mu.Unlock()
	s.tracker.Saw(st, mode.RowMissing, nil)
	s.relay.Abandon()
}

func (e *Engine) all() []*Shop {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return slices.Collect(maps.Values(e.shops))
}
