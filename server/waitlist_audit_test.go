package server_test

import (
	"fmt"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

// storeWithALine returns a shop in which three wait, and whose books are sound.
func storeWithALine(t *testing.T, f *fleet) *store {
	t.Helper()
	s := newStore(t, f, asyncInRedis, `{}`)
	s.item("shoe", `{"initial_stock": 1, "ends_at": "2030-01-08T00:00:00Z", `+dropTimes+`}`)
	s.joinAll(fans(3), line("shoe", 1))
	s.item("hat", `{}`)
	s.join("late", line("hat", 1))
	s.wantSoundBooks()
	return s
}

func (s *store) wantAuditToNotice(damage string) {
	s.t.Helper()
	if s.post("/audit", "").Want(200).Matches(`{"differences": []}`) {
		s.t.Errorf("the audit missed this: %s", damage)
	}
}

func TestAuditNoticesALineChangedInTheLedger(t *testing.T) {
	t.Parallel()
	f := borrowFleet(t, asyncInRedis, noon)
	for _, damage := range []string{
		`UPDATE till.waits SET lot = 1 WHERE seq = 3`,
		`UPDATE till.waits SET want = E'\x022' WHERE seq = 3`,
		`UPDATE till.waits SET waitlist = 'boot' WHERE seq = 3`,
		`UPDATE till.wants SET orders = orders + 1 WHERE true`,
		`DELETE FROM till.awaited_in WHERE true`,
		`UPDATE till.waits SET expires_at = expires_at + '1 s' WHERE seq = 3`,
		`UPDATE till.waits SET spot = 'somebodyelse' WHERE seq = 3`,
		`DELETE FROM till.waits WHERE seq = 3`,
		`UPDATE till.item_definitions SET orders_waiting = orders_waiting - 1 WHERE sku = 'shoe'`,
		`UPDATE till.item_definitions SET turns = 1 WHERE sku = 'shoe'`,
	} {
		s := storeWithALine(t, f)
		s.sql(t, damage+` AND shop = (SELECT number FROM till.shops WHERE id = $1) RETURNING shop`, s.id)
		s.wantAuditToNotice(damage)
	}
}

func TestAuditNoticesALineChangedInRedisAndARebuildMendsIt(t *testing.T) {
	t.Parallel()
	f := borrowFleet(t, asyncInRedis, noon)
	// Each damage is a script on one key. A member of a queue ends in 7 bytes of rank and 12 of waiter.
	const last = `local last = redis.call('ZRANGE', KEYS[1], -1, -1)[1] `
	for _, damage := range [][2]string{
		{"queues", last + `redis.call('ZREM', KEYS[1], last)`},
		{"queues", last + `redis.call('ZADD', KEYS[1], 0, last:sub(1, -20) .. string.rep('\0', 7) .. last:sub(-12))`},
		{"queues", last + `redis.call('ZADD', KEYS[1], -1, last)`},
		{"wait_ends", `redis.call('ZINCRBY', KEYS[1], 1, redis.call('ZRANGE', KEYS[1], -2, -2)[1])`},
		{"waits", `for _, spot in ipairs(redis.call('HKEYS', KEYS[1])) do if spot ~= '' then return redis.call('HDEL', KEYS[1], spot) end end`},
		{"queues", `redis.call('ZREM', KEYS[1], '\0*awaited_in\0shoe\1shoe')`},
		{"timers", `redis.call('ZREM', KEYS[1], 'shoe')`},
		{"timers", `redis.call('ZADD', KEYS[1], 9e12, 'shoe')`},
	} {
		s := storeWithALine(t, f)
		_, err := f.stores.Redis.Do(t.Context(), "EVAL", damage[1]+" return 0", "1", fmt.Sprintf("till:{%s}:v2:1:%s", s.id, damage[0]))
		tilltest.Must(t, err)
		s.wantAuditToNotice(strings.Join(damage[:], ": "))
		s.post("/rebuild", "").Want(200)
		s.awaitDecider("redis")
		s.wantSoundBooks()
	}
}
