package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"till/shop"
	"till/shop/post"
)

// Redis says when a cached value changes; this only bounds how long an unused one is kept.
const catalogTTL = time.Minute

// Items returns a page of items, and the head at which their stock was read. The SKUs and
// definitions come from rueidis's client-side cache, which sales do not disturb, since accounts
// live under another key.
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
	items, err := s.definedItems(ctx, space, skus)
	if err != nil {
		return nil, Head{}, err
	}
	parts, err := s.definedItems(ctx, space, shop.PartsOf(items))
	if err != nil {
		return nil, Head{}, err
	}
	shop.GiveSupplies(items, parts)
	names := post.AccountsOfAll(items)
	live := s.client.DoMulti(ctx,
		s.readAccounts(space, names),
		s.client.B().Exists().Key(space.keys[catalogKey]).Build(),
		s.client.B().Get().Key(space.keys[headKey]).Build())
	values, valuesErr := accountValues(names, live[0])
	listed, listedErr := live[1].AsBool()
	head, headErr := s.openHead(space, live[2])
	if err := errors.Join(valuesErr, classify(listedErr), headErr); err != nil {
		return nil, Head{}, err
	}
	if !listed {
		return nil, Head{}, fmt.Errorf("%w: short of a key", ErrBroken)
	}
	post.ShowAll(items, values)
	return items, head, nil
}

// definedItems returns some items without their stock.
func (s *Store) definedItems(ctx context.Context, space Keyspace, skus []string) ([]shop.Item, error) {
	if len(skus) == 0 {
		return nil, nil
	}
	topics := make([]string, len(skus))
	for i, sku := range skus {
		topics[i] = itemTopics + sku
	}
	definitions, err := s.client.DoCache(ctx, s.client.B().Hmget().Key(space.keys[definitionsKey]).Field(topics...).Cache(), catalogTTL).AsStrSlice()
	if err != nil {
		return nil, classify(err)
	}
	items := make([]shop.Item, len(skus))
	for i, sku := range skus {
		definition, err := unpackItem(definitions[i])
		if err != nil {
			return nil, err
		}
		items[i] = shop.Item{SKU: sku, Definition: *definition}
	}
	return items, nil
}
