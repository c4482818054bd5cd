package post

import (
	"context"
	"slices"

	"till/shop"
	"till/shop/account"
)

// Standings returns how some orders are doing that have the given places. That of an order
// which is nil, or has no ticket, is zero.
func Standings(ctx context.Context, read Read, orders []*shop.Order, places []int64) ([]shop.Standing, error) {
	var (
		topics    []shop.Topic
		lengths   []account.Name
		defined   = map[shop.Topic]shop.Defined{}
		standings = make([]shop.Standing, len(orders))
	)
	for _, order := range orders {
		if order == nil || order.Wait == nil {
			continue
		}
		for _, topic := range order.StandingTopics() {
			if _, isAsked := defined[topic]; !isAsked {
				defined[topic], topics = shop.Defined{}, append(topics, topic)
			}
		}
		if length := account.Length.Of(order.Waitlist()); !slices.Contains(lengths, length) {
			lengths = append(lengths, length)
		}
	}
	if lengths == nil {
		return standings, nil
	}
	definitions, values, err := read(ctx, topics, lengths)
	if err != nil {
		return nil, err
	}
	for i, topic := range topics {
		defined[topic] = definitions[i]
	}
	for i, order := range orders {
		if order != nil && order.Wait != nil {
			standings[i] = order.Standing(defined, places[i], values[slices.Index(lengths, account.Length.Of(order.Waitlist()))])
		}
	}
	return standings, nil
}
