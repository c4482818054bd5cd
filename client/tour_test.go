package client_test

import (
	"errors"
	"time"

	"till/client"
	"till/internal/service/tilltest"
)

func (t *tour) waitlist(shop *client.ShopClient) {
	ctx := t.Context()
	opens, starts := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC)
	drop := client.ItemDefinition{Name: "Drop", Price: 5, LineOpensAt: &opens, StartsAt: &starts, MaxHeld: new(int64(3))}
	whole(shop.SaveItem(ctx, "drop", drop))(t)
	join := client.NewOrder{
		Customer: "cy", Lines: []client.Quantity{{SKU: "drop", Quantity: 2}}, Payment: client.PaymentExternal, HoldSeconds: 600, WaitSeconds: 600,
	}
	waiting := whole(shop.PlaceOrder(ctx, join))(t)
	want(t, "joined", []any{waiting.Status, waiting.Place}, []any{client.OrderWaiting, int64(1)})
	want(t, "waiting", whole(shop.Item(ctx, "drop"))(t).Waiting, 1)

	keyless := must(client.New(client.Config{URLs: []string{sharedServer().URL()}, Transport: t}))(t)
	ticket := whole(keyless.Ticket(ctx, waiting.Ticket))(t)
	want(t, "ticket", []any{ticket.Place, ticket.SKU, ticket.RetryAfter > 0}, []any{int64(1), "drop", true})
	wantFailure(t, errOf(keyless.Ticket(ctx, "forged")), client.ErrNotFound)

	must(shop.AdjustStock(ctx, "drop", client.StockAdjustment{Add: new(int64(2))}))(t)
	tilltest.Eventually(t, "the turn comes", func() bool { return must(keyless.Ticket(ctx, waiting.Ticket))(t).Status == client.OrderHeld })
	want(t, "turns", whole(shop.Item(ctx, "drop"))(t).Turns, 1)
	problem, _ := errors.AsType[*client.Problem](errOf(shop.AdjustStock(ctx, "drop", client.StockAdjustment{Set: new(int64(1))})))
	want(t, "the units in the way", whole(problem, nil)(t).Held, 2)
	wantFailure(t, shop.DeleteItem(ctx, "drop"), client.ErrInUse)
	want(t, "closed", whole(shop.CancelOrder(ctx, waiting.ID, client.Cancellation{Final: true}))(t).Status, client.OrderCancelled)

	var types []client.EventType
	for _, event := range wholeList(t, collect(t, shop.OrderEvents(ctx, waiting.ID))) {
		types = append(types, event.Type)
	}
	want(t, "its events", types, []client.EventType{client.EventOrderWaiting, client.EventOrderHeld, client.EventOrderCancelled})
}

