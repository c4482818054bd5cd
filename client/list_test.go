package client_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
)

func TestListsFetchPagesAsTheyAreNeeded(t *testing.T) {
	t.Parallel()
	const size = 1200
	shop, ctx := anyShop(t, size), t.Context()
	for _, result := range shop.PlaceOrders(ctx, crowd(size)) {
		tilltest.Must(t, result.Err)
	}
	for _, c := range []struct{ limit, stopAt, orders, requests int }{
		{orders: size, requests: 2}, {limit: 1001, orders: 1001, requests: 2}, {limit: 3, orders: 3, requests: 1}, {stopAt: 5, orders: 5, requests: 1},
	} {
		w, seen := &wire{}, 0
		for order, err := range w.shop(t, shop, client.Config{}).Orders(ctx, client.OrderQuery{Limit: c.limit}) {
			seen++
			if want(t, "customer", must(order, err)(t).Customer, fmt.Sprint(size-seen)); seen == c.stopAt {
				break
			}
		}
		want(t, fmt.Sprintf("orders and requests of %+v", c), []int{seen, len(w.sent())}, []int{c.orders, c.requests})
	}

	last := int64(1)
	for event, err := range losing(1).shop(t, shop, client.Config{}).Events(ctx, client.EventQuery{After: last}) {
		last++
		want(t, "seq", must(event, err)(t).Seq, last)
	}
	want(t, "the last event", last, size+1)
}

func TestListEndsAfterOneError(t *testing.T) {
	t.Parallel()
	shop, failures := sharedServer().Client.Shop("nowhere"), 0
	for _, err := range shop.Items(t.Context(), client.ItemQuery{}) {
		failures++
		wantFailure(t, err, client.ErrShopNotFound)
	}
	for _, err := range shop.Events(t.Context(), client.EventQuery{Follow: true}) {
		failures++
		wantFailure(t, err, client.ErrShopNotFound)
	}
	want(t, "errors", failures, 2)
}

func TestFollowingTheFeedWaitsUntilTheContextEnds(t *testing.T) {
	t.Parallel()
	clock := tilltest.NewClock(t, "2030-01-07T12:00:00Z")
	shop := openShop(t, tilltest.NewStores(t).Serve(t, clock.Use).Client, client.Async, 1)
	ctx, stop := context.WithTimeout(t.Context(), tilltest.Patience)
	defer stop()

	var seen []client.EventType
	for event, err := range shop.Events(ctx, client.EventQuery{Follow: true}) {
		if errors.Is(err, context.Canceled) {
			continue
		}
		switch seen = append(seen, must(event, err)(t).Type); event.Type {
		case client.EventItemSaved:
			must(shop.PlaceOrder(ctx, shoeFor("ana")))(t)
		case client.EventOrderConfirmed:
			clock.Advance(24 * time.Hour)
		default:
			ranking := []client.Rank{{Rank: 1, SKU: "shoe", Name: "Shoe", Units: 1}}
			want(t, "the day", *must(event.DayClosed())(t), client.DayClosed{Date: client.DateOf(clock.Now().UTC().AddDate(0, 0, -1)), Ranking: ranking})
			stop()
		}
	}
	want(t, "events", seen, []client.EventType{client.EventItemSaved, client.EventOrderConfirmed, client.EventDayClosed})
}
