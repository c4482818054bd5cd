package ledger

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"till/shop"
)

const itemColumns = `sku, definition, available, held, held_unlimited, sold`

func scanItem(row pgx.CollectableRow) (item shop.Item, err error) {
	var definition []byte
	stock := &item.Stock
	if err := row.Scan(&item.SKU, &definition, &stock.Available, &stock.Held, &stock.HeldUnlimited, &stock.Sold); err != nil {
		return item, err
	}
	err = json.Unmarshal(definition, &item.Definition)
	return item, err
}

func itemsBySKU(ctx context.Context, q querier, number int32, skus []string) ([]shop.Item, error) {
	if len(skus) == 0 {
		return nil, nil
	}
	return collect(ctx, q, scanItem, `
		SELECT i.* FROM unnest($2::text[]) AS asked,
		LATERAL (SELECT `+itemColumns+` FROM till.items WHERE shop = $1 AND sku = asked LIMIT 1) i`, number, skus)
}

// Item returns one item.
func (l *Ledger) Item(ctx context.Context, number int32, sku string) (*shop.Item, error) {
	items, err := itemsBySKU(ctx, l.reads, number, []string{sku})
	if err != nil {
		return nil, err
	}
	if len(items) == 0 {
		return nil, ErrNotFound
	}
	return &items[0], nil
}

// Items returns a page of items.
func (l *Ledger) Items(ctx context.Context, number int32, page shop.ItemPage) (items []shop.Item, err error) {
	err = l.queryPage(ctx, `
		SELECT `+itemColumns+` FROM till.items WHERE shop = $1 AND sku > $2 AND ($3 = '' OR product = $3)
		ORDER BY sku LIMIT $4`, []any{number, page.After, page.Product, page.Limit},
		func(rows pgx.Rows) (err error) {
			items, err = pgx.CollectRows(rows, scanItem)
			return err
		})
	return items, err
}

// Points returns a customer's balance.
func (l *Ledger) Points(ctx context.Context, number int32, customer string) (points int64, err error) {
	err = l.reads.QueryRow(ctx,
		`SELECT coalesce((SELECT points FROM till.balances WHERE shop = $1 AND customer = $2), 0)`, number, customer).Scan(&points)
	return points, err
}
