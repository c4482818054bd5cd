package recovery

import (
	"context"
	"errors"
	"slices"
	"time"

	"till/ledger"
	"till/lua/store"
	"till/shop"
	"till/shop/event"
)

// sealAndDrain stops the current epoch, and commits all of it that still chains.
func (r *Recovery) sealAndDrain(ctx context.Context) error {
	r.Progress(Seal, 0)
	epoch, space := r.row.Head.Epoch, r.keyspace()
	for quietSince, round := time.Now(), 0; ; round++ {
		// A failover can undo the seal, and others would then keep the drain going for ever.
		end, err := r.seal(ctx, space)
		if err != nil {
			return err
		}
		if round == 0 {
			r.Progress(Drain, 0)
		}
		before := r.row.Head.Entry
		entries, _, err := r.outbox(ctx, space, before)
		if err != nil {
			return err
		}
		err = r.learn(func() (ledger.ShopRow, error) {
			row, _, err := r.Ledger.Append(ctx, r.row.Ref, ledger.OfferOf(entries...))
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
	anchor, err := r.readAnchor(ctx)
	if err != nil {
		return err
	}
	anchor.Epochs = slices.DeleteFunc(anchor.Epochs, func(epoch int64) bool { return epoch == r.row.Head.Epoch })
	if len(anchor.Epochs) > 0 && slices.Max(anchor.Epochs) > r.row.Head.Epoch {
		return ledger.ErrOvertaken
	}
	for _, space := range anchor.Keyspaces(r.row.ID) {
		if _, err := r.seal(ctx, space); err != nil { // It may have been fenced without Redis.
			return err
		}
		if err := r.keepOrphans(ctx, space, anchor.Shops[space.Epoch]); err != nil {
			return err
		}
		if err := withRedis(ctx, func(ctx context.Context) error { return r.Redis.Discard(ctx, space) }); err != nil {
			return err
		}
	}
	return nil
}

func (r *Recovery) keepOrphans(ctx context.Context, space store.Keyspace, number int32) error {
	if isLeftover, err := r.isLeftover(ctx, number); err != nil || isLeftover {
		return err
	}
	for after := int64(0); ; {
		entries, last, err := r.outbox(ctx, space, after)
		if err != nil || last == after {
			return err
		}
		if _, err := r.Ledger.KeepOrphans(ctx, r.row.Ref, entries); err != nil {
			return err
		}
		after = last
	}
}

func (r *Recovery) seal(ctx context.Context, space store.Keyspace) (end shop.Position, err error) {
	err = withRedis(ctx, func(ctx context.Context) error {
		end, err = r.Redis.Seal(ctx, space)
		return err
	})
	return end, err
}

// outbox returns a page of entries, and the number that the page ends at. Whatever something else
// has overwritten is left out, which is the same as losing it.
func (r *Recovery) outbox(ctx context.Context, space store.Keyspace, after int64) (entries []*event.Entry, last int64, err error) {
	var page []store.PackedEntry
	err = withRedis(ctx, func(ctx context.Context) error {
		page, err = r.Redis.Outbox(ctx, space, after)
		return err
	})
	if err != nil && !errors.Is(err, store.ErrBroken) {
		return nil, after, err
	}
	last = after
	for i := range page {
		unpacked, err := store.Unpack(page[i : i+1])
		if err != nil && !errors.Is(err, store.ErrBroken) {
			return nil, after, err
		}
		entries, last = append(entries, unpacked...), page[i].Entry
	}
	return entries, last, nil
}
