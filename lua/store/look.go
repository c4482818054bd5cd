package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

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
	store *Store
	space Keyspace
}

// Look returns the reader of an epoch.
func (s *Store) Look(space Keyspace) Reader { return look{s, space} }

func (l look) build() rueidis.Builder { return l.store.client.B() }

// readAccounts asks for the sentinel first, which tells a lost hash from one of zeros.
func (s *Store) readAccounts(space Keyspace, names []account.Name) rueidis.Completed {
	fields := make([]string, 1, 1+len(names))
	for _, name := range names {
		fields = append(fields, fieldOf(name))
	}
	return s.client.B().Hmget().Key(space.keys[accountsKey]).Field(fields...).Build()
}

func accountValues(result rueidis.RedisResult) ([]int64, error) {
	found, err := result.ToArray()
	if err != nil {
		return nil, classify(err)
	} else if found[0].IsNil() {
		return nil, fmt.Errorf("%w: short of a key", ErrBroken)
	}
	values := make([]int64, len(found)-1)
	for i := range values {
		values[i], _ = found[i+1].AsInt64() // An account that is not there has nothing.
	}
	return values, nil
}

// Read is part of post.Reader.
func (l look) Read(ctx context.Context, topics []shop.Topic, names []account.Name) ([]shop.Defined, []int64, error) {
	fields := []string{""}
	for _, topic := range topics {
		fields = append(fields, topic.String())
	}
	results := l.store.client.DoMulti(ctx,
		l.build().Hmget().Key(l.space.keys[definitionsKey]).Field(fields...).Build(), l.store.readAccounts(l.space, names))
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
	values, err := accountValues(results[1])
	return definitions, values, err
}

// Overdue is part of post.Reader.
func (l look) Overdue(ctx context.Context, now shop.Instant, waitlists, waiters int) (overdue post.Overdue, err error) {
	until := strconv.FormatInt(int64(now), 10)
	results := l.store.client.DoMulti(ctx,
		l.build().Get().Key(l.space.keys[headKey]).Build(),
		l.build().Zrange().Key(l.space.keys[timersKey]).Min("-inf").Max(until).Byscore().Limit(0, int64(waitlists)).Withscores().Build(),
		l.build().Zrange().Key(l.space.keys[waitEndsKey]).Min("-inf").Max(until).Byscore().Limit(0, int64(waiters)).Build())
	head, headErr := l.store.openHead(l.space, results[0])
	timers, timersErr := results[1].AsZScores()
	runOut, runOutErr := results[2].AsStrSlice()
	overdue.Head = head.Head
	for _, timer := range timers {
		overdue.Waitlists = append(overdue.Waitlists, post.Timer{SKU: timer.Member, Mark: strconv.FormatFloat(timer.Score, 'f', -1, 64)})
	}
	overdue.Waiters = make([]shop.Waiter, len(runOut))
	for i, waiter := range runOut {
		copy(overdue.Waiters[i][:], waiter)
	}
	return overdue, cmp.Or(headErr, classify(timersErr), classify(runOutErr))
}

// Fronts is part of post.Reader.
func (l look) Fronts(ctx context.Context, lengths map[shop.Queue]int) (map[shop.Queue][]shop.Member, error) {
	var (
		queues   []shop.Queue
		commands rueidis.Commands
	)
	for queue, length := range lengths {
		next := shop.Queue{SKU: queue.SKU, Quantity: queue.Quantity + 1}
		queues = append(queues, queue)
		commands = append(commands, l.build().Zrange().Key(l.space.keys[queuesKey]).
			Min("["+queuePrefix(queue)).Max("("+queuePrefix(next)).Bylex().Limit(0, int64(length)).Build())
	}
	fronts := map[shop.Queue][]shop.Member{}
	for i, result := range l.store.client.DoMulti(ctx, commands...) {
		members, err := result.AsStrSlice()
		if err != nil {
			return nil, classify(err)
		}
		for _, member := range members {
			fronts[queues[i]] = append(fronts[queues[i]], unpackMember(queues[i], member))
		}
	}
	return fronts, nil
}

// Waiting is part of post.Reader.
func (l look) Waiting(ctx context.Context, waiters []shop.Waiter) (map[shop.Waiter]*shop.Order, error) {
	fields := make([]string, len(waiters))
	for i := range waiters {
		fields[i] = string(waiters[i][:])
	}
	var orders orderReader
	found := make(map[shop.Waiter]*shop.Order, len(waiters))
	return found, l.eachValue(ctx, waitsKey, fields, func(i int, record string) (err error) {
		found[waiters[i]], err = orders.wait(record)
		return err
	})
}

// eachValue visits those of some fields of a hash that are there.
func (l look) eachValue(ctx context.Context, key int, fields []string, visit func(place int, value string) error) error {
	if len(fields) == 0 {
		return nil
	}
	values, err := l.store.client.Do(ctx, l.build().Hmget().Key(l.space.keys[key]).Field(fields...).Build()).AsStrSlice()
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
		members, err := l.store.client.Do(ctx, l.build().Zrange().Key(l.space.keys[catalogKey]).
			Min(after).Max("("+refillList+"\x01").Bylex().Limit(0, page).Build()).AsStrSlice()
		if err != nil || len(members) == 0 {
			return low, classify(err)
		}
		names, targets := make([]account.Name, 0, 2*len(members)), make([]int64, len(members))
		for i, member := range members {
			sku, target, _ := strings.Cut(strings.TrimPrefix(member, refillList+"\x00"), "\x00")
			names = append(names, account.Available.Of(sku), account.Held.Of(sku))
			targets[i], _ = strconv.ParseInt(target, 10, 64)
		}
		values, err := accountValues(l.store.client.Do(ctx, l.store.readAccounts(l.space, names)))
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
		err = l.eachValue(ctx, holdsKey, ids, func(i int, record string) error {
			hold, err := orders.hold(uuid.UUID([]byte(ids[i])), record)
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
