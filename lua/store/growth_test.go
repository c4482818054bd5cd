package store

import (
	"errors"
	"strings"
	"testing"

	"till/internal/stack"
	"till/shop"
)

func evaluate(t *testing.T, redis *stack.Redis, script string, keys ...string) string {
	t.Helper()
	reply, err := redis.Do(t.Context(), append([]string{"EVAL", script + " return found or ''", "0"}, keys...)...)
	must(t, err)
	text, _ := reply.ToString()
	return text
}

func TestAnEntryOfALaterReleaseIsNoDamage(t *testing.T) {
	redis := startRedis(t)
	e := openShop(t, connect(t, redis), "shop")
	e.do(item("shoe", 5))
	stored := evaluate(t, redis, `local found = redis.call('XRANGE', ARGV[1], '-', '+')[1][2][4]`, e.space.keys[outboxKey])
	for name, edit := range map[string][2]string{
		"outbox format 4":      {"format\x03", "format\x04"},
		"the event item.given": {"item.saved", "item.given"},
	} {
		packed, err := e.store.readEntry(strings.Replace(stored, edit[0], edit[1], 1))
		if err == nil {
			_, err = packed.unpack()
		}
		if !errors.Is(err, shop.NewerError(name)) || errors.Is(err, ErrBroken) {
			t.Errorf("got error %v, want one that names %s and is no damage", err, name)
		}
	}
}
