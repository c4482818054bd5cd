package service_test

import (
	"database/sql"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/pressly/goose/v3"

	"till/internal/service/tilltest"
)

var (
	record = flag.String("record", "", "save what this build stores as testdata/NAME.json")
	must   = tilltest.Must
)

// A recording is both stores as one release left them, with entries still in the outbox, and what
// that release answered. A recording is never edited: a new format gets a new one.
type recording struct {
	Migration int64                     `json:"migration"`
	Identity  string                    `json:"identity"` // Of the database, as Redis knows it.
	Tables    map[string]jsontext.Value `json:"tables"`
	Redis     map[string][]byte         `json:"redis"` // As DUMP gives them; record on the oldest Redis.
	Calls     []recordedCall            `json:"calls"`
	// Later are those of an hour on, when a draw has been made.
	Later []recordedCall `json:"later"`
}

type recordedCall struct {
	Request tilltest.Request `json:"request"`
	Status  int              `json:"status"`
	Body    jsontext.Value   `json:"body"`
}

const recordedAt = "2030-01-02T09:00:00Z"

func TestWhatEachReleaseStoredStillOpens(t *testing.T) {
	if *record != "" {
		encoded, err := json.Marshal(makeRecording(t), json.Deterministic(true))
		must(t, err)
		must(t, os.WriteFile(filepath.Join("testdata", *record+".json"), append(encoded, '\n'), 0o644))
	}
	files, _ := filepath.Glob("testdata/*.json")
	if len(files) == 0 {
		t.Fatal("there are no recordings")
	}
	for _, file := range files {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			r, clock := readRecording(t, file), tilltest.NewClock(t, recordedAt)
			stores := r.restore(t)
			server := stores.Serve(t, clock.Use)
			for _, path := range []string{"/audit", "/rebuild", "/audit"} {
				for _, call := range r.Calls {
					server.Call(t, call.Request).Want(call.Status, string(call.Body))
				}
				answer := server.Call(t, tilltest.Request{Method: "POST", Path: "/v1/shops/old" + path}).Want(200)
				if path == "/audit" {
					answer.Want(200, `{"differences": []}`)
				}
			}
			clock.Advance(time.Hour)
			for _, call := range r.Later {
				server.Call(t, call.Request).Want(call.Status, string(call.Body))
			}
			wantOldOrdersToLive(t, stores, server.Stall(t, "old"))
		})
	}
}

func readRecording(t *testing.T, file string) (r recording) {
	encoded, err := os.ReadFile(file)
	must(t, err)
	must(t, json.Unmarshal(encoded, &r))
	return r
}

// wantOldOrdersToLive does to a recorded shop what its release may have had no way to.
func wantOldOrdersToLive(t *testing.T, stores *tilltest.Stores, s tilltest.Stall) {
	const customer = "/customers/%EA%B9%80"
	var refunds struct {
		Data []struct {
			OrderID string `json:"order_id"`
			Reason  string `json:"reason"`
		} `json:"data"`
	}
	s.Get("/refunds").Want(200).Decode(&refunds)
	first := refunds.Data[len(refunds.Data)-1]
	s.Call("POST", "/orders", "swap", `{"customer": "김", "payment": "points", "lines": [{"sku": "tea", "quantity": 1}],
		"replaces": {"order_id": "`+first.OrderID+`", "lines": [{"sku": "book", "quantity": 1}]}}`).Want(201)
	s.Get(customer+"/statement?limit=2").Want(200, `{"data": [{"kind": "spent", "amount": -3}, {"kind": "refunded", "amount": 20}]}`)
	if order := s.Get("/orders/" + first.OrderID).Want(200); !strings.Contains(string(order.Body), `"reason":"torn","at":"`+recordedAt+`","total":20,"points":20`) {
		t.Errorf("the order has lost its first refund: %s", order.Body)
	}
	for _, row := range stores.SQL(t, `SELECT data::text FROM till.records WHERE json_array_length(data -> 'refunds') > 1`) {
		t.Errorf("a record has more than its own refund: %s", row[0])
	}

	s.Call("DELETE", customer+"?forfeit=true", "", "").Want(200)
	if found := traces(t, stores, "김"); len(found) > 0 {
		t.Errorf("the erased customer is in %v", found)
	}
	s.Call("POST", "/audit", "", "").Want(200, `{"differences": []}`)
	s.Call("DELETE", "?confirm=old", "", "").Want(204)
	tilltest.Eventually(t, "the shop's row is gone", func() bool { return len(stores.SQL(t, `SELECT FROM till.shops`)) == 0 })
	wantNoKeysOf(t, stores, "old")
}

// restore applies the migrations of the recording's time, so that the server runs the later ones.
func (r recording) restore(t *testing.T) *tilltest.Stores {
	stores := tilltest.NewStores(t)
	stores.SQL(t, `CREATE SCHEMA till`)
	migrateTo(t, stores.PostgresURL, r.Migration)
	if r.Tables["secrets"] != nil {
		stores.SQL(t, `DELETE FROM till.secrets`) // A migration has made another.
	}
	r.restoreTable(t, stores, "shops") // Other tables refer to it.
	for table := range r.Tables {
		if table != "shops" {
			r.restoreTable(t, stores, table)
		}
	}
	for key, dump := range r.Redis {
		_, err := stores.Redis.Do(t.Context(), "RESTORE", key, "0", string(dump))
		must(t, err)
	}
	if r.Identity != "" {
		r.passForTheSameDatabase(t, stores)
	}
	return stores
}

func identityOf(t *testing.T, stores *tilltest.Stores) string {
	return stores.SQL(t, `SELECT current_database() || '@' || system_identifier FROM pg_control_system()`)[0][0].(string)
}

// passForTheSameDatabase keeps the server from refusing the test's database as a copy.
func (r recording) passForTheSameDatabase(t *testing.T, stores *tilltest.Stores) {
	do := func(command ...string) string {
		reply, err := stores.Redis.Do(t.Context(), command...)
		must(t, err)
		text, _ := reply.ToString()
		return text
	}
	identity := identityOf(t, stores)
	for key := range r.Redis {
		if strings.HasSuffix(key, ":head") {
			do("SET", key, strings.Replace(do("GET", key), r.Identity, identity, 1))
		} else if strings.HasSuffix(key, ":anchor") {
			do("HSET", key, "ledger", identity)
		}
	}
}

func (r recording) restoreTable(t *testing.T, stores *tilltest.Stores, table string) {
	columns := stores.SQL(t, `SELECT string_agg(column_name, ', ') FROM information_schema.columns
		WHERE table_schema = 'till' AND table_name = $1 AND is_generated = 'NEVER'`, table)[0][0]
	stores.SQL(t, fmt.Sprintf(`INSERT INTO till.%s (%s) OVERRIDING SYSTEM VALUE SELECT %[2]s FROM json_populate_recordset(NULL::till.%[1]s, $1)`,
		table, columns), string(r.Tables[table]))
}

func migrateTo(t *testing.T, url string, version int64) {
	db, err := sql.Open("pgx", url)
	must(t, err)
	defer db.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, db, os.DirFS("../../ledger/migrations"), goose.WithTableName("till.migrations"))
	must(t, err)
	_, err = provider.UpTo(t.Context(), version)
	must(t, err)
}
