// Package recovery replaces a shop's state in Redis with one rebuilt from the ledger:
// seal, drain, fence, load, open.
//
// Any number of servers may try at once, and any of them may die between two steps. Each attempt
// takes an epoch of its own by compare-and-set, so the last to fence is the only one to open.
package recovery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"till/internal/backend"
	"till/ledger"
	"till/lua/store"
	"till/shop"
)

const (
	// Lease is how long other servers leave a recovery alone after its last sign of life.
	Lease = 2 * time.Second

	redisTimeout = 1500 * time.Millisecond
	maxAttempts  = 4
)

var (
	// ErrHalted means that the ledger has lost commits, and no operator has accepted that.
	ErrHalted = errors.New("the ledger is behind what it once committed")
	// ErrRedisDown means that Redis did not answer, and nothing was changed.
	ErrRedisDown = errors.New("no answer from Redis")
)

// A Step is a stage of a recovery.
type Step string

// The steps, in order.
const (
	Seal    Step = "seal"
	Drain   Step = "drain"
	Fence   Step = "fence"
	Retire  Step = "retire"
	Load    Step = "load"
	CatchUp Step = "catch-up"
	Open    Step = "open"
)

// Accept lists the risks that only an operator may take.
type Accept struct {
	// RedisLoss fences an async shop whose Redis does not answer, although that Redis may hold
	// confirmed orders.
	RedisLoss bool
	// LedgerLoss carries on from a ledger that has lost commits.
	LedgerLoss bool
	// NewLedger takes the shop's keys in Redis from the database that has had them.
	NewLedger bool
}

// A Recovery is one run, for one shop.
type Recovery struct {
	Redis  backend.Redis
	Ledger backend.Ledger

	// Planned means that it was asked for. It then takes over from any other recovery.
	Planned bool
	// Change edits the settings that the shop reopens with.
	Change func(*shop.Settings)
	Accept Accept
	// LeavesTrail means that the rebuild itself was asked for, and not just a change that needs one.
	LeavesTrail bool

	// SkipRedis spares a sync shop another wait for a Redis that has just failed to answer.
	SkipRedis bool
	// Pause leaves a sync shop with the ledger for this long, instead of loading Redis now.
	Pause time.Duration
	// Grace is how long an async shop waits for entries that only other servers still hold.
	Grace time.Duration

	// Progress is called before each step, and again with a count as a load goes on.
	Progress func(step Step, loaded int)
	// Fenced, if it is set, is called when this run has ended an epoch.
	Fenced func()
	// Saw is called with each state of the shop's row, and the time at which it was asked for.
	Saw func(row ledger.ShopRow, asked time.Time)

	row ledger.ShopRow
}

// Run recovers a shop that was seen in the given state. Unless it is planned, it does nothing if
// another recovery has moved the shop on since.
func (r *Recovery) Run(ctx context.Context, seen ledger.ShopRow) (err error) {
	r.row = seen
	for range maxAttempts {
		err = r.attempt(ctx)
		switch {
		case errors.Is(err, ledger.ErrOvertaken) && !r.Planned:
			return nil
		case errors.Is(err, ledger.ErrOvertaken):
			if err := r.yield(ctx); err != nil {
				return err
			}
		case !errors.Is(err, store.ErrLoadRefused) && !errors.Is(err, errOutdated):
			return err
		}
	}
	return err
}

// yield lets the recovery that overtook this one finish, or two planned ones would fence each
// other's loads for ever.
func (r *Recovery) yield(ctx context.Context) error {
	for {
		err := r.learn(func() (ledger.ShopRow, error) { return r.Ledger.Shop(ctx, r.row.Ref) })
		if err != nil || !r.row.Leased {
			return err
		}
		if err := poll(ctx); err != nil {
			return err
		}
	}
}

