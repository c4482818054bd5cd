package recovery

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"till/ledger"
	"till/lua/store"
	"till/shop"
	"till/shop/event"
)

const (
	maxPasses = 10
	// lastPass is how many events may be left to load under the row lock, while the shop waits.
	lastPass = 2000
)

var errOutdated = errors.New("a day or a period ended, or a customer was erased, during the load")

// rebuild loads the fenced epoch into Redis and opens it. A sync shop sells from the ledger
// meanwhile, so after the snapshot come passes that each add the events since the one before.
func (r *Recovery) rebuild(ctx context.Context) error {
	fenced := r.row
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go r.keepLease(ctx, fenced, cancel)

	r.Progress(Retire, 0)
	err := r.retire(ctx)
	l := &loader{Recovery: r}
	if err == nil {
		err = r.Ledger.View(ctx, fenced.Ref, func(t ledger.View) error { return l.snapshot(ctx, t, fenced.Head.Epoch) })
	}
	if err == nil { // A failover before the load began may have brought an old epoch back.
		err = r.retire(ctx)
	}
	for pass, behind := 0, true; err == nil && behind && pass < maxPasses; pass++ {
		r.Progress(CatchUp, l.size)
		err = r.Ledger.View(ctx, fenced.Ref, func(t ledger.View) error {
			behind = t.Row().Head.Seq-l.head.Seq > lastPass
			return l.catchUp(ctx, t)
		})
	}
	if err == nil {
		r.Progress(Open, l.size)
		err = r.learn(func() (ledger.ShopRow, error) {
			return r.Ledger.HandBack(ctx, fenced, func(t ledger.View) error { return l.open(ctx, t) })
		})
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.Is(err, store.ErrLoadRefused) && errors.Is(r.Ledger.Lease(ctx, fenced, Lease), ledger.ErrOvertaken) {
		return ledger.ErrOvertaken // It was a later recovery that removed the keys.
	}
	return err
}

func (r *Recovery) keepLease(ctx context.Context, fenced ledger.ShopRow, lost func(error)) {
	renew := time.NewTicker(Lease / 4)
	defer renew.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-renew.C:
			if err := r.Ledger.Lease(ctx, fenced, Lease); errors.Is(err, ledger.ErrOvertaken) || errors.Is(err, ledger.ErrNotFound) {
				lost(err)
			}
		}
	}
}

type loader struct {
	*Recovery
	load store.Load
	head shop.Head // Redis has the state at this head.
	size int
}

func (l *loader) snapshot(ctx context.Context, t ledger.View, epoch int64) error {
	l.Progress(Load, 0)
	if l.head = t.Row().Head; l.head.Epoch != epoch {
		return ledger.ErrOvertaken
	}
	err := withRedis(ctx, func(ctx context.Context) (err error) {
		l.load, err = l.Redis.Begin(ctx, l.keyspace(), l.head)
		return err
	})
	if err != nil {
		return err
	}
	// The next chunks are read and packed while Redis takes one.
	chunks := make(chan store.Chunk, 2)
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() error {
		defer close(chunks)
		return l.pack(ctx, t, chunks)
	})
	both.Go(func() error {
		for chunk := range chunks {
			if err := l.add(ctx, chunk); err != nil {
				return err
			}
			l.Progress(Load, l.size)
		}
		return nil
	})
	return both.Wait()
}

// pack sends the snapshot in chunks.
func (l *loader) pack(ctx context.Context, t ledger.View, chunks chan<- store.Chunk) error {
	send := func(chunk store.Chunk) error {
		select {
		case chunks <- chunk:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	err := t.ReadWorking(ctx, store.LoadChunk, func(part *event.Effects) error { return send(l.load.PackState(part)) })
	if err != nil {
		return err
	}
	return t.ReadQueues(ctx, store.LoadChunk, func(members []shop.Member) error { return send(l.load.PackMembers(members)) })
}

func (l *loader) catchUp(ctx context.Context, t ledger.View) error {
	head := t.Row().Head
	if head.Day != l.head.Day || head.Period != l.head.Period || head.LastErasure != l.head.LastErasure {
		return errOutdated
	}
	changes := event.NewEffects()
	flush := func() error {
		chunk := l.load.PackChanges(changes)
		changes = event.NewEffects()
		return l.add(ctx, chunk)
	}
	err := t.Replay(ctx, l.head.Seq, head.Seq, func(e *event.Event) error {
		if changes.Add(e); changes.Size() < store.LoadChunk {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	l.head = head
	return flush()
}

func (l *loader) open(ctx context.Context, t ledger.View) error {
	if err := l.catchUp(ctx, t); err != nil {
		return err
	}
	return withRedis(ctx, func(ctx context.Context) error { return l.load.Open(ctx, l.head) })
}

func (l *loader) add(ctx context.Context, chunk store.Chunk) error {
	if chunk.Records == 0 {
		return nil
	}
	l.size += chunk.Records
	return withRedis(ctx, chunk.Add)
}
