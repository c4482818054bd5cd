package strain_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"till/internal/service/tilltest"
)

// gauges read what the stores say of themselves.
type gauges struct {
	*tilltest.Stores
	b *testing.B
}

// newGauges starts stores that log every slow command and count every statement.
func newGauges(b *testing.B) gauges {
	g := gauges{tilltest.NewPrivateStores(b), b}
	_, err := g.Redis.Do(b.Context(), "CONFIG", "SET", "slowlog-log-slower-than", "2000", "slowlog-max-len", "100000")
	tilltest.Must(b, err)
	g.SQL(b, `ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements`)
	tilltest.Must(b, g.Postgres.Restart(b.Context()))
	g.SQL(b, `CREATE EXTENSION pg_stat_statements`)
	return g
}

// statementsPerSecond counts what Postgres runs during the work.
func (g gauges) statementsPerSecond(work func()) float64 {
	g.SQL(g.b, `SELECT pg_stat_statements_reset()::text`)
	began := time.Now()
	work()
	rows := g.SQL(g.b, `SELECT coalesce(sum(calls), 0)::float8 FROM pg_stat_statements WHERE query NOT LIKE '%pg_stat_statements%'`)
	return rows[0][0].(float64) / time.Since(began).Seconds()
}

// longestScript returns the milliseconds of the longest script call since it was last asked, or 0
// if none took 2.
func (g gauges) longestScript() (longest float64) {
	reply, err := g.Redis.Do(g.b.Context(), "SLOWLOG", "GET", "-1")
	tilltest.Must(g.b, err)
	entries, err := reply.ToAny()
	tilltest.Must(g.b, err)
	for _, entry := range entries.([]any) {
		fields := entry.([]any)
		microseconds, command := fields[2].(int64), strings.ToUpper(fields[3].([]any)[0].(string))
		if strings.HasPrefix(command, "EVAL") || strings.HasPrefix(command, "FCALL") {
			longest = max(longest, float64(microseconds)/1000)
		}
	}
	_, err = g.Redis.Do(g.b.Context(), "SLOWLOG", "RESET")
	tilltest.Must(g.b, err)
	return longest
}

// awaitAOFRewrite returns once Redis is not rewriting its log, which takes one of the cores.
func (g gauges) awaitAOFRewrite() {
	awaitLong(g.b, "Redis has rewritten its AOF", func() bool {
		info, err := g.Redis.Info(g.b.Context(), "persistence")
		tilltest.Must(g.b, err)
		return info["aof_rewrite_in_progress"] == "0"
	})
}

// redisBytes returns the memory that Redis has in use, but for its buffers.
func (g gauges) redisBytes() float64 {
	time.Sleep(1500 * time.Millisecond) // For a sweep to trim the outbox.
	info, err := g.Redis.Info(g.b.Context(), "memory")
	tilltest.Must(g.b, err)
	field := func(name string) float64 {
		value, err := strconv.ParseFloat(info[name], 64)
		tilltest.Must(g.b, err)
		return value
	}
	return field("used_memory") - field("mem_clients_normal") - field("mem_aof_buffer")
}
