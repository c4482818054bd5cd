package traffic

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"

	"till/bench/chaos/internal/history"
	"till/client"
)

// The items, beside the probes and the drops.
const (
	scarce   = "scarce"  // It sells out and is restocked.
	rare     = "rare"    // It sells out for good.
	limited  = "limited" // It has a limit for each customer.
	plenty   = "plenty 한정/판"
	awaited  = "awaited"  // It has a line for the whole run.
	seasonal = "seasonal" // It is deleted and made again.
	hall     = "hall"     // It is a part of the next two.
	adult    = "adult"
	pass     = "pass" // It also uses what others wait for.
)

var (
	lastingSKUs = []string{scarce, rare, limited, plenty, awaited, seasonal, hall, adult, pass}
	probes      = numbered("probe-", 6)

	customers = []string{"ana", "ben", "chloé", "dae-won", "ezra", "fatima", "gus", "하나"}
	fans      = numbered("fan-", 20)  // They stand in lines.
	guests    = numbered("guest-", 3) // They are erased, and come back as strangers.
	// accounted are those whose balances and statements are read at the end. The audit has the fans.
	accounted = slices.Concat(customers, guests, probes)
)

var coupons = map[string]object{
	"TENTH":  {"percent_off": 10, "min_total": 20},
	"RUSH":   {"amount_off": 11, "max_uses": 4},
	"ONCE":   {"percent_off": 35, "max_uses_per_customer": 1, "skus": []string{plenty, scarce, awaited}},
	"GOLDEN": {"percent_off": 100, "max_uses": 1},
}

func numbered(prefix string, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

func (d *Driver) setUp(ctx context.Context, durability client.Durability) error {
	put := func(body object, parts ...string) error {
		return d.clients[0].Do(ctx, client.Request{Method: http.MethodPut, Path: d.path(parts...), Body: body}, nil)
	}
	if err := put(object{"durability": durability, "earn_basis_points": history.EarnBasisPoints}); err != nil {
		return err
	}
	items := map[string]object{
		scarce:   {"price": 30, "initial_stock": 10},
		rare:     {"price": 50, "initial_stock": 20},
		limited:  {"price": 20, "initial_stock": 1000, "limit_per_customer": 3},
		plenty:   {"price": 7, "initial_stock": 1_000_000_000},
		awaited:  {"price": 17, "initial_stock": 2},
		seasonal: {"price": 13, "initial_stock": 8},
		hall:     {"price": 11, "initial_stock": 25},
	}
	for _, name := range probes {
		items[name] = object{"price": history.ProbePrice, "initial_stock": history.ProbeStock}
	}

	var writes errgroup.Group
	for sku, item := range items {
		item["name"] = history.Opening
		writes.Go(func() error { return put(item, "items", sku) })
	}
	for code, coupon := range coupons {
		writes.Go(func() error { return put(coupon, "coupons", code) })
	}
	for _, customer := range customers {
		writes.Go(func() error {
			topUp := client.PointsAdjustment{IdempotencyKey: history.Opening + customer, Amount: 100, Reason: history.Opening}
			_, err := d.clients[0].Shop(d.record.Shop).AdjustPoints(ctx, customer, topUp)
			return err
		})
	}
	if err := writes.Wait(); err != nil {
		return err
	}
	using := func(parts ...history.Line) object {
		return object{"name": history.Opening, "price": 19, "initial_stock": 1000, "uses": parts}
	}
	if err := put(using(history.Line{SKU: hall, Quantity: 1}), "items", adult); err != nil {
		return err
	}
	return put(using(history.Line{SKU: hall, Quantity: 2}, history.Line{SKU: awaited, Quantity: 1}), "items", pass)
}
