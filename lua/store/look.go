package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/redis/rueidis"

	"till/shop"
	"till/shop/account"
	"till/shop/post"
)

// A Reader looks at one epoch. It needs no script, since what it reads need not be of one moment.
type Reader interface {
	post.Reader
	// HoldsEndingBy visits the holds that run out at or before a time, some at once. It may visit one twice.
	HoldsEndingBy(ctx context.Context, at shop.Instant, visit func([]*shop.Order) error) error
}

type look struct {
	store    *Store
	space    Keyspace
	patience time.Duration
}

// Look returns the reader of an epoch. It gives each round trip so long, unless that is zero.
func (s *Store) Look(space Keyspace, patience time.Duration) Reader { return look{s, space, patience} }

func (l look) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if l.patience == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, l.patience)
}

// do sends some commands in one round trip.
func (l look) do(ctx context.Context, commands ...rueidis.Completed) []rueidis.RedisResult {
	ctx, cancel := l.limit(ctx)
	defer cancel()
	return l.store.client.DoMulti(ctx, commands...)
}

func (l look) build() rueidis.Builder { return l.store.client.B() }

// readAccounts asks for the sentinel first, which tells a lost hash from one of zeros.
func (s *Store) readAccounts(space Keyspace, names []account.Name) rueidis.Completed {
	fields := make([]string, 1, 1+len(names))
	for _, name := range names {
		terms(name, func(t term) { fields = append(fields, fieldOf(t.Name)) })
	}
	return s.client.B().Hmget().Key(space.keys[accountsKey]).Field(fields...).Build()
}

func accountValues(names []account.Name, result rueidis.RedisResult) ([]int64, error) {
	found, err := result.ToArray()
	if err != nil {
		return nil, classify(err)
	} else if found[0].IsNil() {
		return nil, fmt.Errorf("%w: short of a key", ErrBroken)
	}
	values := make([]int64, len(names))
	for i, name := range names {
		terms(name, func(t term) {
			found = found[1:]
			value, _ := found[0].AsInt64() // An account that is not there has nothing.
			values[i] += t.sign * value
		})
	}
	return values, nil
}

// Read is part of post.Reader.
func (l look) Read(ctx context.Context, topics []shop.Topic, names []account.Name) ([]shop.Defined, []int64, error) {
	fields := []string{""}
	for _, topic := range topics {
		fields = append(fields, topic.String())
	}
	commands := rueidis.Commands{l.build().Hmget().Key(l.space.keys[definitionsKey]).Field(fields...).Build(), l.store.readAccounts(l.space, names)}
	var timed []int // The places of the accounts that Redis keeps as timers.
	for i, name := range names {
		if name.Kind == account.Due {
			timed, commands = append(timed, i), append(commands, l.build().Zscore().Key(l.space.keys[timersKey]).Member(name.Subject).Build())
		}
	}
	results := l.do(ctx, commands...)
	packed, err := results[0].AsStrSlice()
	if err != nil {
		return nil, nil, classify(err)
	}
	definitions := make([]shop.Defined, len(topics))
	for i, topic := range topics {
		if definitions[i], err = unpackDefinition(topic, packed[i+1]); err != nil {
			return nil, nil, err
		}
	}
	values, err := accountValues(names, results[1])
	for i := 0; i < len(timed) && err == nil; i++ {
		score, failure := results[2+i].AsFloat64()
		if values[timed[i]] = int64(min(score, float64(shop.Never))); !rueidis.IsRedisNil(failure) {
			err = classify(failure)
		}
	}
	return definitions, values, err
}

// eachValue visits those of some fields of a hash that are there.
func (l look) eachValue(ctx context.Context, key int, fields []string, visit func(place int, value string) error) error {
	if len(fields) == 0 {
		return nil
	}
	values, err := l.do(ctx, l.build().Hmget().Key(l.space.keys[key]).Field(fields...).Build())[0].AsStrSlice()
	for i := 0; i < len(values) && err == nil; i++ {
		if values[i] != "" {
			err = visit(i, values[i])
		}
	}
	return classify(err)
}

// Low is part of post.Reader. It goes through the items that have a restock_to, so that no sale has to keep a list.
func (l look) Low(ctx context.Context, from string, limit int) (low []string, err error) {
	const page = 1000
	for after := "[" + refillList + "\x00" + from; len(low) < limit; {
		members, err := l.do(ctx, l.build().Zrange().Key(l.space.keys[catalogKey]).
			Min(after).Max("("+refillList+"\x01").Bylex().Limit(0, page).Build())[0].AsStrSlice()
		if err != nil || len(members) == 0 {
			return low, classify(err)
		}
		names, targets := make([]account.Name, 0, 2*len(members)), make([]int64, len(members))
		for i, member := range members {
			sku, target, _ := strings.Cut(strings.TrimPrefix(member, refillList+"\x00"), "\x00")
			names = append(names, account.Available.Of(sku), account.Held.Of(sku))
			targets[i], _ = strconv.ParseInt(target, 10, 64)
		}
		values, err := accountValues(names, l.do(ctx, l.store.readAccounts(l.space, names))[0])
		if err != nil {
			return nil, err
		}
		for i, target := range targets {
			if values[2*i]+values[2*i+1] < target {
				low = append(low, names[2*i].Subject)
			}
		}
		after = "(" + members[len(members)-1]
	}
	return low[:limit], nil
}

// BestSellers is part of post.Reader. Until it is closed, that day is today.
func (l look) BestSellers(ctx context.Context, _ shop.Day, limit int) ([]shop.BestSeller, error) {
	ctx, cancel := l.limit(ctx)
	defer cancel()
	ranking, _, err := l.store.Ranking(ctx, l.space, false, limit)
	return ranking, err
}

// HoldsEndingBy is part of Reader.
func (l look) HoldsEndingBy(ctx context.Context, at shop.Instant, visit func([]*shop.Order) error) error {
	for cursor := uint64(0); ; {
		page, err := l.store.client.Do(ctx, l.build().Zscan().Key(l.space.keys[expiryKey]).Cursor(cursor).Count(500).Build()).AsScanEntry()
		if err != nil {
			return classify(err)
		}
		var (
			ids    []string
			holds  []*shop.Order
			orders orderReader
		)
		for pair := range slices.Chunk(page.Elements, 2) {
			if end, _ := strconv.ParseFloat(pair[1], 64); end <= float64(at) && len(pair[0]) == len(uuid.Nil) {
				ids = append(ids, pair[0])
			}
		}
		err = l.eachValue(ctx, holdsKey, ids, func(_ int, record string) error {
			hold, err := orders.hold(record)
			holds = append(holds, hold.Order)
			return err
		})
		if err == nil {
			err = visit(holds)
		}
		if cursor = page.Cursor; cursor == 0 || err != nil {
			return err
		}
	}
}
