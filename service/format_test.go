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

	"till/service/tilltest"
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
			var r recording
			encoded, err := os.ReadFile(file)
			must(t, err)
			must(t, json.Unmarshal(encoded, &r))
			server := r.restore(t).Serve(t, tilltest.NewClock(t, recordedAt).Use)
			for _, path := range []string{"/audit", "/rebuild", "/audit"} {
				for _, call := range r.Calls {
					server.Call(t, call.Request).Want(call.Status, string(call.Body))
				}
				answer := server.Call(t, tilltest.Request{Method: "POST", Path: "/v1/shops/old" + path}).Want(200)
				if path == "/audit" {
					answer.Want(200, `{"differences": []}`)
				}
			}
		})
	}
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
	provider, err := goose.NewProvider(goose.DialectPostgres, db, os.DirFS("../ledger/migrations"), goose.WithTableName("till.migrations"))
	must(t, err)
	_, err = provider.UpTo(t.Context(), version)
	must(t, err)
}

func makeRecording(t *testing.T) recording {
	stores, clock := tilltest.NewPrivateStores(t), tilltest.NewClock(t, "2030-01-01T09:00:00Z")
	server := stores.Serve(t, clock.Use)
	r := recording{Identity: identityOf(t, stores), Tables: map[string]jsontext.Value{}, Redis: map[string][]byte{}}
	call := func(method, path, key, body string) string {
		request := tilltest.Request{Method: method, Path: "/v1/shops/old" + path, Key: key, Body: body}
		answer := server.Call(t, request)
		if answer.Status >= 300 {
			t.Fatal(answer)
		}
		if key != "" || method == "GET" {
			r.Calls = append(r.Calls, recordedCall{request, answer.Status, answer.Body})
		}
		if answer.Status == 204 {
			return ""
		}
		return answer.Text("id")
	}
	trade := func(round string) (sale string) {
		const cart = `{"customer": "김", "payment": "points", "lines": [{"sku": "book", "quantity": 2}, {"sku": "tea", "quantity": 1}]`
		call("PUT", "/items/tea", "", `{"name": "차", "price": 3, "unlimited": true, "product": "drinks", "ends_at": "2031-01-01T00:00:00Z"}`)
		call("PUT", "/items/book", "", `{"name": "Book", "price": 20, "initial_stock": 9, "restock_to": 20, "limit_per_customer": 50}`)
		call("POST", "/items/book/stock", "count "+round, `{"set": 15, "reason": "count"}`)
		call("POST", "/customers/%EA%B9%80/points", "top-up "+round, `{"amount": 500}`)
		for _, then := range []string{"confirm", "cancel", "extend"} {
			hold := call("POST", "/orders", then+round, cart+`, "hold_seconds": 60, "reference": "cart"}`)
			call("POST", "/orders/"+hold+"/"+then, "", map[string]string{"extend": `{"hold_seconds": 90}`}[then])
		}
		return call("POST", "/orders", "sale "+round, cart+`, "expected_total": 43}`)
	}
	call("PUT", "", "", `{"durability": "async", "key_retention_hours": 48, "earn_basis_points": 2000, "currency": "KRW"}`)
	sale := trade("1")
	tradeWithCouponsAndALine(call, "1")
	server.Call(t, tilltest.Request{Method: "POST", Path: "/v1/shops/old/customers/gone/points", Key: "gone", Body: `{"amount": 5}`}).Want(200)
	call("DELETE", "/customers/gone?forfeit=true", "", "")
	clock.Advance(24 * time.Hour)
	call("POST", "/orders/"+sale+"/refunds", "refund", `{"lines": [{"sku": "book", "quantity": 1}], "reason": "torn"}`)
	server.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/old/orders"}).Want(200) // It waits for the ledger.
	r.Migration = stores.SQL(t, `SELECT max(version_id) FROM till.migrations`)[0][0].(int64)
	for _, row := range stores.SQL(t, `SELECT tablename::text FROM pg_tables WHERE schemaname = 'till' AND tablename <> 'migrations'`) {
		table := row[0].(string)
		r.Tables[table] = jsontext.Value(stores.SQL(t, `SELECT coalesce(json_agg(t), '[]')::text FROM till.`+table+` t`)[0][0].(string))
	}

	stores.Postgres.Crash()
	trade("2")
	tradeWithCouponsAndALine(call, "2")
	reply, err := stores.Redis.Do(t.Context(), "KEYS", "*")
	must(t, err)
	keys, _ := reply.AsStrSlice()
	for _, key := range keys {
		reply, err := stores.Redis.Do(t.Context(), "DUMP", key)
		must(t, err)
		r.Redis[key], _ = reply.AsBytes()
	}

	must(t, stores.Postgres.Restart(t.Context()))
	tilltest.Eventually(t, "the ledger is back", func() bool {
		return server.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/old/orders"}).Status == 200
	})
	for path := range strings.FieldsSeq("/orders /events /items/book /items/tea /customers/%EA%B9%80 /ranking /sales /coupons /refunds /customers/ben/statement") {
		call("GET", path, "", "")
	}
	return r
}

// tradeWithCouponsAndALine stores what format 1 had no way to, without needing the ledger.
func tradeWithCouponsAndALine(call func(method, path, key, body string) (id string), round string) {
	call("PUT", "/coupons/TEN", "", `{"percent_off": 10, "max_uses_per_customer": 9}`)
	call("PUT", "/items/typo", "", `{"name": "Typo", "price": 1, "initial_stock": 2}`)
	call("DELETE", "/items/typo", "", "")
	call("PUT", "/items/drop", "", `{"name": "Drop", "price": 90, "max_held": 1, "limit_per_customer": 5}`)
	call("PATCH", "/items/drop", "", `{"price": 100}`)
	call("POST", "/customers/ben/points", "ben "+round, `{"amount": 50}`)
	call("POST", "/orders", "split "+round, `{"customer": "ben", "payment": "external", "points": 1, "coupon": "TEN",
		"payment_reference": "pay", "lines": [{"sku": "tea", "quantity": 10}]}`)
	for _, customer := range []string{"first", "second"} {
		call("POST", "/orders", customer+round, `{"customer": "`+customer+round+`", "payment": "external", "coupon": "TEN",
			"hold_seconds": 600, "wait_seconds": 999999, "lines": [{"sku": "drop", "quantity": 1}]}`)
	}
	call("POST", "/items/drop/stock", "release "+round, `{"add": 1}`)
	call("PUT", "/coupons/LATER", "", `{"amount_off": 1}`) // Its step begins with the turn.
}
