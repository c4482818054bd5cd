package bench

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"till/bench/internal/scenario"
	"till/internal/client"
)

const (
	parallelCalls = 64
	drainPoll     = 5 * time.Millisecond
	drainTimeout  = 5 * time.Minute
)

// An apiOffice is the back office of a shop in till. It uses only the public API, and so works on
// any service.
type apiOffice struct {
	client    *client.Client
	id        string
	opened    time.Time
	skus      []string
	customers int
}

func openAPIOffice(ctx context.Context, v *service, id, durability string) (*apiOffice, error) {
	o := &apiOffice{client: v.client, id: id, opened: time.Now()}
	return o, o.write(ctx, http.MethodPut, "", map[string]any{"durability": durability})
}

func (o *apiOffice) Stock(ctx context.Context, items []scenario.Item, customers int) error {
	for _, item := range items {
		fields := map[string]any{"name": item.SKU, "price": item.Price, "initial_stock": item.Stock}
		if item.Limit > 0 {
			fields["limit_per_customer"], fields["limit_group"] = item.Limit, item.LimitGroup
		}
		if err := o.write(ctx, http.MethodPut, "", fields, "items", item.SKU); err != nil {
			return err
		}
		o.skus = append(o.skus, item.SKU)
	}
	o.customers = customers
	if err := inParallel(ctx, parallelCalls, customers, func(ctx context.Context, n int) error {
		customer := scenario.Customer(n)
		return o.write(ctx, http.MethodPost, "open-"+customer, map[string]any{"amount": scenario.OpeningPoints}, "customers", customer, "points")
	}); err != nil {
		return err
	}
	return o.Drain(ctx)
}

func (o *apiOffice) Drain(ctx context.Context) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		var shop struct {
			Status struct {
				DecidedBy string `json:"decided_by"`
				OutboxLag int64  `json:"outbox_lag"`
			} `json:"status"`
		}
		if err := o.read(ctx, nil, &shop); err != nil {
			return struct{}{}, backoff.Permanent(err)
		}
		if shop.Status.OutboxLag > 0 || shop.Status.DecidedBy == "none" { // With no decider, the lag is not known.
			return struct{}{}, fmt.Errorf("the outbox is not empty after %v", drainTimeout)
		}
		return struct{}{}, nil
	}, backoff.WithBackOff(backoff.NewConstantBackOff(drainPoll)), backoff.WithMaxElapsedTime(drainTimeout))
	return err
}

// Books takes stock and points from whichever store is deciding, and the rest from the ledger.
func (o *apiOffice) Books(ctx context.Context) (scenario.Books, error) {
	books := scenario.Books{Items: map[string]*scenario.ItemBooks{}}
	if err := o.countItems(ctx, &books); err != nil {
		return books, err
	}
	err := errors.Join(o.countPoints(ctx, &books), o.countLedger(ctx, &books))
	return books, err
}

func (o *apiOffice) Close() {}

func (o *apiOffice) countItems(ctx context.Context, books *scenario.Books) error {
	for _, sku := range o.skus { // One by one, because the list may lag.
		books.Items[sku] = &scenario.ItemBooks{}
		if err := o.read(ctx, nil, books.Items[sku], "items", sku); err != nil {
			return err
		}
	}
	return nil
}

func (o *apiOffice) countPoints(ctx context.Context, books *scenario.Books) error {
	var total atomic.Int64
	err := inParallel(ctx, parallelCalls, o.customers, func(ctx context.Context, n int) error {
		var customer struct {
			Points int64 `json:"points"`
		}
		err := o.read(ctx, nil, &customer, "customers", scenario.Customer(n))
		total.Add(customer.Points)
		return err
	})
	books.Points = total.Load()
	return err
}

func (o *apiOffice) countLedger(ctx context.Context, books *scenario.Books) error {
	const day = 24 * time.Hour // Allows for a server whose clock differs.
	period := url.Values{
		"from":  {o.opened.Add(-day).UTC().Format(time.DateOnly)},
		"to":    {time.Now().Add(day).UTC().Format(time.DateOnly)},
		"limit": {"100"},
	}
	var sales, ranking struct {
		Data []struct {
			Orders int64  `json:"orders"`
			Total  int64  `json:"total"`
			SKU    string `json:"sku"`
			Units  int64  `json:"units"`
		} `json:"data"`
	}
	if err := errors.Join(o.read(ctx, period, &sales, "sales"), o.read(ctx, period, &ranking, "ranking")); err != nil {
		return err
	}
	for _, row := range sales.Data {
		books.LedgerOrders += row.Orders
		books.LedgerTotal += row.Total
	}
	for _, row := range ranking.Data {
		if item := books.Items[row.SKU]; item != nil {
			item.LedgerUnits = row.Units
		}
	}
	return nil
}

func (o *apiOffice) read(ctx context.Context, query url.Values, out any, path ...string) error {
	return o.client.Retry(ctx, client.Request{Method: http.MethodGet, Path: client.ShopPath(o.id, path...), Query: query}, out)
}

func (o *apiOffice) write(ctx context.Context, method, key string, body any, path ...string) error {
	return o.client.Retry(ctx, client.Request{Method: method, Path: client.ShopPath(o.id, path...), Key: key, Body: body}, nil)
}

// inParallel calls do for each number below count, and stops at the first error.
func inParallel(ctx context.Context, limit, count int, do func(ctx context.Context, n int) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	for n := 0; n < count && groupCtx.Err() == nil; n++ {
		group.Go(func() error { return do(groupCtx, n) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
