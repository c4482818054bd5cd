package client_test

import (
	"context"
	"iter"
	"net/http"
	"testing"

	"till/client"
	"till/internal/service/tilltest"
)

// overtaken returns the shop over a wire that loses its first answer, and lets another caller act
// before the retry.
func overtaken(t *testing.T, shop *client.ShopClient, other func()) *client.ShopClient {
	w := &wire{meddle: func(n int, request *http.Request, send sender) (*http.Response, error) {
		if n > 0 {
			return send(request)
		}
		defer other()
		return loseAnswer(request, send)
	}}
	return w.shop(t, shop, client.Config{})
}

func TestARetriedEditDoesNotUndoAnotherCallersPause(t *testing.T) {
	t.Parallel()
	shop, ctx := anyShop(t, 1), t.Context()
	pauseItem := func() { must(shop.PatchItem(ctx, "shoe", client.ItemPatch{Active: new(false)}))(t) }
	must(overtaken(t, shop, pauseItem).PatchItem(ctx, "shoe", client.ItemPatch{Active: new(true)}))(t)
	want(t, "active after PatchItem", *must(shop.Item(ctx, "shoe"))(t).Active, false)
	must(overtaken(t, shop, pauseItem).SaveItem(ctx, "shoe", client.ItemDefinition{Name: "Shoe"}))(t)
	want(t, "active after SaveItem", *must(shop.Item(ctx, "shoe"))(t).Active, false)

	pauseCoupon := func() {
		must(shop.SaveCoupon(ctx, "five", client.CouponDefinition{AmountOff: 5, Active: new(false)}))(t)
	}
	must(overtaken(t, shop, pauseCoupon).SaveCoupon(ctx, "five", client.CouponDefinition{AmountOff: 5}))(t)
	want(t, "active after SaveCoupon", *must(shop.Coupon(ctx, "five"))(t).Active, false)
	must(overtaken(t, shop, pauseCoupon).PatchCoupon(ctx, "five", client.CouponPatch{Active: new(true)}))(t)
	want(t, "active after PatchCoupon", *must(shop.Coupon(ctx, "five"))(t).Active, false)
}

func TestARetriedDeletionSparesWhatWasMadeSince(t *testing.T) {
	t.Parallel()
	shop, ctx := anyShop(t, 1), t.Context()
	remake := func() { must(shop.SaveItem(ctx, "shoe", client.ItemDefinition{Name: "New"}))(t) }
	tilltest.Must(t, overtaken(t, shop, remake).DeleteItem(ctx, "shoe"))
	want(t, "the item", must(shop.Item(ctx, "shoe"))(t).Name, "New")

	topUp := func() { must(shop.AdjustPoints(ctx, "ana", client.PointsAdjustment{Amount: 5}))(t) }
	topUp()
	erased := must(overtaken(t, shop, topUp).EraseCustomer(ctx, "ana", client.Erasure{Forfeit: true}))(t)
	want(t, "the retry has the alias", erased.Alias != "", true)
	want(t, "the newcomer's points", must(shop.Balance(ctx, "ana"))(t).Points, 5)
}

func TestAnUnknownEditCanBeMadeAgainUnderItsKey(t *testing.T) {
	t.Parallel()
	shop, ctx := anyShop(t, 1), t.Context()
	cutOff := connect(t, client.Config{Transport: losing(100)}).WithoutRetries().Shop(shop.ID())
	hat := client.ItemDefinition{Name: "Hat"}
	hat.IdempotencyKey = wantUnknown(t, errOf(cutOff.CreateItem(ctx, "hat", hat)), errCut)
	want(t, "the creation is replayed", must(shop.CreateItem(ctx, "hat", hat))(t).Replayed, true)

	patch := client.ItemPatch{Price: new(int64(3))}
	patch.IdempotencyKey = wantUnknown(t, errOf(cutOff.PatchItem(ctx, "hat", patch)), errCut)
	want(t, "the patch is replayed", must(shop.PatchItem(ctx, "hat", patch))(t).Replayed, true)

	key := wantUnknown(t, cutOff.DeleteItem(ctx, "hat"), errCut)
	tilltest.Must(t, shop.DeleteItemWithKey(ctx, "hat", key))
}

func TestASaleIsSafeFromASecondPaymentAndAPlainCancel(t *testing.T) {
	t.Parallel()
	shop, ctx := anyShop(t, 1), t.Context()
	id := must(shop.PlaceOrder(ctx, shoeFor("ana")))(t).ID
	must(shop.ConfirmOrder(ctx, id, client.Confirmation{PaymentReference: "ch_1"}))(t)
	referenced := collect(t, shop.OrderEvents(ctx, id))[1]
	want(t, "the event", []any{referenced.Type, must(referenced.Order())(t).PaymentReference}, []any{client.EventOrderReferenced, "ch_1"})

	second := client.Confirmation{PaymentReference: "ch_2"}
	wantFailure(t, errOf(shop.ConfirmOrder(ctx, id, second)), client.ErrAlreadyPaid)
	second.AllowOtherPayment = true
	want(t, "paid by", must(shop.ConfirmOrder(ctx, id, second))(t).PaymentReference, "ch_1")
	second.Exclusive = true
	wantFailure(t, errOf(shop.ConfirmOrder(ctx, id, second)), client.ErrInvalidRequest)
	wantFailure(t, errOf(shop.CancelOrder(ctx, id, client.Cancellation{})), client.ErrWrongStatus)
}

func TestPointsCanBeExpected(t *testing.T) {
	t.Parallel()
	shop, ctx := anyShop(t, 0), t.Context()
	topUp := client.PointsAdjustment{Amount: 5, Expect: new(int64(0))}
	must(shop.AdjustPoints(ctx, "ana", topUp))(t)
	wantFailure(t, errOf(shop.AdjustPoints(ctx, "ana", topUp)), client.ErrPointsChanged)
	wantFailure(t, errOf(shop.EraseCustomer(ctx, "ana", client.Erasure{Forfeit: true, Expect: new(int64(0))})), client.ErrPointsChanged)
	must(shop.EraseCustomer(ctx, "ana", client.Erasure{Forfeit: true, Expect: new(int64(5))}))(t)
}

func TestTheFeedEndsWhenItsHistoryChanges(t *testing.T) {
	t.Parallel()
	shop := anyShop(t, 0)
	ctx, cancel := context.WithTimeout(t.Context(), tilltest.Patience)
	defer cancel()
	next, stop := iter.Pull2(shop.Events(ctx, client.EventQuery{Follow: true}))
	defer stop()
	last, err, _ := next()
	tilltest.Must(t, err)

	// Another shop takes the id, and passes the reader's position.
	tilltest.Must(t, shop.Delete(ctx))
	tilltest.Eventually(t, "the id is free", func() bool { return errOf(shop.Create(ctx, client.ShopSettings{Durability: client.Sync})) == nil })
	for _, sku := range []string{"hat", "cap"} {
		must(shop.SaveItem(ctx, sku, client.ItemDefinition{Name: sku}))(t)
	}

	_, err, _ = next()
	wantFailure(t, err, client.ErrHistoryChanged)
	next, stop = iter.Pull2(shop.Events(ctx, client.EventQuery{After: last.Seq, History: last.History}))
	defer stop()
	_, err, _ = next()
	wantFailure(t, err, client.ErrHistoryChanged)

	first := collect(t, shop.Events(ctx, client.EventQuery{}))[0]
	want(t, "events after a position in the new history", len(collect(t, shop.Events(ctx, client.EventQuery{After: first.Seq, History: first.History}))), 1)
}
