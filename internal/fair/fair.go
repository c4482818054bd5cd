// Package fair divides what shops have in common, such as connections or memory, so that the readers
// of one never keep another's waiting. It is the service's own, and no API.
package fair

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/semaphore"
)

var (
	// ErrShareTaken means that the shop holds all that it may.
	ErrShareTaken = errors.New("the shop has taken its share")
	// ErrFull means that other shops hold the rest.
	ErrFull = errors.New("other shops have taken all the room")
)

// A Room has a size, of which one shop may hold half. A shop's callers queue among themselves for
// that share, and only then with other shops', so a crowd counts for no more than its share there too.
type Room[Shop comparable] struct {
	whole     *semaphore.Weighted
	shareSize int64

	mu     sync.Mutex
	shares map[Shop]*share // Of the shops that hold or wait.
}

type share struct {
	*semaphore.Weighted
	callers int
}

// NewRoom returns an empty room.
func NewRoom[Shop comparable](size int64) *Room[Shop] {
	return &Room[Shop]{whole: semaphore.NewWeighted(size), shareSize: max(1, size/2), shares: map[Shop]*share{}}
}

// Take waits for an amount, first come first served, until ctx ends. Call giveBack once.
func (r *Room[Shop]) Take(ctx context.Context, shop Shop, amount int64) (giveBack func(), err error) {
	return r.take(shop, amount, func(from *semaphore.Weighted, amount int64, _ error) error { return from.Acquire(ctx, amount) })
}

// TryTake is Take without the wait. It fails with ErrShareTaken or ErrFull.
func (r *Room[Shop]) TryTake(shop Shop, amount int64) (giveBack func(), err error) {
	return r.take(shop, amount, func(from *semaphore.Weighted, amount int64, short error) error {
		if from.TryAcquire(amount) {
			return nil
		}
		return short
	})
}

func (r *Room[Shop]) take(shop Shop, amount int64, acquire func(from *semaphore.Weighted, amount int64, short error) error) (func(), error) {
	amount = min(amount, r.shareSize) // More would never fit.
	own := r.join(shop)
	if err := acquire(own.Weighted, amount, ErrShareTaken); err != nil {
		r.leave(shop, own)
		return nil, err
	}
	if err := acquire(r.whole, amount, ErrFull); err != nil {
		own.Release(amount)
		r.leave(shop, own)
		return nil, err
	}
	return func() {
		r.whole.Release(amount)
		own.Release(amount)
		r.leave(shop, own)
	}, nil
}

func (r *Room[Shop]) join(shop Shop) *share {
	r.mu.Lock()
	defer r.mu.Unlock()
	own := r.shares[shop]
	if own == nil {
		own = &share{Weighted: semaphore.NewWeighted(r.shareSize)}
		r.shares[shop] = own
	}
	own.callers++
	return own
}

func (r *Room[Shop]) leave(shop Shop, own *share) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if own.callers--; own.callers == 0 {
		delete(r.shares, shop)
	}
}

type readerKey struct{}

// WithReader marks a context as that of a read for the shop with this number.
func WithReader(ctx context.Context, shop int32) context.Context {
	return context.WithValue(ctx, readerKey{}, shop)
}

// Reader returns the shop that a context reads for, if it is a read's.
func Reader(ctx context.Context) (shop int32, ok bool) {
	shop, ok = ctx.Value(readerKey{}).(int32)
	return shop, ok
}
