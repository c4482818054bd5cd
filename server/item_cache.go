package server

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"till/internal/engine"
	"till/server/admit"
	"till/shop"
)

const (
	cacheLifetime  = 250 * time.Millisecond // The item list may lag a second.
	maxCachedPages = 4096
	maxCachedBytes = 16 << 20
)

// An itemCache keeps rendered pages of the item list for a moment. However fast stock changes and however
// many customers look, a page is built four times a second at most.
type itemCache struct {
	builds *admit.Lane

	mu      sync.Mutex
	pages   map[*engine.Shop]map[shop.ItemPage]func() (cachedPage, error)
	expires time.Time
	count   int
	bytes   int
}

type cachedPage struct {
	body  []byte
	stale bool
}

func (s *Server) listItems(c *call) error {
	asked := shop.ItemPage{Product: c.queryOpaque("product"), After: c.cursor(), Limit: c.limit(defaultLimit), OnlyActive: c.isBrowsing()}
	asked.Waitlist, asked.Location = c.queryOpaque("waitlist"), c.queryLocation()
	if search := c.query("q"); search != nil {
		asked.Search = c.text("q", *search, maxName)
	}
	if !c.ok() {
		return c.invalid
	}
	page, err := s.items.page(c.ctx, c.shop, asked)()
	if err != nil {
		return err
	}
	c.markStale(page.stale)
	c.http.SetContentType(contentTypeJSON)
	c.http.Response.SetBodyRaw(page.body)
	return nil
}

// page returns a function that builds the page once, for everyone who asks meanwhile.
func (cache *itemCache) page(ctx context.Context, s *engine.Shop, asked shop.ItemPage) func() (cachedPage, error) {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if now := time.Now(); now.After(cache.expires) || cache.count >= maxCachedPages || cache.bytes >= maxCachedBytes {
		cache.pages = map[*engine.Shop]map[shop.ItemPage]func() (cachedPage, error){}
		cache.expires, cache.count, cache.bytes = now.Add(cacheLifetime), 0, 0
	}
	if build := cache.pages[s][asked]; build != nil {
		return build
	}
	if cache.pages[s] == nil {
		cache.pages[s] = map[shop.ItemPage]func() (cachedPage, error){}
	}
	cache.count++
	cache.pages[s][asked] = sync.OnceValues(func() (page cachedPage, err error) {
		rows := max(admit.LeastRows, asked.Limit)
		if asked.Search != "" {
			rows = maxLimit // Postgres may have to look at every item.
		}
		full := inLane(cache.builds, s.Row().Number, rows, func() int {
			page, err = buildItemPage(ctx, s, asked)
			return len(page.body)
		})
		cache.mu.Lock()
		defer cache.mu.Unlock()
		cache.bytes += len(page.body)
		return page, cmp.Or(full, err)
	})
	return cache.pages[s][asked]
}

// forget drops a shop's pages, so that a seller sees an edit at once on the server that took it.
func (cache *itemCache) forget(s *engine.Shop) {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	delete(cache.pages, s)
}

func buildItemPage(ctx context.Context, s *engine.Shop, asked shop.ItemPage) (cachedPage, error) {
	oneMore := asked
	oneMore.Limit++
	items, err := s.Items(ctx, oneMore)
	if err != nil {
		return cachedPage{}, err
	}
	listings, now := make([]shop.Listing, len(items.Value)), s.Now()
	for i := range items.Value {
		listings[i] = items.Value[i].Listing(now)
	}
	page := pageOf(listings, asked.Limit, func(l shop.Listing) string { return l.SKU })
	page.Data = slices.DeleteFunc(page.Data, func(l shop.Listing) bool { return asked.OnlyActive && !l.Active }) // At its location.
	body, err := json.Marshal(page)
	return cachedPage{body, items.Stale}, err
}
