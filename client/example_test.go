package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync"

	"till/client"
	"till/internal/service/tilltest"
)

// exampleShop opens a shop with three pairs of shoes, on a server that runs for the examples.
func exampleShop() *client.ShopClient { return anyShop(tilltest.ForPackage(noTest{}), 3) }

func Example() {
	ctx := context.Background()
	till, err := client.New(client.Config{URLs: []string{sharedServer().URL()}, Key: tilltest.AdminKey})
	if err != nil {
		log.Fatal(err)
	}
	shop := till.Shop("kicks")
	if _, err := shop.Create(ctx, client.ShopSettings{Durability: client.Sync}); err != nil {
		log.Fatal(err)
	}
	if _, err := shop.SaveItem(ctx, "runner", client.ItemDefinition{Name: "Runner", Price: 18000, InitialStock: 1}); err != nil {
		log.Fatal(err)
	}

	for _, customer := range []string{"ana", "ben"} {
		order, err := shop.PlaceOrder(ctx, client.NewOrder{
			Customer: customer, Lines: []client.Quantity{{SKU: "runner", Quantity: 1}}, Payment: client.PaymentExternal,
		})
		switch {
		case errors.Is(err, client.ErrSoldOut):
			fmt.Println(customer, "is too late")
		case err != nil:
			log.Fatal(err)
		default:
			fmt.Println(customer, "pays", order.Total)
		}
	}
	// Output:
	// ana pays 18000
	// ben is too late
}

// Calls from many goroutines share requests by themselves.
func ExampleShopClient_PlaceOrder() {
	shop := exampleShop()
	winners := make(chan string, 100)
	var buyers sync.WaitGroup
	for i := range 100 {
		buyers.Go(func() {
			order, err := shop.PlaceOrder(context.Background(), client.NewOrder{
				IdempotencyKey: fmt.Sprint("cart-", i),
				Customer:       fmt.Sprint("buyer-", i),
				Lines:          []client.Quantity{{SKU: "shoe", Quantity: 1}},
				Payment:        client.PaymentExternal,
			})
			if err == nil {
				winners <- order.Customer
			} else if !errors.Is(err, client.ErrSoldOut) {
				log.Fatal(err)
			}
		})
	}
	buyers.Wait()
	fmt.Println(len(winners), "winners")
	// Output: 3 winners
}

func ExampleShopClient_PlaceOrders() {
	twoPairs := []client.Quantity{{SKU: "shoe", Quantity: 2}}
	for _, result := range exampleShop().PlaceOrders(context.Background(), []client.NewOrder{
		{Customer: "ana", Lines: twoPairs, Payment: client.PaymentExternal},
		{Customer: "ben", Lines: twoPairs, Payment: client.PaymentExternal},
	}) {
		if problem, refused := errors.AsType[*client.Problem](result.Err); refused {
			fmt.Println(problem.Code, problem.SKU)
		} else if result.Err != nil {
			log.Fatal(result.Err)
		} else {
			fmt.Println(result.Order.Status, result.Order.Customer)
		}
	}
	// Output:
	// confirmed ana
	// sold_out shoe
}

// A checkout holds the cart while the card is charged.
func ExampleShopClient_ConfirmOrder() {
	ctx, shop := context.Background(), exampleShop()
	hold, err := shop.PlaceOrder(ctx, client.NewOrder{
		Customer: "ana", Lines: []client.Quantity{{SKU: "shoe", Quantity: 1}}, Payment: client.PaymentExternal, HoldSeconds: 600,
	})
	if err != nil {
		log.Fatal(err)
	}
	paid, err := shop.ConfirmOrder(ctx, hold.ID, client.Confirmation{PaymentReference: "ch_1", Late: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(hold.Status, "then", paid.Status)
	// Output: held then confirmed
}

func ExampleShopClient_Events() {
	for event, err := range exampleShop().Events(context.Background(), client.EventQuery{After: 0}) {
		if err != nil {
			log.Fatal(err)
		}
		if event.Type == client.EventItemSaved {
			item, err := event.Item()
			if err != nil {
				log.Fatal(err)
			}
			fmt.Println(event.Seq, item.Name, *item.Available)
		}
	}
	// Output: 1 Shoe 3
}
