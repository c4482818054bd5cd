package ledger

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"till/ledger/trail"
	"till/ledger/webhooks"
	"till/shop"
)

// ErrOvertaken means that the shop's epoch or decider is no longer what the caller began with.
var ErrOvertaken = errors.New("another recovery has taken the shop over")

// Lacks reports whether a position that was once committed is beyond the head, and the loss
// has not been noticed yet.
func (r *ShopRow) Lacks(committed shop.Position) bool {
	return committed.Entry > r.Head.Entry && committed.Epoch > r.LostEpoch
}

// SameEpoch reports whether no recovery has moved the shop on, from one row to the other.
func (r *ShopRow) SameEpoch(other ShopRow) bool {
	return r.Head.Epoch == other.Head.Epoch && r.DecidedBy == other.DecidedBy && r.LostEpoch == other.LostEpoch
}

// Fence moves a shop to a higher epoch, in which Redis does not decide yet, and leases its
// recovery to the caller. From then on no entry of an earlier epoch can be committed. It also
// ends a halt with a new history, and stores those settings that can change.
func (l *Ledger) Fence(ctx context.Context, from ShopRow, epoch int64, settings shop.Settings, lease time.Duration, asked *Rebuild) (ShopRow, error) {
	return l.inCompany(ctx, 0, newJob(from.Ref, func(t *Tx, queries *pgx.Batch) error {
		if !t.Shop.SameEpoch(from) {
			return ErrOvertaken
		}
		if t.Shop.Halted { // The seqs after the head will go to other events than they once did.
			queries.Queue(`UPDATE till.shops SET history = gen_random_uuid() WHERE number = $1`, t.Shop.Number)
			webhooks.QueueLedgerLoss(queries, t.Shop.Number)
		}
		if asked != nil {
			trail.OriginOf(ctx).Queue(queries, trail.Change{Action: trail.ShopRebuilt, Shop: from.Number, Detail: asked})
		}
		if settings != t.Shop.Settings {
			after := &allSettings{settings, t.Shop.Money()}
			trail.OriginOf(ctx).Queue(queries, settingsChange(trail.ShopChanged, from.Number, t.Shop.allSettings(), after))
		}
		t.queueNewOutlook(queries, settings.Durability.WithoutRedis())
		t.queueUpdate(queries, `epoch = $2, decided_by = $3, durability = $4, ranking_days = $5, halted = false,
			leased_until = clock_timestamp() + $6`,
			epoch, settings.Durability.WithoutRedis(), settings.Durability, settings.RankingDays, lease)
		return nil
	}))
}

// Lease extends the caller's lease on a recovery. A lease only spares work: epochs keep it safe.
func (l *Ledger) Lease(ctx context.Context, fenced ShopRow, lease time.Duration) error {
	_, err := l.locked(ctx, fenced.Ref, func(t *Tx) error {
		if !t.Shop.SameEpoch(fenced) {
			return ErrOvertaken
		}
		return t.update(ctx, `leased_until = clock_timestamp() + $2`, lease)
	})
	return err
}

// HandBack lets Redis decide a fenced shop. It first runs open, under the row lock, so that
// nothing can be committed between the last thing loaded and the switch.
func (l *Ledger) HandBack(ctx context.Context, fenced ShopRow, open func(View) error) (ShopRow, error) {
	return l.locked(ctx, fenced.Ref, func(t *Tx) error {
		if !t.Shop.SameEpoch(fenced) {
			return ErrOvertaken
		}
		if err := open(t); err != nil {
			return err
		}
		queries := &pgx.Batch{}
		t.queueNewOutlook(queries, shop.ByRedis)
		t.queueUpdate(queries, `decided_by = $2, leased_until = '-infinity'`, shop.ByRedis)
		return t.Send(ctx, queries)
	})
}

// Halt stops a shop whose ledger has lost commits of the given epoch, unless that loss is known.
func (l *Ledger) Halt(ctx context.Context, ref shop.Ref, lostEpoch int64) (ShopRow, error) {
	return l.locked(ctx, ref, func(t *Tx) error {
		if lostEpoch <= t.Shop.LostEpoch {
			return nil
		}
		return t.update(ctx, `halted = true, last_lost_epoch = $2`, lostEpoch)
	})
}