// poll waits before the next look at something that another server is doing.
func poll(ctx context.Context) error {
	select {
	case <-time.After(25 * time.Millisecond):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *Recovery) attempt(ctx context.Context) error {
	anchor, redisErr := r.readAnchor(ctx)
	if redisErr != nil && r.row.DecidedBy != shop.ByRedis && !r.Planned {
		return redisErr // Already fenced: there is nothing to do until Redis is back.
	}
	if !r.SkipRedis { // Otherwise a crowd is waiting, and the fence itself checks the row.
		if err := r.readRow(ctx); err != nil {
			return err
		}
	}
	if redisErr == nil {
		if redisErr = r.stopEpoch(ctx, anchor); redisErr != nil && !errors.Is(redisErr, ErrRedisDown) {
			return redisErr
		}
	}
	if r.row.Halted && !r.Accept.LedgerLoss {
		return ErrHalted
	}
	settings := r.row.Settings
	if r.Change != nil {
		r.Change(&settings)
	}
	if redisErr != nil && !r.mayFenceBlind(settings) {
		return redisErr
	}

	stayWithLedger, lease := redisErr != nil || r.Pause > 0, Lease
	if stayWithLedger {
		lease = r.Pause
	}
	if err := r.fence(ctx, anchor, settings, lease, r.forTrail(anchor.Mark, redisErr)); err != nil || stayWithLedger {
		return err
	}
	return r.rebuild(ctx)
}

// readRow fails with ErrOvertaken if the reason for an unplanned recovery has passed.
func (r *Recovery) readRow(ctx context.Context) error {
	seen := r.row
	if err := r.learn(func() (ledger.ShopRow, error) { return r.Ledger.Shop(ctx, seen.Ref) }); err != nil {
		return err
	}
	if !r.Planned && (r.row.Head.Epoch != seen.Head.Epoch || r.row.DecidedBy != seen.DecidedBy) {
		return ledger.ErrOvertaken
	}
	return r.row.CheckFormat()
}

// stopEpoch makes sure that the keys are this ledger's to replace, and saves what they hold.
func (r *Recovery) stopEpoch(ctx context.Context, anchor store.Anchor) error {
	if !r.Accept.NewLedger {
		current := store.WholeKeyspace(r.row.ID, r.row.Head.Epoch)
		if err := withRedis(ctx, func(ctx context.Context) error { return r.Redis.CheckOwner(ctx, anchor, current) }); err != nil {
			return err
		}
	}
	if err := r.checkLedger(ctx, anchor); err != nil {
		return err
	}
	err := withRedis(ctx, func(ctx context.Context) error { return r.Redis.Claim(ctx, r.row.ID, r.Accept.NewLedger) })
	if err != nil || r.row.DecidedBy != shop.ByRedis {
		return err
	}
	return r.sealAndDrain(ctx)
}

// forTrail says what the fence gives up, given the last position that Redis knows to have been committed.
func (r *Recovery) forTrail(mark shop.Position, redisErr error) *ledger.Rebuild {
	if !r.LeavesTrail {
		return nil
	}
	rebuild := &ledger.Rebuild{}
	for name, isAccepted := range map[string]bool{"redis_loss": r.Accept.RedisLoss, "ledger_loss": r.Accept.LedgerLoss, "new_ledger": r.Accept.NewLedger} {
		if isAccepted {
			rebuild.Accepted = append(rebuild.Accepted, name)
		}
	}
	if slices.Sort(rebuild.Accepted); r.row.Halted || redisErr != nil && r.redisMayHoldOrders() {
		rebuild.Lost = &ledger.Lost{From: r.row.Head.Seq + 1}
		if mark.Seq > r.row.Head.Seq {
			rebuild.Lost.To = &mark.Seq
		}
	}
	return rebuild
}

func (r *Recovery) redisMayHoldOrders() bool {
	return r.row.DecidedBy == shop.ByRedis && r.row.Settings.Durability == shop.Async
}

func (r *Recovery) fence(ctx context.Context, anchor store.Anchor, settings shop.Settings, lease time.Duration, asked *ledger.Rebuild) error {
	r.Progress(Fence, 0)
	epoch := slices.Max(slices.Concat(anchor.Epochs, []int64{r.row.Head.Epoch, r.row.LostEpoch})) + 1
	err := r.learn(func() (ledger.ShopRow, error) { return r.Ledger.Fence(ctx, r.row, epoch, settings, lease, asked) })
	if err == nil && r.Fenced != nil {
		r.Fenced()
	}
	return err
}

// mayFenceBlind reports whether the shop may be fenced without a word from Redis. Nothing that
// a sync shop confirmed is there alone, and the shop goes on selling.
func (r *Recovery) mayFenceBlind(next shop.Settings) bool {
	return r.Accept.RedisLoss || !r.redisMayHoldOrders() && next.Durability == shop.Sync
}

func (r *Recovery) readAnchor(ctx context.Context) (anchor store.Anchor, err error) {
	if r.SkipRedis {
		return anchor, ErrRedisDown
	}
	err = withRedis(ctx, func(ctx context.Context) error {
		anchor, err = r.Redis.Anchor(ctx, r.row.ID)
		return err
	})
	return anchor, err
}

// checkLedger halts the shop if the ledger lacks a position that Redis was told is committed.
// It comes before any write to Redis, which may now be the only copy of what was lost.
func (r *Recovery) checkLedger(ctx context.Context, anchor store.Anchor) error {
	isLeftover, err := r.isLeftover(ctx, anchor.MarkShop)
	if err != nil {
		return err
	}
	if mark := anchor.Mark; mark.Epoch > r.row.LostEpoch && !isLeftover {
		committed, err := r.Ledger.Committed(ctx, r.row.Number, mark)
		if err == nil && !committed[mark.Token] {
			err = r.learn(func() (ledger.ShopRow, error) { return r.Ledger.Halt(ctx, r.row.Ref, mark.Epoch) })
		}
		if err != nil {
			return err
		}
	}
	if r.row.Halted && !r.Accept.LedgerLoss {
		return ErrHalted
	}
	return nil
}

// isLeftover reports whether keys with a shop number are those of a deleted shop that had this one's id. A Redis
// that loses its last writes brings them back.
func (r *Recovery) isLeftover(ctx context.Context, number int32) (bool, error) {
	if number == 0 || number == r.row.Number {
		return false, nil
	}
	return r.Ledger.WasDeleted(ctx, shop.Ref{ID: r.row.ID, Number: number})
}

// learn makes a call to the ledger, and keeps the row that it returns.
func (r *Recovery) learn(call func() (ledger.ShopRow, error)) error {
	asked := time.Now()
	row, err := call()
	if row.Number != 0 {
		r.row = row
		r.Saw(row, asked)
	}
	return err
}

// keyspace names the keys of the row's epoch.
func (r *Recovery) keyspace() store.Keyspace {
	return store.NewKeyspace(r.row.ID, r.row.Head.Epoch, r.row.Settings.RankingDays).Of(r.row.Number)
}

// withRedis bounds a call, and tells a Redis that does not answer from one that answers no.
func withRedis(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, redisTimeout)
	defer cancel()
	err := call(ctx)
	_, newer := errors.AsType[shop.NewerError](err)
	if err == nil || newer || errors.Is(err, store.ErrBroken) || errors.Is(err, store.ErrLoadRefused) || errors.Is(err, store.ErrForeign) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrRedisDown, err)
}
