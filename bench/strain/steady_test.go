package strain_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"till/bench/internal/delay"
	"till/internal/service/tilltest"
)

// BenchmarkSteady fails if a healthy service flaps. Two servers sell flat out for ten minutes, with both stores 5 ms
// away, while Redis rewrites its AOF and Postgres checkpoints.
func BenchmarkSteady(b *testing.B) {
	const length, choresEvery, smallShops = 10 * time.Minute, 30 * time.Second, 20
	for b.Loop() {
		stores := tilltest.NewPrivateStores(b)
		servers := startFarAway(b, stores)
		paths := []string{marketPath + "-async", marketPath}
		for i := range smallShops {
			paths = append(paths, fmt.Sprint(marketPath, i))
		}
		var (
			turn    atomic.Int64
			buyers  []*throng
			watches = make([]pauseWatch, len(paths))
		)
		for i, path := range paths {
			durability, clients := "sync", 2
			if i < 2 {
				durability, clients = []string{"async", "sync"}[i], 128
			}
			servers[0].openShop(path, durability)
			buyers = append(buyers, startThrong(clients, func() bool {
				return watches[i].note(servers[turn.Add(1)%2].send("POST", path+"/orders", cartOf(lineOf(shortSKU(0))), nil))
			}))
		}
		for began := time.Now(); time.Since(began) < length && !b.Failed(); {
			time.Sleep(choresEvery)
			_, _ = stores.Redis.Do(b.Context(), "BGREWRITEAOF") // It refuses if it is at one already.
			stores.SQL(b, "CHECKPOINT")
		}

		var sold, refused int64
		var pause time.Duration
		for i, t := range buyers {
			t.stop()
			sold, refused, pause = sold+t.served.Load(), refused+t.refused.Load(), max(pause, watches[i].longest)
		}
		fences := stores.SQL(b, `SELECT sum(epoch - 1)::bigint FROM till.shops`)[0][0].(int64)
		ended := stores.SQL(b, `SELECT sessions_killed FROM pg_stat_database WHERE datname = current_database()`)[0][0].(int64)
		if fences+ended > 0 {
			b.Errorf("%d fences, and %d sessions ended", fences, ended)
		}
		info, err := stores.Redis.Info(b.Context())
		tilltest.Must(b, err)
		b.Logf("%d orders, %d answers of 503, %s AOF rewrites, and a longest pause of %v", sold, refused, info["aof_rewrites"], pause)
	}
	b.ReportMetric(0, "ns/op")
}

func startFarAway(b *testing.B, stores *tilltest.Stores) (servers [2]*market) {
	farAway := func(url, addr string) string {
		proxy, err := delay.Start(addr)
		tilltest.Must(b, err)
		b.Cleanup(proxy.Close)
		proxy.Set(5 * time.Millisecond)
		return strings.Replace(url, addr, proxy.Addr(), 1)
	}
	redisURL, postgresURL := farAway(stores.Redis.URL(), stores.Redis.Addr()), farAway(stores.PostgresURL, stores.Postgres.Addr())
	for i := range servers {
		servers[i] = startMarketAt(b, redisURL, postgresURL, tilltest.Binary(b))
	}
	return servers
}
