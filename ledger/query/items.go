package query

import (
	"cmp"
	"context"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
)

const (
	itemColumns = `sku, definition, available, held, held_unlimited, sold, orders_waiting, turns,
		coalesce((SELECT value FROM till.outlooks WHERE shop = i.shop AND kind = 'kept' AND subject = i.sku), 0)`
	selectItems = `SELECT ` + itemColumns + ` FROM till.items i WHERE shop = $1`
	itemsBySKU  = `SELECT i.* FROM unnest($2::text[]) AS asked, LATERAL (` + selectItems + ` AND sku = asked LIMIT 1) i`
)

func scanItem(row pgx.Row) (item shop.Item, err error) {
	var definition []byte
	stock := &item.Stock
	err = row.Scan(&item.SKU, &definition, &stock.Available, &stock.Held, &stock.HeldUnlimited, &stock.Sold, &stock.Waiting, &stock.Turns, &stock.Kept)
	if err != nil {
		return item, err
	}
	err = json.Unmarshal(definition, &item.Definition)
	return item, err
}

// Item returns one item.
func (q *Queries) Item(ctx context.Context, number int32, sku string) (*shop.Item, error) {
	items, err := q.items(ctx, number, itemsBySKU, number, []string{sku})
	if err != nil || len(items) == 0 {
		return nil, cmp.Or(err, pg.ErrNotFound)
	}
	return &items[0], nil
}

// items runs a query for items, and gives them their supplies.
func (q *Queries) items(ctx context.Context, number int32, sql string, args ...any) ([]shop.Item, error) {
	items, err := pg.Collect(ctx, q.pools.Reads, scanItem, sql, args...)
	if skus := shop.PartsOf(items); err == nil && skus != nil {
		var parts []shop.Item
		parts, err = pg.Collect(ctx, q.pools.Reads, scanItem, itemsBySKU, number, skus)
		shop.GiveSupplies(items, parts)
	}
	return items, err
}

// Items returns a page of items.
func (q *Queries) Items(ctx context.Context, number int32, page shop.ItemPage) ([]shop.Item, error) {
	sql, args := selectItems+` AND sku > $2`, []any{number, page.After, page.Limit}
	if page.OnlyActive {
		sql += ` AND (definition ->> 'active')::boolean`
	}
	if page.Waitlist != "" {
		args = append(args, page.Waitlist)
		sql += fmt.Sprintf(` AND (definition ->> 'waitlist' = $%d OR sku = $%[1]d AND definition ->> 'waitlist' IS NULL)`, len(args))
	}
	if page.Product != "" {
		args = append(args, page.Product)
		sql += fmt.Sprintf(` AND product = $%d`, len(args))
	}
	if page.Search != "" {
		args = append(args, wordPatterns(page.Search))
		sql += fmt.Sprintf(` AND sku || ' ' || (definition ->> 'name') ~ ALL ($%d::text[])`, len(args))
	}
	return q.items(ctx, number, sql+` ORDER BY sku LIMIT $3`, args...)
}

// A DeletedItem is a SKU that has been deleted, whether or not an item has it again.
type DeletedItem struct {
	SKU   string `json:"sku"`
	Times int64  `json:"times"`
}

// DeletedItems returns those after the given SKU, in order.
func (q *Queries) DeletedItems(ctx context.Context, number int32, after string, limit int) ([]DeletedItem, error) {
	return pg.Collect(ctx, q.pools.Reads, func(row pgx.Row) (item DeletedItem, err error) {
		err = row.Scan(&item.SKU, &item.Times)
		return item, err
	}, `SELECT sku, times FROM till.item_deletions WHERE shop = $1 AND sku > $2 ORDER BY sku LIMIT $3`, number, after, limit)
}
