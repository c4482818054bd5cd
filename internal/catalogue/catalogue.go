// Package catalogue moves a shop's items, stock, coupons and takings between spreadsheets and a
// running till. It is an ordinary client of the HTTP API.
package catalogue

import (
	"context"
	"iter"
	"time"

	"till/client"
)

// itemListLag is how far the API lets the item list fall behind.
const itemListLag = time.Second

// A Remote imports into one shop of a running till, and exports from it.
type Remote struct {
	till         *client.Client
	shop         *client.ShopClient
	shopID       string
	zone         *time.Location
	decimals     *int // The shop's currency_decimals.
	hasCurrency  bool
	seq          int64 // Of its last event, when it was opened.
	keyRetention time.Duration
	opened       time.Time
}

// Open finds the shop. It asks once, so that a wrong address is reported at once.
func Open(ctx context.Context, till *client.Client, id string) (*Remote, error) {
	opened, till := time.Now(), till.WithoutStale()
	found, err := till.WithoutRetries().Shop(id).Get(ctx)
	if err != nil {
		return nil, err
	}
	zone, err := time.LoadLocation(found.TimeZone)
	return &Remote{
		till: till, shop: till.Shop(id), shopID: id, zone: zone, decimals: found.CurrencyDecimals,
		keyRetention: time.Duration(found.KeyRetentionHours) * time.Hour, opened: opened, hasCurrency: found.Currency != "", seq: found.Status.Seq,
	}, err
}

// items lists the items, with every edit made before Open. An import that started from an older
// list would take a new item for a missing one, and replace it.
func (c *Remote) items(ctx context.Context, query client.ItemQuery) iter.Seq2[*client.Item, error] {
	time.Sleep(time.Until(c.opened.Add(itemListLag)))
	return c.shop.Items(ctx, query)
}
