// Command generated buys through a client that oapi-codegen makes, and prints what the books say.
// The test generates client.go beside it.
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx, url, key, shop := context.Background(), os.Args[1], os.Args[2], os.Args[3]
	till := must(NewClientWithResponses(url, WithRequestEditorFn(func(_ context.Context, request *http.Request) error {
		request.Header.Set("Authorization", "Bearer "+key)
		return nil
	})))
	must(till.CreateShopWithResponse(ctx, shop, NewShop{}))
	must(till.SaveItemWithResponse(ctx, shop, "house", nil, ItemDefinition{Name: "House", Price: 5_000_000_000, InitialStock: new(int64(1))}))

	cart := NewOrder{Customer: "ana", Payment: "external", Lines: Quantities{{Sku: "house", Quantity: 1}}}
	order := must(till.PlaceOrderWithResponse(ctx, shop, &PlaceOrderParams{IdempotencyKey: "first"}, cart)).JSON201
	refusal := must(till.PlaceOrderWithResponse(ctx, shop, &PlaceOrderParams{IdempotencyKey: "second"}, cart)).ApplicationproblemJSON409
	var takings int64 = must(till.ListSalesWithResponse(ctx, shop, &ListSalesParams{})).JSON200.Data[0].Total
	event := must(till.ListEventsWithResponse(ctx, shop, &ListEventsParams{After: new(int64(1)), Wait: new(30)})).JSON200.Data[0]
	patched := must(till.PatchItemWithResponse(ctx, shop, "house", nil, ItemPatch{Price: new(int64(1))})).JSON200
	fmt.Println(patched.InitialStock, order.Status, refusal.Code, takings, event.Seq, must(event.AsOrderEvent()).Data.Id == order.Id)
}
