package main

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"till/client"
)

const (
	sku          = "runner"
	checkoutRoom = 4 // So many may be paying at once.
)

// openStore creates a shop with one drop, and keeps only its two narrow keys. A real shop does this
// once, from its back office.
func openStore(ctx context.Context, admin client.Config, startsAt time.Time, stock int64) (*store, error) {
	till, err := client.New(admin)
	if err != nil {
		return nil, err
	}
	id := "drop-" + strings.ToLower(rand.Text()[:6])
	shop := till.Shop(id)
	created, err := shop.Create(ctx, client.ShopSettings{Currency: "USD"})
	if err != nil {
		return nil, err
	}
	if _, err := shop.SaveItem(ctx, sku, client.ItemDefinition{
		Name: "Midnight Runner", Price: 18_000, InitialStock: stock,
		LimitPerCustomer: new(int64(1)), MaxHeld: new(int64(checkoutRoom)),
		LineOpensAt: new(startsAt.Add(-24 * time.Hour)), StartsAt: &startsAt, EndsAt: new(startsAt.Add(time.Hour)),
	}); err != nil {
		return nil, err
	}

	browse, err := shop.CreateKey(ctx, client.NewKey{Scope: client.ScopeBrowse, Name: "storefront page"})
	if err != nil {
		return nil, err
	}
	sell, err := shop.CreateKey(ctx, client.NewKey{Scope: client.ScopeSell, Name: "storefront backend"})
	if err != nil {
		return nil, err
	}
	seller, err := client.New(client.Config{URLs: admin.URLs, Key: sell.Secret})
	if err != nil {
		return nil, err
	}
	return &store{
		till: seller, shop: seller.Shop(id),
		page: pageSettings{
			TillURL: admin.URLs[0], Shop: id, SKU: sku, BrowseKey: browse.Secret,
			Currency: created.Currency, Decimals: *created.CurrencyDecimals,
		},
	}, nil
}