func (t *tour) draw(shop *client.ShopClient) {
	ctx, opens, starts := t.Context(), time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	whole(shop.SaveItem(ctx, "stalls", client.ItemDefinition{Name: "Stalls", InitialStock: 1, LineOpensAt: &opens, StartsAt: &starts, Waitlist: "gala"}))(t)
	var joined []*client.Order
	for _, customer := range []string{"eve", "flo"} {
		joined = append(joined, whole(shop.PlaceOrder(ctx, client.NewOrder{
			Customer: customer, Lines: []client.Quantity{{SKU: "stalls", Quantity: 2}}, Payment: client.PaymentExternal, HoldSeconds: 600, WaitSeconds: 600,
		}))(t))
	}
	eve := joined[0]
	want(t, "the open draw", *whole(shop.Waitlist(ctx, "gala", client.DrawQuery{}))(t).Draw, client.Draw{Commitment: eve.Commitment, Entries: 2})
	wantFailure(t, errOf(shop.VerifyDraw(ctx, "gala", client.DrawCheck{})), client.ErrDrawIsOpen)
	want(t, "the ticket's entry", whole(connect(t, client.Config{Transport: t}).Ticket(ctx, eve.Ticket))(t).Entry, eve.Entry)
	want(t, "waitlists", wholeList(t, collect(t, shop.Waitlists(ctx))), []*client.Waitlist{{Name: "gala", Waiting: 2}})

	must(shop.PatchItem(ctx, "stalls", client.ItemPatch{StartsAt: new(opens.Add(time.Minute)), KeepSeconds: new(int64(600))}))(t)
	verified := must(shop.VerifyDraw(ctx, "gala", client.DrawCheck{Commitment: eve.Commitment, Entry: eve.Entry}))(t)
	want(t, "her entry", wholeList(t, collect(t, shop.Entries(ctx, "gala", client.DrawQuery{})))[verified.Place-1].Entry, eve.Entry)
	want(t, "her order", collect(t, shop.Orders(ctx, client.OrderQuery{Waitlist: "gala"}))[verified.Place-1].ID, eve.ID)
	tilltest.Eventually(t, "the seat is kept", func() bool { return whole(shop.Item(ctx, "stalls"))(t).Kept == 1 })
	tilltest.Eventually(t, "the list has its item", func() bool { return len(collect(t, shop.Items(ctx, client.ItemQuery{Waitlist: "gala"}))) == 1 })

	for _, order := range joined {
		must(shop.CancelOrder(ctx, order.ID, client.Cancellation{}))(t)
	}
	must(shop.PatchItem(ctx, "stalls", client.ItemPatch{StartsAt: &starts}))(t)
	want(t, "the next draw's seed", must(shop.Waitlist(ctx, "gala", client.DrawQuery{}))(t).Draw.Seed, "")
	want(t, "an earlier draw", must(shop.VerifyDraw(ctx, "gala", client.DrawCheck{Commitment: eve.Commitment, Entry: eve.Entry}))(t), verified)
}

func (t *tour) money(shop *client.ShopClient) {
	ctx := t.Context()
	whole(shop.Change(ctx, client.ShopChange{EarnBasisPoints: new(int64(5000)), Currency: "EUR"}))(t)
	from, until := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC), time.Date(2120, 1, 2, 3, 4, 5, 0, time.UTC)
	spring := client.CouponDefinition{
		PercentOff: 10, SKUs: []string{"shoe"}, MinTotal: new(int64(20)), MaxUses: new(int64(9)), MaxUsesPerCustomer: new(int64(1)),
		StartsAt: &from, EndsAt: &until, Active: new(true),
	}
	want(t, "coupon", whole(shop.SaveCoupon(ctx, "spring", spring))(t).CouponDefinition, spring)
	must(shop.CreateCoupon(ctx, "five", client.CouponDefinition{PercentOff: 5, MaxUses: new(int64(3))}))(t)
	wantFailure(t, errOf(shop.CreateCoupon(ctx, "five", spring)), client.ErrAlreadyExists)
	five := whole(shop.PatchCoupon(ctx, "five", client.CouponPatch{AmountOff: new(int64(5)), Clear: []string{"percent_off"}}))(t)
	want(t, "patched", five.CouponDefinition, client.CouponDefinition{AmountOff: 5, MaxUses: new(int64(3)), Active: new(true)})
	want(t, "coupons", len(wholeList(t, collect(t, shop.Coupons(ctx)))), 2)
	wantFailure(t, errOf(shop.Coupon(ctx, "autumn")), client.ErrCouponNotFound)

	must(shop.AdjustPoints(ctx, "di", client.PointsAdjustment{Amount: 6, Reason: "gift"}))(t)
	cart := client.NewOrder{Customer: "di", Lines: shoes(4), Payment: client.PaymentExternal, Coupon: "spring", Points: 6, PaymentReference: "ch_2"}
	sale := whole(shop.PlaceOrder(ctx, cart))(t)
	want(t, "amounts", []int64{sale.Subtotal, sale.Discount, sale.Total, sale.Points, sale.Due, sale.Earned}, []int64{40, 4, 36, 6, 30, 15})
	want(t, "uses", whole(shop.Coupon(ctx, "SPRING"))(t).Uses, 1)
	wantFailure(t, errOf(shop.PlaceOrder(ctx, cart)), client.ErrCouponUsedUp)
	wantFailure(t, errOf(shop.ConfirmOrder(ctx, sale.ID, client.Confirmation{PaymentReference: "ch_3", Exclusive: true})), client.ErrAlreadyPaid)
	want(t, "found by its payment", collect(t, shop.Orders(ctx, client.OrderQuery{PaymentReference: "ch_2"})), []*client.Order{sale})

	refund := whole(shop.RefundOrder(ctx, sale.ID, client.NewRefund{Total: 10, Reason: "late"}))(t).Refunds[0]
	want(t, "refunded", []int64{refund.Total, refund.Points, refund.Amount, refund.Unearned}, []int64{10, 6, 4, 2})
	listed := wholeList(t, collect(t, shop.Refunds(ctx, client.RefundQuery{From: "2020-01-01"})))[0]
	want(t, "the newest refund", []any{listed.OrderID, listed.Refund}, []any{sale.ID, refund})
	want(t, "refunds long ago", len(collect(t, shop.Refunds(ctx, client.RefundQuery{To: "2020-01-01"}))), 0)
	wholeList(t, collect(t, shop.Sales(ctx, client.SalesQuery{})))

	var amounts []int64
	for _, movement := range wholeList(t, collect(t, shop.Statement(ctx, "di", client.StatementQuery{}))) {
		amounts = append(amounts, movement.Amount)
	}
	want(t, "statement", amounts, []int64{-2, 6, 15, -6, 6})
	must(shop.AdjustPoints(ctx, "di", client.PointsAdjustment{Amount: -19}))(t)
	must(shop.CancelOrder(ctx, sale.ID, client.Cancellation{IfStatus: client.OrderConfirmed}))(t)
	want(t, "owed", whole(shop.Balance(ctx, "di"))(t).PointsOwed, 13)
}

