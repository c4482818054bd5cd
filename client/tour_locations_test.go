package client_test

import (
	"fmt"

	"till/client"
	"till/internal/service/tilltest"
)

func (t *tour) locations(shop *client.ShopClient) {
	ctx, buns := t.Context(), []client.Quantity{{SKU: "bun", Quantity: 2}}
	for _, id := range []string{"north", "south"} {
		whole(shop.SaveLocation(ctx, id, client.LocationDefinition{Name: "The " + id}))(t)
	}
	want(t, "its name", whole(shop.Location(ctx, "south"))(t).Name, "The south")
	want(t, "locations", len(wholeList(t, collect(t, shop.Locations(ctx)))), 2)
	wantFailure(t, errOf(shop.Location(ctx, "west")), client.ErrLocationNotFound)

	whole(shop.SaveItem(ctx, "bun", client.ItemDefinition{Name: "Bun", Price: 300, Product: "bakery", ByLocation: true}))(t)
	differs := client.Override{Price: new(int64(400)), Active: new(true), RestockTo: new(int64(9))}
	want(t, "the price there", whole(shop.OverrideItem(ctx, "bun", "south", differs))(t).Price, 400)
	wantFailure(t, errOf(shop.AdjustStock(ctx, "bun", client.StockAdjustment{Add: new(int64(5))})), client.ErrLocationNeeded)
	must(shop.AdjustStock(ctx, "bun", client.StockAdjustment{Add: new(int64(5)), Location: "north"}))(t)
	want(t, "moved", *whole(shop.AdjustStock(ctx, "bun", client.StockAdjustment{Add: new(int64(4)), Location: "south", From: "north"}))(t).Available, 4)
	want(t, "left", *whole(shop.ItemAt(ctx, "bun", "north"))(t).Available, 1)
	want(t, "what differs", wholeList(t, collect(t, shop.ItemLocations(ctx, "bun")))[1].Differs, differs)
	moved := collect(t, shop.StockAdjustmentsAt(ctx, "bun", "north"))[0]
	want(t, "the move", *must(moved.StockAdjusted())(t), client.StockAdjusted{SKU: "bun", Delta: -4, Available: 1, Location: "north"})
	tilltest.Eventually(t, "the list has the price there", func() bool {
		items := wholeList(t, collect(t, shop.Items(ctx, client.ItemQuery{Product: "bakery", Location: "south"})))
		return len(items) == 1 && items[0].Price == 400
	})

	terms := client.CouponDefinition{BasisPointsOff: 1250, Products: []string{"bakery"}, Locations: []string{"north", "south"}, Active: new(true)}
	want(t, "coupon", whole(shop.SaveCoupon(ctx, "eighth", terms))(t).CouponDefinition, terms)
	sale := whole(shop.PlaceOrder(ctx, client.NewOrder{
		Customer: "gus", Payment: client.PaymentExternal, Lines: buns, Coupon: "eighth", Location: "north", Otherwise: []client.Choice{{Location: "south"}},
	}))(t)
	want(t, "the other location", []any{sale.Location, sale.Total}, []any{"south", int64(700)})
	returned := client.NewRefund{Lines: []client.Quantity{{SKU: "bun", Quantity: 1}}, Location: "north"}
	want(t, "returned", whole(shop.RefundOrder(ctx, sale.ID, returned))(t).Refunds[0].Location, "north")

	key := whole(shop.CreateKey(ctx, client.NewKey{Scope: client.ScopeSell, Location: "north"}))(t)
	branch := connect(t, client.Config{Key: key.Secret, Transport: t})
	want(t, "the key's location", whole(branch.OwnKey(ctx))(t).Location, "north")
	results := branch.Shop(shop.ID()).PlaceOrders(ctx, []client.NewOrder{
		{Customer: "hal", Payment: client.PaymentExternal, Lines: buns, Location: "south"},
		{Customer: "hal", Payment: client.PaymentExternal, Lines: buns},
	})
	wantFailure(t, results[0].Err, client.ErrForbidden)
	want(t, "its order", must(results[1].Order, results[1].Err)(t).Location, "north")
}

func (t *tour) locationReports(shop *client.ShopClient) {
	ctx := t.Context()
	for query, count := range map[client.OrderQuery]int{{Location: "south"}: 1, {SKU: "bun"}: 2} {
		want(t, fmt.Sprintf("orders with %+v", query), len(collect(t, shop.Orders(ctx, query))), count)
	}
	for query, count := range map[client.RefundQuery]int{{Location: "south"}: 1, {Location: "north"}: 0, {SKU: "bun"}: 1} {
		want(t, fmt.Sprintf("refunds with %+v", query), len(collect(t, shop.Refunds(ctx, query))), count)
	}
	wholeList(t, collect(t, shop.Refunds(ctx, client.RefundQuery{Location: "south"})))
	want(t, "products", whole(shop.Ranking(ctx, client.RankingQuery{Location: "north", ByProduct: true}))(t).Ranks,
		[]client.Rank{{Rank: 1, SKU: "bun", Name: "Bun", Units: 2, Product: "bakery"}})
	first := whole(shop.Ranking(ctx, client.RankingQuery{Limit: 1}))(t)
	want(t, "the next page", must(shop.Ranking(ctx, client.RankingQuery{Limit: 1, Cursor: first.Next}))(t).Ranks[0].Rank, 2)

	totals := map[string]int64{}
	for _, row := range wholeList(t, collect(t, shop.SalesByLocation(ctx, client.SalesQuery{}))) {
		totals[row.Location] += row.Total
	}
	want(t, "takings", []int64{totals["north"], totals["south"]}, []int64{600, 700})
	sold := wholeList(t, collect(t, shop.SalesBySKU(ctx, client.SalesQuery{Location: "south"})))
	want(t, "by item", sold, []*client.ItemSales{{Date: sold[0].Date, SKU: "bun", Units: 2, Total: 700, UnitsRefunded: 1, Refunded: 350}})

	last := map[client.EventType]*client.Event{}
	for _, event := range collect(t, shop.Events(ctx, client.EventQuery{})) {
		last[event.Type] = event
	}
	want(t, "saved", must(last[client.EventLocationSaved].Location())(t).ID, "south")
	overridden := must(last[client.EventItemOverridden].ItemOverridden())(t)
	want(t, "overridden", []any{overridden.SKU, overridden.Location, *overridden.Price}, []any{"bun", "south", int64(400)})
}
