package catalogue

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"
)

// concurrentSaves is enough for the server to fill its batches, and leaves its queue to buyers.
const concurrentSaves = 128

// A Plan is what importing items or coupons would change.
type Plan struct {
	Noun                                 string // "items" or "coupons".
	Created, Updated, Unchanged, Skipped int

	saves []save
	// firstWave is how many of them must be done before the rest begin, as parts before the items that use them.
	firstWave int
}

type save interface {
	name() string
	send(context.Context, *Remote) error
}

func (p *Plan) create(s save) {
	p.Created++
	p.saves = append(p.saves, s)
}

func (p *Plan) update(s save, changed []string) {
	if len(changed) == 0 {
		p.Unchanged++
		return
	}
	p.Updated++
	p.saves = append(p.saves, s)
}

// Progress is told of each request that ends, one call at a time.
type Progress func(done, total int)

// Apply makes the plan's changes.
func (c *Remote) Apply(ctx context.Context, p *Plan, progress Progress) error {
	before := 0
	for _, wave := range [][]save{p.saves[:p.firstWave], p.saves[p.firstWave:]} {
		saved, err := sendAll(ctx, len(wave), func(done, _ int) { progress(before+done, len(p.saves)) }, func(ctx context.Context, i int) error {
			if err := wave[i].send(ctx, c); err != nil {
				return fmt.Errorf("saving %q: %w", wave[i].name(), err)
			}
			return nil
		})
		if before += saved; err != nil {
			return fmt.Errorf("stopped after %d of %d %s, and importing again will finish the rest: %w", before, len(p.saves), p.Noun, err)
		}
	}
	return nil
}

// sendAll makes some requests side by side, and stops at the first error.
func sendAll(ctx context.Context, total int, progress Progress, send func(ctx context.Context, i int) error) (done int, err error) {
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	for worker := range concurrentSaves {
		group.Go(func() error {
			for i := worker; i < total; i += concurrentSaves {
				if err := send(ctx, i); err != nil {
					return err
				}
				mu.Lock()
				done++
				progress(done, total)
				mu.Unlock()
			}
			return nil
		})
	}
	err = group.Wait()
	return done, err
}
