package sale

import (
	"context"
	"fmt"
	"sync"

	"till/bench/internal/load"
	"till/bench/internal/scenario"
)

// Settle gets a definite answer to every write, so that the crowds' books are exact.
func (p *Sale) Settle(ctx context.Context, connections int) error {
	for _, st := range p.stalls {
		if err := load.Settle(ctx, p.target, st.Audience, min(connections, parallelCalls)); err != nil {
			return fmt.Errorf("repeat the requests whose outcome is unknown: %w", err)
		}
	}
	return nil
}

// Differences lists the ways in which each shop's books are not its crowd's.
func (p *Sale) Differences(ctx context.Context) (found []string, err error) {
	if !p.KeepsBooks() {
		return nil, nil
	}
	var mu sync.Mutex
	err = p.atEachStall(ctx, func(ctx context.Context, st *stall) error {
		books, err := st.books(ctx)
		if err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		for _, difference := range st.Crowd.Differences(books) {
			if len(p.stalls) > 1 {
				difference = st.id + ": " + difference
			}
			found = append(found, difference)
		}
		return nil
	})
	return found, err
}

func (st *stall) books(ctx context.Context) (books scenario.Books, err error) {
	if err = st.office.Drain(ctx); err == nil {
		books, err = st.office.Books(ctx)
	}
	if err != nil {
		return books, fmt.Errorf("read the books: %w", err)
	}
	return books, nil
}
