package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"till/internal/engine/mode"
	"till/ledger"
	"till/shop"
)

// Shop returns the shop with the given id.
func (e *Engine) Shop(ctx context.Context, id string) (*Shop, error) {
	e.mu.RLock()
	s := e.shops[id]
	e.mu.RUnlock()
	if s != nil && !s.isGone() {
		return s, nil
	}
	return e.find(ctx, func(ctx context.Context) (ledger.ShopRow, error) {
		return e.ledger.ShopForReader(ctx, shop.Ref{ID: id})
	})
}

// ShopByNumber returns the shop that a ticket names.
func (e *Engine) ShopByNumber(ctx context.Context, number int32) (*Shop, error) {
	if s := e.running(number); s != nil && !s.isGone() {
		return s, nil
	}
	return e.find(ctx, func(ctx context.Context) (ledger.ShopRow, error) { return e.ledger.ShopByNumber(ctx, number) })
}

func (e *Engine) running(number int32) *Shop {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return e.byNumber[number]
}

// find asks the ledger for a shop that this server does not know.
func (e *Engine) find(ctx context.Context, read func(context.Context) (ledger.ShopRow, error)) (*Shop, error) {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	asked := time.Now()
	row, err := read(ctx)
	if errors.Is(err, ledger.ErrNotFound) {
		return nil, &shop.Refusal{Code: shop.ShopNotFound}
	}
	if err != nil {
		return nil, err
	}
	return e.adopt(row, asked)
}

// Shops returns the shops after the given id, in order.
func (e *Engine) Shops(ctx context.Context, after string, limit int) ([]*Shop, error) {
	ctx, cancel := context.WithTimeout(ctx, RequestTimeout)
	defer cancel()
	asked := time.Now()
	rows, err := e.ledger.Shops(ctx, after, limit)
	shops := make([]*Shop, 0, len(rows))
	for _, row := range rows {
		if s, err := e.adopt(row, asked); err == nil {
			shops = append(shops, s)
		}
	}
	return shops, err
}

// adopt returns the Shop for a row that has just been read, and tells it of the row.
func (e *Engine) adopt(row ledger.ShopRow, asked time.Time) (s *Shop, err error) {
	if row.Settings.Durability == shop.Async {
		e.warnOnce(row.ID)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if s = e.shops[row.ID]; s != nil && (s.Row().Ref != row.Ref || s.isGone()) {
		e.drop(s)
	}
	if s = e.shops[row.ID]; s == nil {
		if s, err = newShop(e, row); err != nil {
			return nil, err
		}
		e.shops[row.ID], e.byNumber[row.Number] = s, s
	}
	s.tracker.SawRow(row, asked)
	return s, nil
}

// forget drops a shop that the ledger no longer has.
func (e *Engine) forget(s *Shop) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.drop(s)
}

// drop is forget, for one who holds the lock. Another shop may have the id or the number by now.
func (e *Engine) drop(s *Shop) {
	st := s.tracker.State()
	if e.shops[st.ID] == s {
		delete(e.shops, st.ID)
	}
	if e.byNumber[st.Number] == s {
		delete(e.byNumber, st.Number)
	}
	s.tracker.Saw(st, mode.RowMissing, nil)
	s.relay.Abandon()
}

func (e *Engine) all() []*Shop {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return slices.Collect(maps.Values(e.shops))
}
