package catalogue

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"till/client"
	"till/internal/service/tilltest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

// A testShop is a shop in Seoul, where it is 10:00 on 1 March 2027.
type testShop struct {
	*Remote
	id  string
	t   testing.TB
	srv *tilltest.Server
}

func newServer(t testing.TB) *tilltest.Server {
	return tilltest.NewStores(t).Serve(t, tilltest.NewClock(t, "2027-03-01T10:00:00+09:00").Use)
}

func newShop(t testing.TB, srv *tilltest.Server, id string) *testShop {
	srv.Call(t, tilltest.Request{Method: "PUT", Path: client.ShopPath(id), Body: `{"durability": "async", "time_zone": "Asia/Seoul"}`}).Want(201)
	opened, err := Open(t.Context(), srv.Client, id)
	tilltest.Must(t, err)
	return &testShop{opened, id, t, srv}
}

func (s *testShop) call(method, path, key, body string) *tilltest.Response {
	return s.srv.Call(s.t, tilltest.Request{Method: method, Path: client.ShopPath(s.id) + path, Key: key, Body: body})
}

func (s *testShop) plan(text string) (*Plan, error) {
	return s.PlanItems(s.t.Context(), fileOf(text))
}

func fileOf(text string) Source { return Source{File: strings.NewReader(text), Notes: io.Discard} }

func noProgress(int, int) {}

func (s *testShop) mustImport(text string, created, updated, unchanged int) {
	s.t.Helper()
	plan, err := s.plan(text)
	tilltest.Must(s.t, err)
	saved := 0
	tilltest.Must(s.t, s.Apply(s.t.Context(), plan, func(n, _ int) { saved = n }))
	if plan.Created != created || plan.Updated != updated || plan.Unchanged != unchanged || saved != created+updated {
		s.t.Fatalf("%d created, %d updated, %d unchanged and %d saved; want %d, %d and %d",
			plan.Created, plan.Updated, plan.Unchanged, saved, created, updated, unchanged)
	}
}

func (s *testShop) export(list func(context.Context, Output, Filters) error, filters Filters) string {
	s.t.Helper()
	var file bytes.Buffer
	tilltest.Must(s.t, list(s.t.Context(), Output{&file, ','}, filters))
	return file.String()
}

func TestImportChangesOnlyWhatTheFileSays(t *testing.T) {
	t.Parallel()
	s := newShop(t, newServer(t), "cafe")
	example, err := os.ReadFile("../../examples/catalogue.csv")
	tilltest.Must(t, err)
	s.mustImport(string(example), 10, 0, 0)
	s.call("POST", "/orders", "key", `{"customer": "ana", "payment": "external", "lines": [{"sku": "tee-m", "quantity": 1}]}`).Want(201)

	s.mustImport(string(example), 0, 0, 10)
	if _, err := s.plan("sku,price\ntee-m,1\ntee-l,free"); err == nil {
		t.Error("a bad row was accepted")
	}
	tilltest.Eventually(t, "the outbox is empty", func() bool { return s.call("GET", "", "", "").Matches(`{"status": {"outbox_lag": 0}}`) })
	s.call("GET", "", "", "").Want(200, `{"status": {"seq": 11}}`)

	s.mustImport("sku;price;stock;starts at\ntee-m;2.900;500;2027-03-02 09:00", 0, 1, 0)
	s.call("GET", "/items/tee-m", "", "").Want(200, `{"price": 2900, "starts_at": "2027-03-02T00:00:00Z", "available": 149,
		"name": "Anniversary T-shirt, M", "product": "tee", "limit_per_customer": 1, "limit_group": "tee-drop", "initial_stock": 150}`)
	s.mustImport("sku,limit_per_customer,limit_group\ntee-m,,", 0, 1, 0)
	s.call("GET", "/items/tee-m", "", "").Want(200, `{"price": 2900, "limit_per_customer": null, "limit_group": "tee-m"}`)
}

