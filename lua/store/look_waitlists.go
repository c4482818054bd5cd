package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/redis/rueidis"

	"till/shop"
	"till/shop/account"
	"till/shop/post"
)

// Overdue is part of post.Reader.
func (l look) Overdue(ctx context.Context, now shop.Instant, items, waiters int) (overdue post.Overdue, err error) {
	until := strconv.FormatInt(int64(now), 10)
	first := func(key int, from, to string, limit int) rueidis.Completed {
		return l.build().Zrange().Key(l.space.keys[key]).Min(from).Max(to).Byscore().Limit(0, int64(limit)).Build()
	}
	results := l.do(ctx, l.build().Get().Key(l.space.keys[headKey]).Build(),
		first(timersKey, "0", until, items), first(timersKey, "-inf", "(0", items), first(waitEndsKey, "-inf", until, waiters))
	head, err := l.store.openHead(l.space, results[0])
	if err == nil && head.Clock > now { // This server's clock is behind.
		return l.Overdue(ctx, head.Clock, items, waiters)
	}
	texts := func(result rueidis.RedisResult) []string {
		texts, failure := result.AsStrSlice()
		err = cmp.Or(err, classify(failure))
		return texts
	}
	overdue = post.Overdue{Head: head.Head, Unsettled: texts(results[1]), Pending: texts(results[2])}
	for _, packed := range texts(results[3]) {
		var waiter shop.Waiter
		copy(waiter[:], packed)
		overdue.Waiters = append(overdue.Waiters, waiter)
	}
	return overdue, err
}

// between returns the command for the members of the queues from one text up to another. A limit of -1 is none.
func (l look) between(from, to string, limit int) rueidis.Completed {
	return l.build().Zrange().Key(l.space.keys[queuesKey]).Min("["+from).Max("("+to).Bylex().Limit(0, int64(limit)).Build()
}

// eachMember visits what some commands for members return.
func (l look) eachMember(ctx context.Context, commands rueidis.Commands, visit func(string)) error {
	for some := range slices.Chunk(commands, 2000) {
		for _, result := range l.do(ctx, some...) {
			members, err := result.AsStrSlice()
			if err != nil {
				return classify(err)
			}
			for _, member := range members {
				visit(member)
			}
		}
	}
	return nil
}

// Listed is part of post.Reader.
func (l look) Listed(ctx context.Context, skus []string) (names []account.Name, err error) {
	var commands rueidis.Commands
	for _, sku := range skus {
		for _, kind := range account.Listed {
			commands = append(commands, l.between(fieldOf(kind.Of(sku)), fieldOf(kind.Of(sku+shop.AfterPairs)), -1))
		}
	}
	err = l.eachMember(ctx, commands, func(field string) { names = append(names, accountAt(field)) })
	return names, err
}

// Heads is part of post.Reader.
func (l look) Heads(ctx context.Context, waitlists []string) (heads []shop.Member, err error) {
	const page = 2000
	for from := ""; len(waitlists) > 0; {
		asked := waitlists[:min(len(waitlists), page)]
		args := []string{strconv.Itoa(page), from}
		for _, waitlist := range asked {
			args = append(args, string(shop.ByWant)+waitlist+"\x00")
		}
		args[1] = cmp.Or(from, args[2])
		found, err := l.runForTexts(ctx, headsScript, args)
		if err != nil {
			return nil, err
		}
		for _, packed := range found {
			heads = append(heads, unpackMember(packed))
		}
		if len(found) < page {
			waitlists, from = waitlists[len(asked):], ""
		} else {
			last := heads[len(heads)-1]
			waitlists, from = waitlists[slices.Index(waitlists, last.Name):], queuePrefix(last.Queue)+"\xff"
		}
	}
	return heads, nil
}

func (l look) runForTexts(ctx context.Context, script *rueidis.Lua, args []string) ([]string, error) {
	ctx, cancel := l.limit(ctx)
	defer cancel()
	message, err := l.store.run(ctx, script, l.space.keys, args...)
	if err != nil {
		return nil, err
	}
	return message.AsStrSlice()
}

// Fronts is part of post.Reader.
func (l look) Fronts(ctx context.Context, lengths map[shop.Queue]int) (map[shop.Queue][]shop.Member, error) {
	var commands rueidis.Commands
	for queue, length := range lengths {
		commands = append(commands, l.between(queuePrefix(queue), queuePrefix(queue)+"\xff", length))
	}
	fronts := map[shop.Queue][]shop.Member{}
	return fronts, l.eachMember(ctx, commands, func(packed string) {
		member := unpackMember(packed)
		fronts[member.Queue] = append(fronts[member.Queue], member)
	})
}

// Waiting is part of post.Reader.
func (l look) Waiting(ctx context.Context, waiters []shop.Waiter) (map[shop.Waiter]*shop.Order, error) {
	fields := make([]string, len(waiters))
	for i := range waiters {
		fields[i] = string(waiters[i][:])
	}
	var orders orderReader
	found := make(map[shop.Waiter]*shop.Order, len(waiters))
	err := l.eachValue(ctx, waitsKey, fields, func(i int, record string) (err error) {
		found[waiters[i]], err = orders.wait(record)
		return err
	})
	if err != nil {
		return nil, err
	}
	return found, restoreCommitments(ctx, l.Read, slices.Collect(maps.Values(found)))
}
