package catalogue

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"
)

// concurrentSaves is enough for the server to fill its batches, and leaves its queue to buyers.
const concurrentSaves = 128

// Apply saves the plan's items, and calls progress after each, one call at a time.
func (c *Clerk) Apply(ctx context.Context, p *Plan, progress func(saved, total int)) error {
	var mu sync.Mutex
	saved := 0
	group, ctx := errgroup.WithContext(ctx)
	for worker := range concurrentSaves {
		group.Go(func() error {
			for i := worker; i < len(p.saves); i += concurrentSaves {
				item := &p.saves[i]
				if _, err := c.shop.SaveItem(ctx, item.SKU, item.ItemDefinition); err != nil {
					return fmt.Errorf("saving %q: %w", item.SKU, err)
				}
				mu.Lock()
				saved++
				progress(saved, len(p.saves))
				mu.Unlock()
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("stopped after %d of %d items, and importing again will finish the rest: %w", saved, len(p.saves), err)
	}
	return nil
}
