package recovery

import (
	"context"
	"errors"
	"time"

	"till/ledger"
	"till/lua"
	"till/shop"
)

// sealAndDrain stops the current epoch, and commits all of it that still chains.
func (r *Recovery) sealAndDrain(ctx context.Context) error {
	r.Progress(Seal, 0)
	epoch := r.row.Head.Epoch
	end, err := r.seal(ctx, epoch)
	if err != nil {
		return err
	}

	r.Progress(Drain, 0)
	for quietSince := time.Now(); ; {
		before := r.row.Head.Entry
		entries, err := r.outbox(ctx, epoch, before)
		if err != nil {
			return err
		}
		err = r.learn(func() (ledger.Shop, error) {
			row, _, err := r.Ledger.Append(ctx, r.row.ID, entries)
			return row, err
		})
		switch {
		case err != nil && !errors.Is(err, ledger.ErrRejected):
			return err
		case r.row.Head.Epoch != epoch:
			return ledger.ErrOvertaken
		case r.row.Head.Entry > before:
			quietSince = time.Now()
			continue
		case r.row.Settings.Durability == shop.Sync, r.Planned && r.row.Head.Position == end, time.Since(quietSince) >= r.Grace:
			return nil
		}
		if err := poll(ctx); err != nil { // Redis has no more to give, but another server's relay may.
			return err
		}
	}
}

// retire removes every earlier epoch from Redis, once what is left in its outbox is safe.
func (r *Recovery) retire(ctx context.Context) error {
	r.Progress(Retire, 0)
	anchor, err := r.readAnchor(ctx)
	if err != nil {
		return err
	}
	for _, epoch := range anchor.Epochs {
		if epoch >= r.row.Head.Epoch {
			return ledger.ErrOvertaken
		}
		if _, err := r.seal(ctx, epoch); err != nil { // It may have been fenced without Redis.
			return err
		}
		if err := r.keepOrphans(ctx, epoch); err != nil {
			return err
		}
		if err := withRedis(ctx, func(ctx context.Context) error { return r.Redis.Discard(ctx, r.row.ID, epoch) }); err != nil {
			return err
		}
	}
	return nil
}

func (r *Recovery) keepOrphans(ctx context.Context, epoch int64) error {
	for after := int64(0); ; {
		entries, err := r.outbox(ctx, epoch, after)
		if err != nil || len(entries) == 0 {
			return err
		}
		if _, err := r.Ledger.KeepOrphans(ctx, r.row.ID, entries); err != nil {
			return err
		}
		after = entries[len(entries)-1].Entry
	}
}

func (r *Recovery) seal(ctx context.Context, epoch int64) (end shop.Position, err error) {
	err = withRedis(ctx, func(ctx context.Context) error {
		end, err = r.Redis.Seal(ctx, r.keyspace(epoch))
		return err
	})
	return end, err
}

func (r *Recovery) outbox(ctx context.Context, epoch, after int64) (entries []*shop.Entry, err error) {
	var packed []lua.PackedEntry
	err = withRedis(ctx, func(ctx context.Context) error {
		packed, err = r.Redis.Outbox(ctx, r.keyspace(epoch), after)
		return err
	})
	if errors.Is(err, lua.ErrBroken) {
		return nil, nil // Something else has overwritten the key, which is the same as losing it.
	}
	if err != nil {
		return nil, err
	}
	return lua.Unpack(packed)
}
