package ledger

import (
	"context"
	"errors"
	"time"

	"till/shop"
)

// ErrOvertaken means that the shop's epoch or decider is no longer what the caller began with.
var ErrOvertaken = errors.New("another recovery has taken the shop over")

// Lacks reports whether a position that was once committed is beyond the head, and the loss
// has not been noticed yet.
func (s Shop) Lacks(committed shop.Position) bool {
	return committed.Entry > s.Head.Entry && committed.Epoch > s.LostEpoch
}

func (s Shop) sameEpoch(other Shop) bool {
	return s.Head.Epoch == other.Head.Epoch && s.DecidedBy == other.DecidedBy && s.LostEpoch == other.LostEpoch
}

func (t *Tx) update(ctx context.Context, set string, args ...any) (err error) {
	t.Shop, err = scanShop(t.tx.QueryRow(ctx,
		`UPDATE till.shops SET revision = revision + 1, `+set+` WHERE number = $1 RETURNING `+shopColumns,
		append([]any{t.Shop.Number}, args...)...))
	return err
}

// Fence moves a shop to a higher epoch, in which Redis does not decide yet, and leases its
// recovery to the caller. From then on no entry of an earlier epoch can be committed. It also
// ends a halt, and stores those settings that can change.
func (l *Ledger) Fence(ctx context.Context, from Shop, epoch int64, settings shop.Settings, lease time.Duration) (Shop, error) {
	return l.locked(ctx, from.ID, func(t *Tx) error {
		if !t.Shop.sameEpoch(from) {
			return ErrOvertaken
		}
		return t.update(ctx, `epoch = $2, decided_by = $3, durability = $4, ranking_days = $5, halted = false,
			leased_until = clock_timestamp() + $6`,
			epoch, settings.Durability.WithoutRedis(), settings.Durability, settings.RankingDays, lease)
	})
}

// Lease extends the caller's lease on a recovery. A lease only spares work: epochs keep it safe.
func (l *Ledger) Lease(ctx context.Context, fenced Shop, lease time.Duration) error {
	_, err := l.locked(ctx, fenced.ID, func(t *Tx) error {
		if !t.Shop.sameEpoch(fenced) {
			return ErrOvertaken
		}
		return t.update(ctx, `leased_until = clock_timestamp() + $2`, lease)
	})
	return err
}

// HandBack lets Redis decide a fenced shop. It first runs open, under the row lock, so that
// nothing can be committed between the last thing loaded and the switch.
func (l *Ledger) HandBack(ctx context.Context, fenced Shop, open func(*Tx) error) (Shop, error) {
	return l.locked(ctx, fenced.ID, func(t *Tx) error {
		if !t.Shop.sameEpoch(fenced) {
			return ErrOvertaken
		}
		if err := open(t); err != nil {
			return err
		}
		return t.update(ctx, `decided_by = $2, leased_until = '-infinity'`, shop.ByRedis)
	})
}

// Halt stops a shop whose ledger has lost commits of the given epoch, unless that loss is known.
func (l *Ledger) Halt(ctx context.Context, id string, lostEpoch int64) (Shop, error) {
	return l.locked(ctx, id, func(t *Tx) error {
		if lostEpoch <= t.Shop.LostEpoch {
			return nil
		}
		return t.update(ctx, `halted = true, lost_epoch = $2`, lostEpoch)
	})
}
