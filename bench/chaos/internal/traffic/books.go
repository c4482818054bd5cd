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
	"till/client"
)

const settleTimeout = 30 * time.Second

// ReadBooks completes the history with the shop's events, stock, balances and audit.
func (d *Driver) ReadBooks(ctx context.Context) error {
	books := &d.record.Books
	// Holds go on expiring, so read until nothing has happened in the meantime.
	_, err := settle(ctx, func() (struct{}, error) { return struct{}{}, d.readAtOneEvent(ctx, books) })
	if err != nil {
		return fmt.Errorf("read the books: %w", err)
	}
	found, err := d.clients[0].Shop(d.record.Shop).Audit(ctx)
	if err != nil {
		return fmt.Errorf("audit: %w", err)
	}
	books.Differences = append(books.Differences, found.Differences...)
	return nil
}

func (d *Driver) readAtOneEvent(ctx context.Context, books *history.Books) error {
	before, err := d.awaitRelayed(ctx)
	if err != nil {
		return backoff.Permanent(err)
	}
	books.Items, books.Points, books.Orphans = map[string]history.Data{}, map[string]int64{}, int(before.Orphans)
	for _, sku := range d.skus {
		var item history.Data
		if err := d.get(ctx, nil, &item, "items", sku); err != nil {
			return err
		}
		books.Items[sku] = item
	}
	for _, customer := range slices.Concat(customers, slices.Collect(maps.Keys(d.mix.probes))) {
		var balance history.Data
		if err := d.get(ctx, nil, &balance, "customers", customer); err != nil {
			return err
		}
		books.Points[customer] = balance.Points
	}
	if after, err := d.status(ctx, 0); err != nil || after != before {
		return errors.Join(err, fmt.Errorf("the shop went on changing, from %+v to %+v", before, after))
	}
	return d.readFeed(ctx, books, before.Seq)
}

func (d *Driver) readFeed(ctx context.Context, books *history.Books, through int64) error {
	books.Events = nil
	for last := int64(0); last < through; {
		var page struct {
			Data []history.Event `json:"data"`
		}
		query := url.Values{
			"after": {strconv.FormatInt(last, 10)},
			"limit": {strconv.FormatInt(min(1000, through-last), 10)},
		}
		if err := d.get(ctx, query, &page, "events"); err != nil {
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

// get reads into the types of history, which hold just what its checks compare.
func (d *Driver) get(ctx context.Context, query url.Values, out any, parts ...string) error {
	return d.clients[0].WithoutRetries().Do(ctx, client.Request{Method: http.MethodGet, Path: d.path(parts...), Query: query}, out)
}

// awaitRelayed waits until Redis decides and the ledger has all that it decided.
func (d *Driver) awaitRelayed(ctx context.Context) (client.ShopStatus, error) {
	return settle(ctx, func() (client.ShopStatus, error) {
		now, err := d.status(ctx, 0)
		if err == nil && (now.DecidedBy != client.DecidedByRedis || now.OutboxLag > 0) {
			err = fmt.Errorf("the shop does not settle: its status is %+v", now)
		}
		return now, err
	})
}

func settle[T any](ctx context.Context, try backoff.Operation[T]) (T, error) {
	return backoff.Retry(ctx, try, backoff.WithBackOff(backoff.NewConstantBackOff(watchEvery)), backoff.WithMaxElapsedTime(settleTimeout))
}