func (t *tour) catalogue(shop *client.ShopClient) {
	ctx := t.Context()
	patched := whole(shop.PatchItem(ctx, "shoe", client.ItemPatch{Price: new(int64(0)), Clear: []string{"ends_at", "restock_to"}}))(t)
	want(t, "patched", []any{patched.Price, patched.EndsAt == nil, patched.RestockTo == nil, patched.Name}, []any{int64(0), true, true, "Shoe"})
	wantFailure(t, errOf(shop.PatchItem(ctx, "shoe", client.ItemPatch{Product: new("boots"), Clear: []string{"product"}})), client.ErrInvalidRequest)
	wantFailure(t, errOf(shop.CreateItem(ctx, "shoe", client.ItemDefinition{Name: "Another"})), client.ErrAlreadyExists)
	want(t, "created", whole(shop.CreateItem(ctx, "cap", client.ItemDefinition{Name: "Cap"}))(t).Name, "Cap")
	want(t, "found", len(wholeList(t, collect(t, shop.Items(ctx, client.ItemQuery{Search: "HO"})))), 1)
}

func (t *tour) deleting(shop *client.ShopClient) {
	ctx := t.Context()
	tilltest.Must(t, shop.DeleteItem(ctx, "drop"))
	wantFailure(t, shop.DeleteItem(ctx, "drop"), client.ErrItemNotFound)
	wantFailure(t, errOf(shop.EraseCustomer(ctx, "ana", client.Erasure{})), client.ErrInUse)
	alias := whole(shop.EraseCustomer(ctx, "ana", client.Erasure{Forfeit: true}))(t).Alias

	last := map[client.EventType]*client.Event{}
	for _, event := range collect(t, shop.Events(ctx, client.EventQuery{})) {
		last[event.Type] = event
	}
	want(t, "coupon", must(last[client.EventCouponSaved].Coupon())(t).Code, "EIGHTH")
	want(t, "deleted", *must(last[client.EventItemDeleted].ItemDeleted())(t), client.ItemDeleted{SKU: "drop", Delta: -2})
	want(t, "erased", *must(last[client.EventCustomerErased].CustomerErased())(t), client.CustomerErased{Alias: alias, FirstSeq: 4})
	want(t, "actor", last[client.EventItemDeleted].Actor, "admin")

	tilltest.Must(t, shop.Delete(ctx))
	wantFailure(t, errOf(shop.Get(ctx)), client.ErrShopNotFound)
}

