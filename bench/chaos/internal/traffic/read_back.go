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
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"till/bench/chaos/internal/history"
	"till/client"
)

const (
	settleTimeout = 30 * time.Second
	workTimeout   = 3 * time.Second // For a turn or a refill that is due when the traffic has ended.
	readers       = 8
)

// ReadBooks completes the history with the shop's events, stock, money and audit.
func (d *Driver) ReadBooks(ctx context.Context) error {
	books, began := &d.record.Books, time.Now()
	// Holds go on expiring, so read until nothing has happened in the meantime.
	err := keepTrying(ctx, func() error {
		err := d.readAtOneEvent(ctx, books)
		if err == nil && time.Since(began) < workTimeout && d.record.HasWorkDue() {
			return errors.New("the shop has work to do")
		}
		return err
	})
	if err == nil && books.NoReports {
		return nil
	}
	if err == nil {
		err = keepTrying(ctx, func() error { return d.readReports(ctx, books) })
	}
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
	read := func(kind string) func(string) (history.Data, error) {
		return func(name string) (data history.Data, err error) {
			err = d.get(ctx, nil, &data, kind, name)
			return data, err
		}
	}
	var itemsErr, branchesErr, balancesErr, couponsErr error
	books.Items, itemsErr = readEach(slices.Concat(lastingSKUs, probes, d.mix.waitlists.announced), read("items"))
	books.Branches, branchesErr = readEach(locations, func(location string) (map[string]history.Data, error) {
		var there history.Data
		err := d.get(ctx, url.Values{"location": {location}}, &there, "items", beans)
		return map[string]history.Data{beans: there}, err
	})
	books.Balances, balancesErr = readEach(accounted, read("customers"))
	if !books.NoReports {
		books.Coupons, couponsErr = readList[history.Data](ctx, d, url.Values{}, "coupons")
	}
	if err := errors.Join(itemsErr, branchesErr, balancesErr, couponsErr); err != nil {
		return err
	}
	books.At = time.Now()
	if after, err := d.status(ctx, 0); err != nil || after != before {
		return errors.Join(err, fmt.Errorf("the shop went on changing, from %+v to %+v", before, after))
	}
	if err := d.readFeed(ctx, books, before.Seq); err != nil {
		return err
	}
	return d.readDraws(ctx, books)
}

// readDraws reads those that anybody entered, as whoever checks one would.
func (d *Driver) readDraws(ctx context.Context, books *history.Books) (err error) {
	if books.NoReports {
		books.Draws, err = d.service.Simulated.Draws(ctx, d.record.Shop)
		return err
	}
	waitlists := map[string]string{}
	for _, event := range books.Events {
		if event.Data.Commitment != "" {
			waitlists[event.Data.Commitment] = event.Data.Waitlist
		}
	}
	books.Draws, err = readEach(slices.Collect(maps.Keys(waitlists)), func(commitment string) (draw history.Draw, err error) {
		var shown struct {
			Draw struct {
				Seed string `json:"seed"`
			} `json:"draw"`
		}
		query := url.Values{"commitment": {commitment}}
		if err := d.get(ctx, query, &shown, "waitlists", waitlists[commitment]); err != nil || shown.Draw.Seed == "" {
			return draw, err
		}
		rows, err := readList[history.Data](ctx, d, query, "waitlists", waitlists[commitment], "entries")
		for _, row := range rows {
			draw.Entries = append(draw.Entries, row.Entry)
		}
		draw.Seed = shown.Draw.Seed
		return draw, err
	})
	return err
}

// readReports reads what expiries and turns leave alone, or only add to.
func (d *Driver) readReports(ctx context.Context, books *history.Books) error {
	var statementsErr, salesErr, branchesErr, orphansErr error
	books.Statements, statementsErr = readEach(accounted, func(customer string) ([]history.Movement, error) {
		rows, err := readList[history.Movement](ctx, d, url.Values{}, "customers", customer, "statement")
		return slices.DeleteFunc(rows, func(row history.Movement) bool { return row.Seq > int64(len(books.Events)) }), err
	})
	books.Sales, salesErr = readList[history.Sales](ctx, d, url.Values{}, "sales")
	books.BranchSales, branchesErr = readList[history.Sales](ctx, d, url.Values{"group_by": {"location"}}, "sales")
	books.Orphans, orphansErr = readList[history.Event](ctx, d, url.Values{}, "orphans")
	return errors.Join(statementsErr, salesErr, branchesErr, orphansErr)
}

// readEach reads several things at once. It leaves out an item that does not exist.
func readEach[T any](names []string, read func(name string) (T, error)) (map[string]T, error) {
	var (
		mu    sync.Mutex
		reads errgroup.Group
	)
	found := map[string]T{}
	reads.SetLimit(readers)
	for _, name := range names {
		reads.Go(func() error {
			value, err := read(name)
			if errors.Is(err, client.ErrItemNotFound) {
				return nil
			}
			mu.Lock()
			defer mu.Unlock()
			found[name] = value
			return err
		})
	}
	return found, reads.Wait()
}

func readList[T any](ctx context.Context, d *Driver, query url.Values, parts ...string) (rows []T, err error) {
	const mostPages = 10_000
	for range mostPages {
		var page struct {
			Data []T    `json:"data"`
			Next string `json:"next"`
		}
		err := d.get(ctx, query, &page, parts...)
		if rows = append(rows, page.Data...); err != nil || page.Next == "" {
			return rows, err
		}
		query.Set("cursor", page.Next)
	}
	return nil, fmt.Errorf("the list %q does not end", parts)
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

func keepTrying(ctx context.Context, try func() error) error {
	_, err := settle(ctx, func() (struct{}, error) { return struct{}{}, try() })
	return err
}
