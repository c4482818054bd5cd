package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"till/shop"
	"till/shop/account"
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
	topics, names := []string{""}, []account.Name(nil) // With the sentinel, the list is never empty.
	for i := range skus {
		skus[i] = strings.TrimPrefix(skus[i], prefix)
		topics, names = append(topics, itemTopics+skus[i]), append(names, account.StockOf(skus[i])...)
	}
	definitions, err := s.client.DoCache(ctx, s.client.B().Hmget().Key(space.keys[definitionsKey]).Field(topics...).Cache(), catalogTTL).AsStrSlice()
	if err != nil {
		return nil, Head{}, classify(err)
	}
	live := s.client.DoMulti(ctx,
		s.readAccounts(space, names),
		s.client.B().Exists().Key(space.keys[catalogKey]).Build(),
		s.client.B().Get().Key(space.keys[headKey]).Build())
	values, valuesErr := accountValues(live[0])
	listed, listedErr := live[1].AsBool()
	head, headErr := s.openHead(space, live[2])
	if err := errors.Join(valuesErr, classify(listedErr), headErr); err != nil {
		return nil, Head{}, err
	}
	if !listed {
		return nil, Head{}, fmt.Errorf("%w: short of a key", ErrBroken)
	}
	items := make([]shop.Item, len(skus))
	for i, sku := range skus {
		definition, err := unpackItem(definitions[i+1])
		if err != nil {
			return nil, Head{}, err
		}
		items[i] = shop.Item{SKU: sku, Definition: *definition, Stock: account.Stock(values[i*account.StockLength:])}
	}
	return items, head, nil
}
