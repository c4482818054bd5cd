package service_test

import (
	"fmt"
	"strings"
	"testing"

	"till/internal/service/tilltest"
	"till/ledger"
)

// What an analyst built on the first release's tables goes on working, and sees later orders.
func TestViewsAndGrantsOnTheReleasedRelationsSurviveTheUpgrade(t *testing.T) {
	stores := readRecording(t, "testdata/format-1.json").restore(t)
	analyst := &tilltest.Stores{PostgresURL: stores.PostgresURL + "&user=" + stores.Database}
	for _, sql := range []string{
		`CREATE ROLE %s LOGIN`, `GRANT USAGE ON SCHEMA till TO %s`,
		`CREATE VIEW public.takings AS SELECT count(DISTINCT o.id) FROM till.events e JOIN till.orders o ON o.id = e.order_id -- %s`,
		`CREATE VIEW public.shelf AS SELECT sku, available, sold FROM till.items -- %s`,
		`GRANT SELECT ON till.events, till.items, till.stock_movements, public.takings, public.shelf TO %s`, `GRANT SELECT (customer) ON till.orders TO %s`,
	} {
		stores.SQL(t, fmt.Sprintf(sql, stores.Database))
	}
	const columns = `SELECT table_name::text, column_name::text, data_type::text FROM information_schema.columns
		WHERE table_schema = 'till' AND table_name IN ('events', 'orders', 'stock_movements') AND column_name <> 'location'
		ORDER BY table_name, ordinal_position`
	before := fmt.Sprint(stores.SQL(t, columns))

	s := stores.Serve(t, tilltest.NewClock(t, recordedAt).Use).Stall(t, "old")
	s.Call("PUT", "/items/shoe", "", `{"name": "Shoe", "price": 10, "initial_stock": 1}`).Want(201)
	s.Buy("after").Want(201)
	s.Get("/orders").Want(200) // It waits for the ledger.
	if after := fmt.Sprint(stores.SQL(t, columns)); after != before {
		t.Errorf("the columns went from\n%s to\n%s", before, after)
	}
	for sql, want := range map[string]string{
		`SELECT * FROM public.takings`: "[[9]]",
		`SELECT s.available FROM public.shelf s JOIN till.items USING (sku, sold) WHERE sku IN ('book', 'shoe') ORDER BY sku`: "[[9] [0]]",
		`SELECT DISTINCT customer FROM till.orders ORDER BY 1`:                                                                "[[ana] [김]]",
		`SELECT sum(delta)::int FROM till.stock_movements WHERE sku = 'book'`:                                                 "[[9]]",
		`SELECT count(*) FROM till.events WHERE data ->> 'status' = 'cancelled'`:                                              "[[2]]",
	} {
		if got := fmt.Sprint(analyst.SQL(t, sql)); got != want {
			t.Errorf("%s gave %s, want %s", sql, got, want)
		}
	}
}

// It would go on reading the renamed table, and miss every later event.
func TestAMaterializedViewOnTheEventsStopsTheMigrationByName(t *testing.T) {
	stores := tilltest.NewStores(t)
	stores.SQL(t, `CREATE SCHEMA till`)
	migrateTo(t, stores.PostgresURL, 3)
	stores.SQL(t, `CREATE MATERIALIZED VIEW public.counted AS SELECT count(*) FROM till.events`)
	if _, err := ledger.Open(t.Context(), stores.PostgresURL); err == nil || !strings.Contains(err.Error(), "public.counted reads till.events") {
		t.Fatalf("got error %v", err)
	}
}
