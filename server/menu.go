package server

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"till/internal/engine"
	"till/shop"
)

const (
	menuLifetime = 250 * time.Millisecond // The item list may lag a second.
	maxMenuPages = 4096
	maxMenuBytes = 16 << 20
)

// A menu keeps rendered pages of the item list for a moment. However fast stock changes and however
// many customers look, a page is built four times a second at most.
type menu struct {
	builds *lane

	mu      sync.Mutex
	pages   map[*engine.Shop]map[shop.ItemPage]func() (menuPage, error)
	expires time.Time
	count   int
	bytes   int
}

type menuPage struct {
	body  []byte
	stale bool
}

func (s *Server) listItems(c *call) error {
	asked := shop.ItemPage{Product: c.queryOpaque("product"), After: c.cursor(), Limit: c.limit(defaultLimit), OnlyActive: c.isBrowsing()}
	if search := c.query("q"); search != nil {
		asked.Search = c.text("q", *search, maxName)
	}
	if !c.ok() {
		return c.invalid
	}
	page, err := s.menu.page(c.ctx, c.shop, asked)()
	if err != nil {
		return err
	}
	c.markStale(page.stale)
	c.http.SetContentType(contentTypeJSON)
	c.http.Response.SetBodyRaw(page.body)
	return nil
}

// page returns a function that builds the page once, for everyone who asks meanwhile.
func (m *menu) page(ctx context.Context, s *engine.Shop, asked shop.ItemPage) func() (menuPage, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if now := time.Now(); now.After(m.expires) || m.count >= maxMenuPages || m.bytes >= maxMenuBytes {
		m.pages = map[*engine.Shop]map[shop.ItemPage]func() (menuPage, error){}
		m.expires, m.count, m.bytes = now.Add(menuLifetime), 0, 0
	}
	if build := m.pages[s][asked]; build != nil {
		return build
	}
	if m.pages[s] == nil {
		m.pages[s] = map[shop.ItemPage]func() (menuPage, error){}
	}
	m.count++
	m.pages[s][asked] = sync.OnceValues(func() (page menuPage, err error) {
		rows := max(leastListRows, asked.Limit)
		if asked.Search != "" {
			rows = maxLimit // Postgres may have to look at every item.
		}
		full := m.builds.run(s.Row().Number, rows, func() int {
			page, err = buildMenuPage(ctx, s, asked)
			return len(page.body)
		})
		m.mu.Lock()
		defer m.mu.Unlock()
		m.bytes += len(page.body)
		return page, cmp.Or(full, err)
	})
	return m.pages[s][asked]
}

// forget drops a shop's pages, so that a seller sees an edit at once on the server that took it.
func (m *menu) forget(s *engine.Shop) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.pages, s)
}

func buildMenuPage(ctx context.Context, s *engine.Shop, asked shop.ItemPage) (menuPage, error) {
	oneMore := asked
	oneMore.Limit++
	items, err := s.Items(ctx, oneMore)
	if err != nil {
		return menuPage{}, err
	}
	listings, now := make([]shop.Listing, len(items.Value)), s.Now()
	for i := range items.Value {
		listings[i] = items.Value[i].Listing(now)
	}
	body, err := json.Marshal(pageOf(listings, asked.Limit, func(l shop.Listing) string { return l.SKU }))
	return menuPage{body, items.Stale}, err
}