func TestImportKeepsAnEditJustMadeOnAnotherServer(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	s, other := newShop(t, stores.Serve(t), "cafe"), stores.Serve(t)
	s.call("PUT", "/items/tea", "", `{"name": "Tea", "price": 1}`).Want(201)
	other.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/cafe/items?limit=1000"}).Want(200)
	s.call("PUT", "/items/tea", "", `{"name": "Tea", "price": 1, "active": false}`).Want(200)
	var err error
	s.Remote, err = Open(t.Context(), other.Client, "cafe")
	tilltest.Must(t, err)
	s.mustImport("sku,price\ntea,2", 0, 1, 0)
	s.call("GET", "/items/tea", "", "").Want(200, `{"price": 2, "active": false}`)
}

func TestExportedItemsImportAgain(t *testing.T) {
	t.Parallel()
	srv := newServer(t)
	from, to := newShop(t, srv, "from"), newShop(t, srv, "to")
	skus := []string{"007", "=1+1", " a/b c ", "..", "100%", "'x", "녹차", "a?b#c"}
	for _, sku := range skus {
		from.call("PUT", "/items/"+url.PathEscape(sku), "", `{"name": "@\"A\", b;", "price": 1000000000000, "product": "+1", "initial_stock": 3,
			"active": false, "starts_at": "1900-01-01T00:00:00.123Z", "ends_at": "9999-12-31T23:59:59Z", "restock_to": 0,
			"line_opens_at": "1899-01-01T00:00:00Z", "max_held": 2}`).Want(201)
	}
	from.mustImport(manyItems(1001), 1001, 0, 0) // More than a page.
	file, items := from.export(from.ExportItems, Filters{}), 1001+len(skus)
	from.mustImport(file, 0, 0, items)
	to.mustImport(file, items, 0, 0)
	if diff := cmp.Diff(file, to.export(to.ExportItems, Filters{})); diff != "" {
		t.Errorf("the copy differs:\n%s", diff)
	}
}

func TestNothingIsExportedOrPlannedFromAStaleList(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	s := newShop(t, stores.Serve(t), "cafe")
	var err error
	s.Remote, err = Open(t.Context(), s.srv.Client.WithoutRetries(), "cafe")
	tilltest.Must(t, err)
	stores.Redis.Kill()
	var file bytes.Buffer
	_, planErr := s.plan("sku,name,price\ntea,Tea,1")
	for what, err := range map[string]error{
		"an import": planErr,
		"items":     s.ExportItems(t.Context(), Output{&file, ','}, Filters{}),
		"orders":    s.ExportOrders(t.Context(), Output{&file, ','}, Filters{}),
		"sales":     s.ExportSales(t.Context(), Output{&file, ','}, Filters{}),
	} {
		if !errors.Is(err, client.ErrUnavailable) || file.Len() > 0 {
			t.Errorf("%s: got %v and %q", what, err, &file)
		}
	}
}

func TestImportKeepsAnEditMadeWhileItRuns(t *testing.T) {
	t.Parallel()
	s := newShop(t, newServer(t), "cafe")
	s.call("PUT", "/items/tea%20", "", `{"name": "Tea", "price": 1, "product": "hot", "unlimited": true, "active": false, "restock_to": 5}`).Want(201)
	plan, err := s.plan("sku,price,product,unlimited,active,restock_to,max_held\ntea,0,,no,,,4")
	tilltest.Must(t, err)
	s.call("PATCH", "/items/tea%20", "", `{"name": "Green tea", "limit_per_customer": 2}`).Want(200)
	tilltest.Must(t, s.Apply(t.Context(), plan, noProgress))
	s.call("GET", "/items/tea%20", "", "").Want(200, `{"name": "Green tea", "limit_per_customer": 2,
		"price": 0, "product": null, "unlimited": false, "active": true, "restock_to": null, "max_held": 4}`)
	s.call("GET", "/items/tea", "", "").Want(404)
}

// reopen starts afresh, as each run of the command does, so that lists have every change so far.
func (s *testShop) reopen() { s.opened = time.Now() }
