package ledger

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"till/shop"
)

const (
	itemColumns = `sku, definition, available, held, held_unlimited, sold`
	selectItems = `SELECT ` + itemColumns + ` FROM till.items WHERE shop = $1`
	itemsBySKU  = `SELECT i.* FROM unnest($2::text[]) AS asked, LATERAL (` + selectItems + ` AND sku = asked LIMIT 1) i`
)

func scanItem(row pgx.Row) (item shop.Item, err error) {
	var definition []byte
	stock := &item.Stock
	if err := row.Scan(&item.SKU, &definition, &stock.Available, &stock.Held, &stock.HeldUnlimited, &stock.Sold); err != nil {
		return item, err
	}
	err = json.Unmarshal(definition, &item.Definition)
	return item, err
}

// Item returns one item.
func (l *Ledger) Item(ctx context.Context, number int32, sku string) (*shop.Item, error) {
	item, err := one(ctx, l.reads, scanItem, itemsBySKU, number, []string{sku})
	if err != nil {
		return nil, err
	}
	return &item, nil
}

// Items returns a page of items.
func (l *Ledger) Items(ctx context.Context, number int32, page shop.ItemPage) ([]shop.Item, error) {
	const paged = ` AND sku > $2 ORDER BY sku LIMIT $3`
	if page.Product == "" {
		return collect(ctx, l.reads, scanItem, selectItems+paged, number, page.After, page.Limit)
	}
	return collect(ctx, l.reads, scanItem, selectItems+` AND product = $4`+paged, number, page.After, page.Limit, page.Product)
}
