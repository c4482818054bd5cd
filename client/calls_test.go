package client_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"till/client"
	"till/internal/service/tilltest"
)

func TestAnExchangeTravelsAloneAndInItsTurn(t *testing.T) {
	t.Parallel()
	w, direct := &wire{}, anyShop(t, 3)
	old := must(direct.PlaceOrder(t.Context(), shoeFor("ana")))(t)
	exchange := shoeFor("ana")
	exchange.Replaces = &client.Replacement{OrderID: old.ID, Lines: shoes(1), Restock: new(true), Reason: "size"}

	results := w.shop(t, direct, client.Config{}).PlaceOrders(t.Context(), slices.Insert(crowd(4), 2, exchange))
	want(t, "orders in each request", w.sizes(), []int{2, 1, 2})
	want(t, "replaced", must(results[2].Order, results[2].Err)(t).Replaces, old.ID)
	wantFailure(t, results[3].Err, client.ErrSoldOut)
}

func TestAProblemHasItsRequestsID(t *testing.T) {
	t.Parallel()
	shop := anyShop(t, 0)
	alone, batched := errOf(shop.Item(t.Context(), "cap")), shop.PlaceOrders(t.Context(), crowd(2))[1].Err
	for _, err := range []error{alone, batched} {
		if problem, ok := errors.AsType[*client.Problem](err); !ok || problem.RequestID == "" {
			t.Errorf("got %#v, want a problem with the id of its request", err)
		}
	}
}

func TestADeletionWhoseAnswerIsLostSucceeds(t *testing.T) {
	t.Parallel()
	shop, ctx := anyShop(t, 0), t.Context()
	tilltest.Must(t, losing(1).shop(t, shop, client.Config{}).DeleteItem(ctx, "shoe"))
	wantFailure(t, errOf(shop.Item(ctx, "shoe")), client.ErrItemNotFound)
	tilltest.Must(t, losing(1).shop(t, shop, client.Config{}).Delete(ctx))
	wantFailure(t, shop.Delete(ctx), client.ErrShopNotFound)
}

func TestAnOldEventsOrderGetsItsAmounts(t *testing.T) {
	const old = `{"payment":"PAYMENT","total":30,"refunds":[{"amount":10}]}`
	for payment, amounts := range map[string][]int64{"points": {30, 30, 0, 10, 10}, "external": {30, 0, 30, 10, 0}} {
		event := client.Event{Type: client.EventOrderRefunded, Data: []byte(strings.Replace(old, "PAYMENT", payment, 1))}
		order := must(event.Order())(t)
		want(t, payment, []int64{order.Subtotal, order.Points, order.Due, order.Refunds[0].Total, order.Refunds[0].Points}, amounts)
	}
}
