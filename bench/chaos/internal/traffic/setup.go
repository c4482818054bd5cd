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
	awaited  = "awaited"  // It has a waitlist for the whole run, and keeps its units for only a second.
	seasonal = "seasonal" // It is deleted and made again.
	hall     = "hall"     // It is a part of the next three, and of each drop's second size.
	adult    = "adult"
	child    = "child"   // It is unlimited.
	pass     = "pass"    // It also uses what others wait for.
	balcony  = "balcony" // It keeps nothing, and has a max_held.
	beans    = "beans"   // It has a stock in each location.
	hamper   = "hamper"  // It uses beans.
)

// The locations. The south is dearer, starts with no stock, and is closed now and then.
const north, south, warehouse = "north", "south", "warehouse"

// From adult to balcony, the items cost the same and share a waitlist, so that an order can wait for any of them.
const (
	concert     = "concert"
	ticketPrice = 19
)

var (
	lastingSKUs = []string{scarce, rare, limited, plenty, awaited, seasonal, hall, adult, child, pass, balcony, beans, hamper}
	locations   = []string{north, south, warehouse}
	probes      = numbered("probe-", 6)

	customers = []string{"ana", "ben", "chloé", "dae-won", "ezra", "fatima", "gus", "하나"}
	fans      = numbered("fan-", 20)  // They join waitlists.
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
		scarce:   {"price": 30, "initial_stock": 10, "restock_to": 12},
		rare:     {"price": 50, "initial_stock": 20},
		limited:  {"price": 20, "initial_stock": 1000, "limit_per_customer": 3},
		plenty:   {"price": 7, "initial_stock": 1_000_000_000},
		awaited:  {"price": 17, "initial_stock": 2, "keep_seconds": 1},
		seasonal: {"price": 13, "initial_stock": 8},
		hall:     {"price": 11, "initial_stock": 8},
		beans:    {"price": 9, "by_location": true, "restock_to": 4, "max_held": 5},
		balcony:  {"price": ticketPrice, "initial_stock": 4, "waitlist": concert, "keep_seconds": 0, "max_held": 3},
	}
	for _, name := range probes {
		items[name] = object{"price": history.ProbePrice, "initial_stock": history.ProbeStock}
	}

	var writes errgroup.Group
	for sku, item := range items {
		item["name"] = history.Opening
		writes.Go(func() error { return put(item, "items", sku) })
	}
	for _, id := range locations {
		writes.Go(func() error { return put(object{"name": history.Opening}, "locations", id) })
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
	seats := func(count int64) history.Line { return history.Line{SKU: hall, Quantity: count} }
	for sku, item := range map[string]object{
		adult: {"initial_stock": 1000, "uses": []history.Line{seats(1)}},
		child: {"unlimited": true, "uses": []history.Line{seats(1)}},
		pass:  {"initial_stock": 1000, "uses": []history.Line{seats(2), {SKU: awaited, Quantity: 1}}},
	} {
		item["name"], item["price"], item["waitlist"] = history.Opening, ticketPrice, concert
		writes.Go(func() error { return put(item, "items", sku) })
	}
	writes.Go(func() error {
		return put(object{"name": history.Opening, "price": 21, "unlimited": true, "uses": []history.Line{{SKU: beans, Quantity: 2}}}, "items", hamper)
	})
	writes.Go(func() error { return put(object{"price": 10, "restock_to": 3}, "items", beans, "locations", south) })
	for location, units := range map[string]int64{north: 3, warehouse: 5} {
		writes.Go(func() error {
			delivery := object{"add": units, "location": location, "reason": history.Opening}
			request := client.Request{Method: http.MethodPost, Path: d.path("items", beans, "stock"), Body: delivery, IdempotencyKey: history.Opening + location}
			return d.clients[0].Do(ctx, request, nil)
		})
	}
	return writes.Wait()
}
