package traffic

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"

	"till/bench/chaos/internal/history"
	"till/internal/client"
)

const settleTimeout = 30 * time.Second

type audit struct {
	Differences []string `json:"differences"`
}

func (s *Shop) auditRequest() client.Request {
	return client.Request{Method: http.MethodPost, Path: s.path("audit")}
}

// ReadBooks completes the history with the shop's events, stock, balances and audit.
func (s *Shop) ReadBooks(ctx context.Context) error {
	books := &s.record.Books
	// Holds go on expiring, so read until nothing has happened in the meantime.
	_, err := settle(ctx, func() (struct{}, error) { return struct{}{}, s.readAtOneEvent(ctx, books) })
	if err != nil {
		return fmt.Errorf("read the books: %w", err)
	}
	var found audit
	if err := s.clients[0].Retry(ctx, s.auditRequest(), &found); err != nil {
		return fmt.Errorf("audit: %w", err)
	}
	books.Differences = append(books.Differences, found.Differences...)
	return nil
}

func (s *Shop) readAtOneEvent(ctx context.Context, books *history.Books) error {
	before, err := s.awaitRelayed(ctx)
	if err != nil {
		return backoff.Permanent(err)
	}
	books.Items, books.Points, books.Orphans = map[string]history.Data{}, map[string]int64{}, before.Orphans
	for _, sku := range s.skus {
		var item history.Data
		if err := s.get(ctx, nil, &item, "items", sku); err != nil {
			return err
		}
		books.Items[sku] = item
	}
	for _, customer := range slices.Concat(customers, slices.Collect(maps.Keys(s.mix.probes))) {
		var balance history.Data
		if err := s.get(ctx, nil, &balance, "customers", customer); err != nil {
			return err
		}
		books.Points[customer] = balance.Points
	}
	if after, err := s.status(ctx, 0); err != nil || after != before {
		return errors.Join(err, fmt.Errorf("the shop went on changing, from %+v to %+v", before, after))
	}
	return s.readFeed(ctx, books, before.Seq)
}

func (s *Shop) readFeed(ctx context.Context, books *history.Books, through int64) error {
	books.Events = nil
	for last := int64(0); last < through; {
		var page struct {
			Data []history.Event `json:"data"`
		}
		query := url.Values{
			"after": {strconv.FormatInt(last, 10)},
			"limit": {strconv.FormatInt(min(1000, through-last), 10)},
		}
		if err := s.get(ctx, query, &page, "events"); err != nil {
			return err
		}
		if len(page.Data) == 0 || page.Data[len(page.Data)-1].Seq <= last {
			return fmt.Errorf("the feed ends at event %d of %d", last, through)
		}
		books.Events = append(books.Events, page.Data...)
		last = page.Data[len(page.Data)-1].Seq
	}
	return nil
}

func (s *Shop) get(ctx context.Context, query url.Values, out any, parts ...string) error {
	return s.clients[0].Do(ctx, client.Request{Method: http.MethodGet, Path: s.path(parts...), Query: query}, out)
}

// awaitRelayed waits until Redis decides and the ledger has all that it decided.
func (s *Shop) awaitRelayed(ctx context.Context) (status, error) {
	return settle(ctx, func() (status, error) {
		now, err := s.status(ctx, 0)
		if err == nil && (now.DecidedBy != "redis" || now.OutboxLag > 0) {
			err = fmt.Errorf("the shop does not settle: its status is %+v", now)
		}
		return now, err
	})
}

func settle[T any](ctx context.Context, try backoff.Operation[T]) (T, error) {
	return backoff.Retry(ctx, try, backoff.WithBackOff(backoff.NewConstantBackOff(watchEvery)), backoff.WithMaxElapsedTime(settleTimeout))
}
