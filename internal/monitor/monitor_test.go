package monitor_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"till/client"
	"till/internal/monitor"
	"till/internal/service/tilltest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

const orders = `route="POST /v1/shops/{shop}/orders"`

func openShop(t testing.TB, srv *tilltest.Server, id, durability string, stock int) {
	srv.Call(t, tilltest.Request{Method: "PUT", Path: "/v1/shops/" + id, Body: `{"durability": "` + durability + `"}`}).Want(201)
	item := fmt.Sprintf(`{"name": "Tea", "price": 1, "initial_stock": %d}`, stock)
	srv.Call(t, tilltest.Request{Method: "PUT", Path: "/v1/shops/" + id + "/items/tea", Body: item}).Want(201)
}

func order(id, key string) tilltest.Request {
	return tilltest.Request{
		Method: "POST", Path: "/v1/shops/" + id + "/orders", Key: key,
		Body: `{"customer": "ana", "payment": "external", "lines": [{"sku": "tea", "quantity": 1}]}`,
	}
}

func scrape(t *testing.T, srv *tilltest.Server) string {
	return string(srv.Call(t, tilltest.Request{Method: "GET", Path: "/metrics"}).Want(200).Body)
}

// shows waits until one scrape has every one of the lines.
func shows(t *testing.T, srv *tilltest.Server, lines ...string) {
	t.Helper()
	tilltest.Eventually(t, fmt.Sprintf("the metrics show %q", lines), func() bool {
		metrics, all := scrape(t, srv), true
		for _, line := range lines {
			all = all && strings.Contains(metrics, "\n"+line+"\n")
		}
		return all
	})
}

// status returns what till status would print, with single spaces.
func status(t *testing.T, srv *tilltest.Server) string {
	var health client.Status
	var out strings.Builder
	srv.Call(t, tilltest.Request{Method: "GET", Path: "/v1/status"}).Want(200).Decode(&health)
	tilltest.Must(t, monitor.Print(&out, &health))
	return strings.Join(strings.Fields(fmt.Sprint(out.String(), " error: ", monitor.Trouble(&health))), " ")
}

func wantStatus(t *testing.T, srv *tilltest.Server, pattern string) {
	t.Helper()
	if got := status(t, srv); !regexp.MustCompile(pattern).MatchString(got) {
		t.Errorf("the status is %q, want %q", got, pattern)
	}
}

func TestRequestsAreCountedUnderBoundedLabels(t *testing.T) {
	t.Parallel()
	srv := tilltest.NewStores(t).Serve(t)
	openShop(t, srv, "private", "async", 2)
	for i, want := range []int{201, 201, 409} {
		srv.Call(t, order("private", strconv.Itoa(i))).Want(want)
	}
	srv.Call(t, order("private-missing", "key")).Want(404)
	srv.Call(t, tilltest.Request{Method: "GET", Path: "/private"}).Want(404)
	srv.Call(t, tilltest.Request{Method: "PRIVATE", Path: "/healthz"}).Want(405)
	shows(t, srv,
		`till_requests_total{code="ok",`+orders+`} 2`,
		`till_requests_total{code="sold_out",`+orders+`} 1`,
		`till_requests_total{code="shop_not_found",`+orders+`} 1`,
		`till_requests_total{code="not_found",route="other"} 1`,
		`till_request_duration_seconds_count{`+orders+`} 4`,
		`till_shops{decided_by="redis",durability="async"} 1`,
		`till_outbox_lag_events 0`,
		`till_shops_not_selling 0`,
	)
	wantStatus(t, srv, `Redis is up. Postgres is up. .* private async redis \d+ 0 0.0s 0 0 yes error: <nil>`)

	metrics := scrape(t, srv)
	if strings.Contains(strings.ToLower(metrics), "private") {
		t.Errorf("a label has something that a client chose:\n%s", metrics)
	}
	if !regexp.MustCompile(`till_batch_size_sum{decided_by="redis"} [1-9]`).MatchString(metrics) {
		t.Errorf("no batch was recorded:\n%s", metrics)
	}

	openShop(t, srv, "drop", "async", 0) // Only a shop with a waitlist has series of its own.
	joining := order("drop", "key")
	joining.Body = strings.Replace(joining.Body, "{", `{"hold_seconds": 60, "wait_seconds": 600, `, 1)
	srv.Call(t, joining).Want(201)
	shows(t, srv, `till_waiting_orders{shop="drop"} 1`, `till_turns_total{shop="drop"} 0`)
	metrics = scrape(t, srv)
	if problems, err := promlint.New(strings.NewReader(metrics)).Lint(); err != nil || len(problems) > 0 {
		t.Errorf("the metrics break Prometheus's conventions: %v %v", problems, err)
	}
	for _, path := range []string{"../../deploy/alerts.yml", "../../docs/operating/monitoring.md"} {
		text, err := os.ReadFile(path)
		tilltest.Must(t, err)
		for _, name := range regexp.MustCompile(`till_\w+`).FindAllString(string(text), -1) {
			if !regexp.MustCompile(`(?m)^(# TYPE )?` + name + `\b`).MatchString(metrics) {
				t.Errorf("%s names %s, which is not exported", path, name)
			}
		}
	}
}

