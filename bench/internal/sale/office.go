package sale

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"till/bench/internal/rig"
	"till/bench/internal/scenario"
	"till/client"
)

const (
	parallelCalls  = 64
	longestRanking = 1000
	drainPoll      = 5 * time.Millisecond
	drainTimeout   = 5 * time.Minute
)

// An apiOffice is the back office of a shop in till. It uses only the public API, and so works on
// any service.
type apiOffice struct {
	shop      *client.ShopClient
	plan      Plan
	opened    time.Time
	items     []scenario.Item
	customers int
}

func openAPIOffice(ctx context.Context, v *rig.Service, id string, plan Plan) (*apiOffice, error) {
	o := &apiOffice{shop: v.Client.Shop(id), plan: plan, opened: time.Now()}
	settings := client.ShopSettings{Durability: client.Durability(plan.Durability)}
	if plan.Scenario.Earns {
		settings.EarnBasisPoints = scenario.EarnBasisPoints
	}
	_, err := o.shop.Create(ctx, settings)
	return o, err
}

func (o *apiOffice) Stock(ctx context.Context, items []scenario.Item, customers int) error {
	if err := inParallel(ctx, parallelCalls, len(items), func(ctx context.Context, n int) error {
		item := items[n]
		definition := client.ItemDefinition{Name: item.SKU, Price: item.Price, InitialStock: item.Stock}
		if item.Limit > 0 {
			definition.LimitPerCustomer, definition.LimitGroup = new(item.Limit), item.LimitGroup
		}
		_, err := o.shop.SaveItem(ctx, item.SKU, definition)
		return err
	}); err != nil {
		return err
	}
	o.items, o.customers = items, customers
	if err := inParallel(ctx, parallelCalls, customers, func(ctx context.Context, n int) error {
		customer := scenario.Customer(n)
		_, err := o.shop.AdjustPoints(ctx, customer, client.PointsAdjustment{IdempotencyKey: "open-" + customer, Amount: scenario.OpeningPoints})
		return err
	}); err != nil {
		return err
	}
	if err := o.saveCoupons(ctx); err != nil {
		return err
	}
	return o.Drain(ctx)
}

func (o *apiOffice) saveCoupons(ctx context.Context) error {
	save := func(ctx context.Context, code string) error {
		_, err := o.shop.SaveCoupon(ctx, code, client.CouponDefinition{PercentOff: scenario.CouponPercentOff})
		return err
	}
	if o.plan.Scenario.Coupon {
		if err := save(ctx, scenario.CouponCode); err != nil {
			return err
		}
	}
	return inParallel(ctx, parallelCalls, o.plan.IdleCoupons, func(ctx context.Context, n int) error {
		return save(ctx, fmt.Sprint("IDLE-", n))
	})
}

func (o *apiOffice) Drain(ctx context.Context) error {
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		shop, err := o.shop.Get(ctx)
		if err != nil {
			return struct{}{}, backoff.Permanent(err)
		}
		if shop.Status.OutboxLag > 0 || shop.Status.DecidedBy == client.DecidedByNone { // With no decider, the lag is not known.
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
	err := errors.Join(o.countPoints(ctx, &books), o.countLedger(ctx, &books), o.countCouponUses(ctx, &books))
	return books, err
}

func (o *apiOffice) Close() {}

func (o *apiOffice) countItems(ctx context.Context, books *scenario.Books) error {
	for _, item := range o.items {
		books.Items[item.SKU] = &scenario.ItemBooks{}
	}
	return inParallel(ctx, parallelCalls, len(o.items), func(ctx context.Context, n int) error {
		sku := o.items[n].SKU
		item, err := o.shop.Item(ctx, sku) // One by one, because the list may lag.
		if err != nil {
			return err
		}
		*books.Items[sku] = scenario.ItemBooks{Held: item.Held, Sold: item.Sold}
		if item.Available != nil {
			books.Items[sku].Available = *item.Available
		}
		return nil
	})
}

func (o *apiOffice) countPoints(ctx context.Context, books *scenario.Books) error {
	var total atomic.Int64
	err := inParallel(ctx, parallelCalls, o.customers, func(ctx context.Context, n int) error {
		balance, err := o.shop.Balance(ctx, scenario.Customer(n))
		if err == nil {
			total.Add(balance.Points)
		}
		return err
	})
	books.Points = total.Load()
	return err
}

func (o *apiOffice) countCouponUses(ctx context.Context, books *scenario.Books) error {
	if !o.plan.Scenario.Coupon {
		return nil
	}
	coupon, err := o.shop.Coupon(ctx, scenario.CouponCode)
	if err == nil {
		books.CouponUses = coupon.Uses
	}
	return err
}

func (o *apiOffice) countLedger(ctx context.Context, books *scenario.Books) error {
	const day = 24 * time.Hour // Allows for a server whose clock differs.
	from, to := client.DateOf(o.opened.Add(-day).UTC()), client.DateOf(time.Now().Add(day).UTC())
	for row, err := range o.shop.Sales(ctx, client.SalesQuery{From: from, To: to}) {
		if err != nil {
			return err
		}
		books.LedgerOrders += row.Orders
		books.LedgerTotal += row.Total
	}
	ranking, err := o.shop.Ranking(ctx, client.RankingQuery{From: from, To: to, Limit: longestRanking})
	if err != nil {
		return err
	}
	if len(ranking.Ranks) == longestRanking {
		books.LeastRanked = ranking.Ranks[longestRanking-1].Units
	}
	for _, row := range ranking.Ranks {
		if item := books.Items[row.SKU]; item != nil {
			item.LedgerUnits = row.Units
		}
	}
	return nil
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
