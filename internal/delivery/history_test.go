package delivery_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"till/internal/service/tilltest"
)

const historyChanged = `{"code": "history_changed"}`

func readFeed(t *testing.T, server *tilltest.Server, query string) *tilltest.Response {
	t.Helper()
	return server.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/cafe/events?" + query})
}

// loseEvents restores a backup under a running server, and accepts the loss.
func (s *store) loseEvents(stores *tilltest.Stores, backup string) {
	s.t.Helper()
	s.do(http.MethodPost, "", nil, nil, "rebuild") // Or the outbox might still have them.
	stores.CopyDatabase(s.t, backup, stores.Database)
	tilltest.Eventually(s.t, "the shop halts", func() bool {
		var shop struct {
			Status struct {
				Halted bool `json:"halted"`
			} `json:"status"`
		}
		s.do(http.MethodGet, "", nil, &shop)
		return shop.Status.Halted
	})
	s.do(http.MethodPost, "", object{"accept_ledger_loss": true}, nil, "rebuild")
}

func TestTheFeedRefusesAPositionInAnotherHistory(t *testing.T) {
	t.Parallel()
	stores, server, cafe := serve(t)
	other, backup := stores.Serve(t), stores.Database+"_backup"
	cafe.head()
	history := readFeed(t, server, "").Want(200).Text("history")
	cafe.do(http.MethodPost, "", object{"accept_ledger_loss": true}, nil, "rebuild") // Nothing is lost.
	readFeed(t, other, "after=1&history="+history).Want(200, `{"data": [], "history": "`+history+`"}`)
	readFeed(t, other, "after=2").Want(409, historyChanged)
	readFeed(t, other, "after=9007199254740991&wait=1").Want(409, historyChanged)
	readFeed(t, other, "history=another&wait=60").Want(409, historyChanged)
	readFeed(t, other, "history=").Want(400, `{"field": "history"}`)

	stores.CopyDatabase(t, stores.Database, backup)
	seen := map[string]bool{history: true}
	for restore := range 2 { // The same backup twice.
		cafe.mustSell(10*restore, 10*restore+1)
		last := cafe.head()
		cafe.loseEvents(stores, backup)
		next := readFeed(t, server, "").Want(200, `{"data": [{"seq": 1}]}`).Text("history")
		if seen[next] {
			t.Fatalf("the history is %s again", next)
		}
		cafe.mustSell(100, 105)
		cafe.head()
		tilltest.Eventually(t, "the other server has Postgres again", func() bool { return readFeed(t, other, "history="+next).Status == 200 })
		readFeed(t, other, fmt.Sprint("after=", last, "&history=", history)).Want(409, historyChanged)
		history, seen[next] = next, true
	}
}

func TestANewShopOfTheSameIDHasAnotherHistory(t *testing.T) {
	t.Parallel()
	stores, server, _ := serve(t)
	history := readFeed(t, server, "").Want(200).Text("history")
	server.Call(t, tilltest.Request{Method: "DELETE", Path: "/v1/shops/cafe?confirm=cafe"})
	stores.SQL(t, `UPDATE till.shops SET leased_until = now()`) // Spares the wait for other servers.
	tilltest.Eventually(t, "the id is free", func() bool {
		return server.Call(t, tilltest.Request{Method: "PUT", Path: "/v1/shops/cafe"}).Status == 201
	})
	readFeed(t, server, "history="+history).Want(409, historyChanged)
}

func TestAnEventThatIsOnlyInTheOutboxIsInTheHistory(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	s := stores.Serve(t).OpenStall(t, `{"durability": "async"}`)
	s.AwaitRedis()
	connection, err := pgx.Connect(t.Context(), stores.PostgresURL)
	tilltest.Must(t, err)
	defer connection.Close(t.Context())
	_, err = connection.Exec(t.Context(), `BEGIN; SELECT FROM till.shops FOR UPDATE`)
	tilltest.Must(t, err)
	s.Buy("decided").Want(201)
	s.Get("/events?after=2").Want(200, `{"data": []}`)
	s.Get("/events?after=3").Want(409, historyChanged)
}

func TestAnAcceptedLossPausesAWebhookAtTheLastSharedEvent(t *testing.T) {
	t.Parallel()
	stores, server, cafe := serve(t)
	r, backup := cafe.subscribe(object{}, nil), stores.Database+"_backup"
	cafe.mustSell(1, 1)
	r.awaitStatus(server, `{"position": 2}`)
	stores.CopyDatabase(t, stores.Database, backup) // With the courier's lease in it.
	cafe.mustSell(2, 3)
	r.await(4)
	before := readFeed(t, server, "").Want(200).Text("history")

	cafe.loseEvents(stores, backup)
	cafe.mustSell(11, 13)
	cafe.head()
	if r.call(server, "GET", "", "").Want(200, `{"status": "paused", "position": 2, "lag": 3}`).Text("reason") == "" {
		t.Error("the webhook is paused with no reason")
	}
	metrics := server.Call(t, tilltest.Request{Method: "GET", Path: "/metrics"})
	if !strings.Contains(string(metrics.Body), "till_webhook_lag_events 3") {
		t.Error("the metrics hide the lag of a webhook that nobody chose to pause")
	}
	r.call(server, "POST", "/resume", "").Want(200, `{"status": "active", "reason": null}`)
	r.await(5)
	r.wantSeqs(2, 3, 4, 3, 4, 5)
	after := readFeed(t, server, "").Text("history")
	for i, a := range r.all() {
		if got, want := a.header.Get("Till-History"), []string{before, after}[i/3]; got != want || got == "" {
			t.Errorf("attempt %d is of the history %q, want %q", i, got, want)
		}
	}
}

func TestACopyOfTheLedgerCallsNoWebhookUntilItIsResumedThere(t *testing.T) {
	t.Parallel()
	stores, server, cafe := serve(t)
	production := cafe.subscribe(object{}, nil)
	cafe.head()
	server.Stop()
	copied := tilltest.NewStores(t) // With a Redis of its own.
	stores.CopyDatabase(t, stores.Database, copied.Database)

	staging := copied.Serve(t, allowPrivate)
	cafe = &store{t, staging.Client, "cafe"}
	production.call(staging, "POST", "/rotate", "").Want(200)
	own := cafe.subscribe(object{}, nil)
	cafe.mustSell(1, 1)
	own.awaitStatus(staging, `{"position": 2}`)
	production.wantSeqs()
	if production.call(staging, "GET", "", "").Want(200, `{"status": "paused", "position": 1}`).Text("reason") == "" {
		t.Error("the webhook is paused with no reason")
	}
	production.call(staging, "POST", "/resume", "").Want(200, `{"status": "active", "reason": null}`)
	production.await(2)
	production.wantSeqs(2)
}
