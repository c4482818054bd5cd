package sale

import (
	"context"

	"till/bench/internal/rig"
	"till/client"
)

// OpenIdle opens the shops of a plan, which each sell once and list their items.
func OpenIdle(ctx context.Context, v *rig.Service, plan Plan) error {
	return inParallel(ctx, parallelShops, plan.Shops, func(ctx context.Context, _ int) error { return openIdleShop(ctx, v, plan) })
}

func openIdleShop(ctx context.Context, v *rig.Service, plan Plan) error {
	office, err := openAPIOffice(ctx, v, newShopID(), plan)
	if err != nil {
		return err
	}
	items := plan.Scenario.Items(0)
	if err := office.Stock(ctx, items, 0); err != nil {
		return err
	}
	order := client.NewOrder{Customer: "once", Payment: client.PaymentExternal, Lines: []client.Quantity{{SKU: items[0].SKU, Quantity: 1}}}
	if _, err := office.shop.PlaceOrder(ctx, order); err != nil {
		return err
	}
	for _, err := range office.shop.Items(ctx, client.ItemQuery{Limit: 100}) {
		if err != nil {
			return err
		}
	}
	return nil
}
