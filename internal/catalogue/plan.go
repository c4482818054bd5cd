package catalogue

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"till/client"
	"till/internal/catalogue/sheet"

	"golang.org/x/sync/errgroup"
)

// These are enough to keep the server busy, and leave its queue to buyers.
const (
	concurrentSaves   = 128
	concurrentBatches = 4
	itemsPerBatch     = 200 // The largest items stay within a batch's bytes.
)

const shownChanges = 20

// A Preview is what there is to say before an import changes anything.
type Preview struct {
	// Changes has the first, in words.
	Changes []string
	// Harms has those that need the user's consent.
	Harms sheet.Report
}

func (p *Preview) show(describe func() string) {
	if len(p.Changes) < shownChanges {
		p.Changes = append(p.Changes, describe())
	}
}

// A Plan is what importing items or coupons would change.
type Plan struct {
	Preview
	Noun                                 string // "items" or "coupons".
	Created, Updated, Unchanged, Skipped int

	// AtLocations counts the overrides, and the first stocks of new items at a location.
	AtLocations int

	waves   [waves]wave
	spreads []spread
}

// A wave begins when the one before is done, so that parts exist before the items that use them, and a location has
// its own price before it has anything to sell.
const (
	plainWave = iota
	usersWave
	overridesWave
	firstStockWave
	waves
)

type wave struct {
	newItems []*client.Item
	saves    []save
}

type save interface {
	name() string
	send(context.Context, *Remote) error
	wave() int
}

func (p *Plan) create(s save, describe func() string) {
	p.Created++
	p.add(s, describe)
}

func (p *Plan) createItem(item *client.Item, describe func() string) {
	p.Created++
	wave := &p.waves[waveOf(item)]
	wave.newItems = append(wave.newItems, item)
	p.show(describe)
}

func (p *Plan) update(s save, changed []string, describe func() string) {
	if len(changed) == 0 {
		p.Unchanged++
		return
	}
	p.Updated++
	p.add(s, describe)
}

func (p *Plan) add(s save, describe func() string) {
	wave := &p.waves[s.wave()]
	wave.saves = append(wave.saves, s)
	p.show(describe)
}

// Progress is told of each request that ends, one call at a time.
type Progress func(done, total int)

// Apply makes the plan's changes.
func (c *Remote) Apply(ctx context.Context, p *Plan, progress Progress) error {
	var mu sync.Mutex
	saved, total := 0, p.Created+p.Updated+p.AtLocations
	count := func(more int) {
		mu.Lock()
		defer mu.Unlock()
		saved += more
		progress(saved, total)
	}
	cure := "importing again"
	if p.waves[firstStockWave].saves != nil { // By then the items are not new.
		cure += ", and then till import stock with the same file,"
	}
	for _, w := range p.waves {
		if err := c.applyWave(ctx, w, count); err != nil {
			return fmt.Errorf("stopped after %d of %d %s, and %s will finish the rest: %w", saved, total, p.Noun, cure, err)
		}
	}
	return nil
}

// applyWave changes what exists first, since an item must lose its parts before a new one can use it.
func (c *Remote) applyWave(ctx context.Context, w wave, count func(int)) error {
	_, err := sendAll(ctx, len(w.saves), func(int, int) { count(1) }, func(ctx context.Context, i int) error {
		return c.save(ctx, w.saves[i])
	})
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentBatches)
	for items := range slices.Chunk(w.newItems, itemsPerBatch) {
		group.Go(func() error {
			err := c.createItems(ctx, items)
			if err == nil {
				count(len(items))
			}
			return err
		})
	}
	return group.Wait()
}

func (c *Remote) save(ctx context.Context, s save) error {
	if err := s.send(ctx, c); err != nil {
		return fmt.Errorf("saving %q: %w", s.name(), err)
	}
	return nil
}

// patch sends some fields of a definition, so it undoes no edit that someone makes to another meanwhile.
func (c *Remote) patch(ctx context.Context, path string, definition any, changed []string) error {
	var fields map[string]json.RawMessage
	whole, err := json.Marshal(definition)
	if err == nil {
		err = json.Unmarshal(whole, &fields)
	}
	if err != nil {
		return err
	}
	patch := map[string]json.RawMessage{}
	for _, name := range changed {
		patch[name] = fields[name] // Null if it is at its default.
	}
	return c.till.Do(ctx, client.Request{Method: http.MethodPatch, Path: path, Body: patch}, nil)
}

// createItems saves by itself each item that its batch could not create.
func (c *Remote) createItems(ctx context.Context, items []*client.Item) error {
	batch := make([]client.NewItem, len(items))
	for i, item := range items {
		batch[i] = client.NewItem{SKU: item.SKU, ItemDefinition: item.ItemDefinition}
	}
	problems, err := c.shop.CreateItems(ctx, batch)
	for i := 0; i < len(problems) && err == nil; i++ {
		if problems[i] != nil {
			err = c.save(ctx, &itemSave{item: items[i]})
		}
	}
	return err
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