func (t *tour) serviceKeys(till *client.Client) {
	ctx := t.Context()
	key := whole(till.CreateServiceKey(ctx, client.NewKey{Scope: client.ScopeMetrics, Name: "prometheus"}))(t)
	own := whole(connect(t, client.Config{Key: key.Secret, Transport: t}).OwnKey(ctx))(t)
	want(t, "own key", []any{own.ID, own.Scope, own.Shop}, []any{key.ID, client.ScopeMetrics, ""})
	want(t, "the admin's key", whole(till.OwnKey(ctx))(t).ID, "admin")
	want(t, "service keys", len(wholeList(t, collect(t, till.ServiceKeys(ctx)))), 1)
	tilltest.Must(t, till.DeleteServiceKey(ctx, key.ID))

	maker := must(till.CreateServiceKey(ctx, client.NewKey{Scope: client.ScopeAdmin}))(t)
	made := must(connect(t, client.Config{Key: maker.Secret}).CreateServiceKey(ctx, client.NewKey{Scope: client.ScopeMetrics}))(t)
	want(t, "suspended", whole(till.RevokeServiceKey(ctx, maker.ID, client.Revocation{}))(t).Keys, []string{made.ID})
	want(t, "resumed", whole(till.ResumeServiceKey(ctx, made.ID))(t).Status, client.KeyActive)
}

func (t *tour) sale(shop *client.ShopClient) {
	ctx, seat := t.Context(), []client.Quantity{{SKU: "hall", Quantity: 1}}
	hall := client.NewItem{SKU: "hall", ItemDefinition: client.ItemDefinition{Name: "Hall", InitialStock: 1}}
	adult := client.NewItem{SKU: "adult", ItemDefinition: client.ItemDefinition{Name: "Adult", Unlimited: true, Uses: seat}}
	problems := must(shop.CreateItems(ctx, []client.NewItem{hall, adult, hall}))(t)
	want(t, "created", problems[:2], []*client.Problem{nil, nil})
	wantFailure(t, problems[2], client.ErrAlreadyExists)
	want(t, "sellable", *whole(shop.Item(ctx, "adult"))(t).Sellable, 1)

	order := client.NewOrder{
		Customer: "fan", Payment: client.PaymentExternal, Lines: []client.Quantity{{SKU: "adult", Quantity: 2}},
		Otherwise: []client.Choice{{Lines: []client.Quantity{{SKU: "adult", Quantity: 1}}}}, Claims: []client.Claim{{Key: "card"}},
	}
	placed := must(shop.PlaceOrder(ctx, order))(t)
	want(t, "the choice and its parts", []any{placed.Choice, placed.Lines[0].Uses}, []any{int64(1), seat})
	problem, _ := errors.AsType[*client.Problem](errOf(shop.PlaceOrder(ctx, order)))
	want(t, "the claim", problem.Claim, "card")

	tilltest.Must(t, shop.DeleteItem(ctx, "adult"))
	want(t, "deleted", wholeList(t, collect(t, shop.DeletedItems(ctx)))[0], &client.DeletedItem{SKU: "adult", Times: 1})
	want(t, "adjustments", len(wholeList(t, collect(t, shop.StockAdjustments(ctx, "shoe")))) > 0, true)
	want(t, "a limit on events", len(collect(t, shop.Events(ctx, client.EventQuery{Limit: 2}))), 2)
}
