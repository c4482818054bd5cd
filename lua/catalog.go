package lua

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"till/shop"
)

// Redis says when a cached value changes; this only bounds how long an unused one is kept.
const catalogTTL = time.Minute

const activeMark = "\x02"

// listings returns an item's members of the catalog, as lib/commit_edits.lua does.
func listings(item *shop.Item) []string {
	inAll := "\x00" + item.SKU
	inProduct := inAll
	if item.Definition.Product != nil {
		inProduct = *item.Definition.Product + inAll
	}
	if item.Definition.Active {
		return []string{inAll, inProduct, activeMark + inAll, activeMark + inProduct}
	}
	return []string{inAll, inProduct}
}

// Items returns a page of items, and the head at which their stock was read. The SKUs and
// definitions come from rueidis's client-side cache, which sales do not disturb, since stock
// lives under another key.
func (s *Store) Items(ctx context.Context, space Keyspace, page shop.ItemPage) ([]shop.Item, Head, error) {
	list := page.Product
	if page.OnlyActive {
		list = activeMark + list
	}
	prefix := list + "\x00"
	skus, err := s.client.DoCache(ctx, s.client.B().Zrange().Key(space.keys[catalogKey]).
		Min("("+prefix+page.After).Max("("+list+"\x01").Bylex().Limit(0, int64(page.Limit)).Cache(), catalogTTL).AsStrSlice()
	if err != nil {
		return nil, Head{}, classify(err)
	}
	for i := range skus {
		skus[i] = strings.TrimPrefix(skus[i], prefix)
	}
	fields := append([]string{""}, skus...) // With the sentinel, the list is never empty.
	definitions, err := s.client.DoCache(ctx, s.client.B().Hmget().Key(space.keys[itemsKey]).Field(fields...).Cache(), catalogTTL).AsStrSlice()
	if err != nil {
		return nil, Head{}, classify(err)
	}

	live := s.client.DoMulti(ctx,
		s.client.B().Hmget().Key(space.keys[stockKey]).Field(fields...).Build(),
		s.client.B().Exists().Key(space.keys[catalogKey]).Build(),
		s.client.B().Get().Key(space.keys[headKey]).Build())
	stock, stockErr := live[0].AsStrSlice()
	listed, listedErr := live[1].AsBool()
	head, headErr := s.openHead(space, live[2])
	if err := errors.Join(classify(stockErr), classify(listedErr), headErr); err != nil {
		return nil, Head{}, err
	}
	if !listed {
		return nil, Head{}, fmt.Errorf("%w: short of a key", ErrBroken)
	}

	items := make([]shop.Item, len(skus))
	for i, sku := range skus {
		items[i].SKU = sku
		err := errors.Join(unpack(definitions[i+1], &items[i].Definition), unpack(stock[i+1], &items[i].Stock))
		if err != nil {
			return nil, Head{}, err
		}
	}
	return items, head, nil
}