func TestARedisWithoutFsyncShows(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t, "--appendonly", "no")
	srv := stores.Serve(t)
	openShop(t, srv, "safe", "sync", 1)
	shows(t, srv, `till_shops_without_fsync 0`)
	wantStatus(t, srv, `Postgres is up. SHOP`)

	openShop(t, srv, "fast", "async", 1)
	shows(t, srv, `till_shops_without_fsync 1`)
	wantStatus(t, srv, `Postgres is up. SHOP .* yes fast: Redis has no AOF, .* error: <nil>`)

	_, err := stores.Redis.Do(t.Context(), "CONFIG", "SET", "appendonly", "yes")
	tilltest.Must(t, err)
	shows(t, srv, `till_shops_without_fsync 0`)
}

func TestARedisThatSyncsLateIsNamed(t *testing.T) {
	t.Parallel()
	srv := tilltest.NewStores(t, "--appendfsync", "everysec").Serve(t)
	openShop(t, srv, "fast", "async", 1)
	wantStatus(t, srv, `Redis runs with appendfsync everysec, .* error: <nil>`)
}

func TestAShopThatIsNotSellingShowsThoughBothStoresAreUp(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	srv := stores.Serve(t)
	openShop(t, srv, "fast", "async", 1)
	openShop(t, srv, "safe", "sync", 1)
	_, err := stores.Redis.Do(t.Context(), "CONFIG", "SET", "maxmemory", "1")
	tilltest.Must(t, err)
	shows(t, srv, `till_shops_not_selling 1`)
	wantStatus(t, srv, `Redis is up. Postgres is up. .* NO safe .* yes fast: Redis is out of memory.* error: not selling: fast$`)
}

// Otherwise all that the ledger has would look new to TillNewOrphans, once Postgres is back.
func TestAServerThatKnowsNoShopsReportsNoOrphans(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	nowhere := tilltest.Forward(t, stores.Postgres.Addr())
	nowhere.Admit(0)
	stores.PostgresURL = strings.Replace(stores.PostgresURL, stores.Postgres.Addr(), nowhere.Addr(), 1)
	if metrics := scrape(t, stores.Serve(t)); strings.Contains(metrics, "till_orphans") {
		t.Errorf("the metrics are:\n%s", metrics)
	}
}

func TestOutagesShow(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewPrivateStores(t)
	srv := stores.Serve(t)
	openShop(t, srv, "fast", "async", 10)
	openShop(t, srv, "safe", "sync", 10)
	stores.SQL(t, `INSERT INTO till.webhooks (id, shop, url, status, secret, position)
		SELECT gen_random_uuid(), number, '', 'disabled', '', 0 FROM till.shops WHERE id = 'safe'`)
	shows(t, srv, `till_outbox_lag_events 0`, `till_webhook_lag_events 1`)
	// The gauge is as old as the last sweep. A search waits until the ledger really has the item.
	srv.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/fast/orders"}).Want(200)

	stores.Postgres.Crash()
	for i := range 3 {
		srv.Call(t, order("fast", strconv.Itoa(i))).Want(201)
	}
	shows(t, srv, `till_store_up{store="postgres"} 0`, `till_store_up{store="redis"} 1`, `till_outbox_lag_events 3`, `till_shops_not_selling 1`)
	tilltest.Eventually(t, "the outbox ages", func() bool {
		return regexp.MustCompile(`\ntill_outbox_age_seconds [1-9]`).MatchString(scrape(t, srv))
	})
	wantStatus(t, srv, `Postgres is DOWN. .* fast async redis \d+ 3 [1-9].* \? yes .* NO safe: Postgres is not available error: Postgres is down; not selling: safe$`)
	tilltest.Must(t, stores.Postgres.Restart(t.Context()))
	shows(t, srv, `till_store_up{store="postgres"} 1`, `till_outbox_lag_events 0`, `till_outbox_age_seconds 0`)

	tilltest.Must(t, stores.Redis.Wipe())
	tilltest.Eventually(t, "the sync shop sells", func() bool { return srv.Call(t, order("safe", "key")).Status == 201 })
	shows(t, srv, `till_store_up{store="redis"} 0`,
		`till_shops{decided_by="ledger",durability="sync"} 1`, `till_shops{decided_by="none",durability="async"} 1`)
	wantStatus(t, srv, `Redis is DOWN. .* safe sync ledger .* error: Redis is down; not selling: fast$`)
	tilltest.Must(t, stores.Redis.Restart(t.Context()))
	shows(t, srv, `till_rebuilds_total{result="ok"} 2`, `till_shops{decided_by="redis",durability="sync"} 1`)

	stores.SQL(t, `UPDATE till.shops SET orphans = 2, halted = id = 'fast', revision = revision + 1`)
	shows(t, srv, `till_orphans 4`, `till_halted_shops 1`)
	wantStatus(t, srv, `fast async none \(halted\) .* error: not selling: fast$`)
}
