// Package catalogue moves a shop's items, orders and sales between spreadsheets and a running
// till. It is an ordinary client of the HTTP API.
package catalogue

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"time"

	"till/internal/client"
	"till/shop"
)

// itemListLag is how far the API lets the item list fall behind.
const itemListLag = time.Second

// A Shop is one shop of a running till.
type Shop struct {
	client *client.Client
	id     string
	zone   *time.Location
	opened time.Time
}

// Open finds the shop.
func Open(ctx context.Context, c *client.Client, id string) (*Shop, error) {
	opened := time.Now()
	var settings shop.Settings
	if err := c.Do(ctx, client.Request{Method: http.MethodGet, Path: client.ShopPath(id)}, &settings); err != nil {
		return nil, err
	}
	zone, err := time.LoadLocation(settings.TimeZone)
	return &Shop{client: c, id: id, zone: zone, opened: opened}, err
}

// items lists the items, with every edit made before Open. An import that started from an older
// list would undo such an edit.
func (s *Shop) items(ctx context.Context, filters url.Values) iter.Seq2[shop.Listing, error] {
	time.Sleep(time.Until(s.opened.Add(itemListLag)))
	return client.List[shop.Listing](ctx, s.client, client.ShopPath(s.id, "items"), filters)
}
