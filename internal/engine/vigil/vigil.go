// Package vigil works out whether a shop's buyers can pay. While they cannot, no hold may expire,
// and afterwards some holds are owed a grace. It does no I/O.
//
// Outages are measured by the real clock, whatever time the shop lives by.
package vigil

import (
	"sync"
	"time"

	"till/shop"
)

const (
	// DefaultPatience is the longest silence that is no outage.
	DefaultPatience = time.Second
	// longOutage, in patiences, is what earns a grace for holds that have not run out.
	longOutage = 5
	// ahead is how soon a hold must run out to be at stake. A later one gains nothing by any grace.
	ahead = shop.MaxGraceSeconds*1000 + 5000
	// forever is the silence of a shop that nobody has been heard to watch.
	forever = 100_000 * time.Hour
)

// A Vigil is one server's watch over one shop. It is safe for concurrent use.
type Vigil struct {
	patience time.Duration
	shopTime func() time.Time

	mu                 sync.Mutex
	hasLooked, atStake bool
	// unsure means that the ledger has lagged, so that only a review may find nothing at stake.
	unsure bool
	// awake is the last time at which the shop could confirm, and owed no grace.
	awake time.Time
	// able is the last at which it could, grace or no grace. It has been so without a break since ableFrom.
	able, ableFrom time.Time
	proven         shop.Instant
	// These are when each store was last found to be doing its part.
	redis, ledger moment
	revision      int64
	// asked is when the first batch was formed since one was last answered. Stores that answer a look may still fail all work.
	asked moment
}

// A moment is a time by both clocks.
type moment struct {
	time.Time
	inShop shop.Instant
}

func (v *Vigil) now() moment { return moment{time.Now(), shop.InstantOf(v.shopTime())} }

// New returns the vigil of a shop that is taken to be in an outage until more is known.
func New(patience time.Duration, shopTime func() time.Time) *Vigil {
	return &Vigil{patience: patience, shopTime: shopTime, atStake: true, awake: time.Now().Add(-forever)}
}

// SawNewShop takes note that the shop has never had a hold.
func (v *Vigil) SawNewShop() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.awake = time.Now()
}

// SawHolds takes note of when the shop's first hold runs out, which is zero if it has none. A ledger
// that lags may have others, which would count again after a failover, and so may one that has yet to hear of a silence.
func (v *Vigil) SawHolds(first shop.Instant, lag time.Duration) {
	v.mu.Lock()
	defer v.mu.Unlock()
	wasSilent := v.hasLooked && time.Since(v.awake) > v.patience
	v.unsure, v.hasLooked = v.unsure || lag > v.patience || wasSilent, true
	if v.atStake = v.unsure || first != 0 && first < shop.InstantOf(v.shopTime())+ahead; !v.atStake {
		v.awake = time.Now()
	}
}

// AtStake reports whether an outage could matter to any hold, as far as is known.
func (v *Vigil) AtStake() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.atStake
}

// SawRedis takes note that Redis would decide a confirmation, or is not needed for one.
func (v *Vigil) SawRedis() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.redis = v.now()
}

// SawLedger takes note of when the ledger last heard that the shop was awake, and of signs that it would commit.
func (v *Vigil) SawLedger(awake time.Time, free bool, revision int64) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if awake.After(v.awake) {
		v.awake = awake
	}
	if free || revision != v.revision {
		v.ledger = v.now()
	}
	v.revision = revision
}

// SawBatch takes note that this server has work for the shop.
func (v *Vigil) SawBatch() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.asked.IsZero() {
		v.asked = v.now()
	}
}

// SawAnswer takes note that some of it was done.
func (v *Vigil) SawAnswer() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.asked = moment{}
}

// NeedsAnswer reports whether the shop will count as unable until some work is done.
func (v *Vigil) NeedsAnswer() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return !v.asked.IsZero() && time.Since(v.asked.Time) > v.patience/4
}

// Awake returns when the shop was last known to be able to confirm.
func (v *Vigil) Awake() time.Time {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.awake
}

// Proven returns the shop's time when this server last found it able to confirm. A hold that had
// run out by then has had all its time.
func (v *Vigil) Proven() shop.Instant {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.proven
}

// Paused returns the upkeep that must wait, given how far the ledger may be behind.
func (v *Vigil) Paused(lag time.Duration) shop.Paused {
	v.mu.Lock()
	defer v.mu.Unlock()
	doubtful := time.Since(v.awake) > v.patience/2
	// A turn need not wait for other holds' grace, nor for mere doubt: if that proves an outage, its hold has grace too.
	return shop.Paused{Holds: doubtful, Turns: doubtful && v.atStake && time.Since(v.able) > v.patience || lag > v.patience*9/5}
}

// An Outage is one that has just ended.
type Outage struct {
	Long  bool
	ended time.Time
}

// Review draws the conclusion of what has been seen. If that is an outage which has ended, the caller
// must give grace, and then call Resume.
func (v *Vigil) Review(needsLedger bool) *Outage {
	v.mu.Lock()
	defer v.mu.Unlock()
	able := v.redis
	if needsLedger && v.ledger.Before(able.Time) {
		able = v.ledger
	}
	if !v.asked.IsZero() && v.asked.Before(able.Time) {
		able = v.asked
	}
	if able.Sub(v.able) > v.patience {
		v.ableFrom = able.Time
	}
	v.able = able.Time
	isAble := time.Since(able.Time) < v.patience/2
	switch silence := able.Sub(v.awake); {
	case silence <= v.patience:
		v.unsure = v.unsure && !isAble
		if v.proven = able.inShop; silence > 0 {
			v.awake = able.Time
		}
	case isAble:
		return &Outage{Long: silence > longOutage*v.patience, ended: v.ableFrom}
	}
	return nil
}

// Resume lets holds expire again, unless another outage has come while the grace for this one was being given.
func (v *Vigil) Resume(after *Outage) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if after.ended.Equal(v.ableFrom) && v.able.After(v.awake) {
		v.awake, v.unsure = v.able, false
	}
}
