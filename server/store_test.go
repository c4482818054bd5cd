package server_test

import (
	"fmt"
	"maps"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"till/internal/service/tilltest"
)

// A store is a test's own shop. Its requests take turns between two servers, so every test also
// shows that a write on one is seen at once on the other.
type store struct {
	*fleet
	decider decider
	t       testing.TB
	id      string
	turn    atomic.Int64
}

var lastStoreName atomic.Int64

func freshName(prefix string) string { return fmt.Sprint(prefix, "-", lastStoreName.Add(1)) }

func newStore(t testing.TB, f *fleet, d decider, settings string) *store {
	t.Helper()
	s := &store{fleet: f, decider: d, t: t, id: freshName("store")}
	t.Cleanup(s.logIfFailed)
	s.send("PUT", "", s.merge(map[string]any{"durability": d.durability}, settings)).Want(201)
	return s
}

// logIfFailed shows what may concern this shop in the logs, which many tests share.
func (s *store) logIfFailed() {
	if !s.t.Failed() {
		return
	}
	for line := range strings.Lines(s.servers[0].Log() + s.servers[1].Log()) {
		if !strings.Contains(line, " shop=") || strings.Contains(line, " shop="+s.id+" ") {
			s.t.Log(strings.TrimSpace(line))
		}
	}
}

func (s *store) object(text string) (members map[string]any) {
	s.t.Helper()
	tilltest.Must(s.t, json.Unmarshal([]byte(text), &members))
	return members
}

// merge returns the defaults with the members of a JSON object laid over them.
func (s *store) merge(defaults map[string]any, object string) string {
	s.t.Helper()
	var members map[string]jsontext.Value
	tilltest.Must(s.t, json.Unmarshal([]byte(object), &members))
	for name, value := range members {
		defaults[name] = value
	}
	return asJSON(defaults)
}

func asJSON(value any) string {
	text, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (s *store) path(below string) string { return "/v1/shops/" + s.id + below }

// call sends a request whose path is relative to the shop.
func (s *store) call(r tilltest.Request) *tilltest.Response {
	s.t.Helper()
	r.Path = s.path(r.Path)
	return s.servers[s.turn.Add(1)%2].Call(s.t, r)
}

func (s *store) send(method, path, body string) *tilltest.Response {
	s.t.Helper()
	return s.call(tilltest.Request{Method: method, Path: path, Body: body})
}

func (s *store) get(path string) *tilltest.Response {
	s.t.Helper()
	return s.send("GET", path, "")
}

// post sends a request under a new key.
func (s *store) post(path, body string) *tilltest.Response {
	s.t.Helper()
	return s.postAs(freshName("key"), path, body)
}

func (s *store) postAs(key, path, body string) *tilltest.Response {
	s.t.Helper()
	return s.call(tilltest.Request{Method: "POST", Path: path, Key: key, Body: body})
}

// item saves an item. Unless the fields say otherwise, it is named for its SKU and costs 20.
func (s *store) item(sku, fields string) {
	s.t.Helper()
	if r := s.send("PUT", "/items/"+url.PathEscape(sku), s.merge(map[string]any{"name": sku, "price": 20}, fields)); r.Status != 200 {
		r.Want(201)
	}
}

func (s *store) topUp(customer string, amount int64) {
	s.t.Helper()
	s.post("/customers/"+url.PathEscape(customer)+"/points", fmt.Sprintf(`{"amount": %d}`, amount)).Want(200)
}

// A cartPart is a line of an order, or some of its fields.
type cartPart map[string]any

func line(sku string, quantity int) cartPart { return cartPart{"sku": sku, "quantity": quantity} }

func heldFor(seconds int) cartPart { return cartPart{"hold_seconds": seconds} }

var inPoints = cartPart{"payment": "points"}

// cart returns the body of an order, which is paid externally unless a part says otherwise.
func cart(customer string, parts ...cartPart) string {
	order, lines := cartPart{"customer": customer, "payment": "external"}, []cartPart{}
	for _, part := range parts {
		if _, isLine := part["sku"]; isLine {
			lines = append(lines, part)
		} else {
			maps.Copy(order, part)
		}
	}
	order["lines"] = lines
	return asJSON(order)
}

func (s *store) order(customer string, parts ...cartPart) *tilltest.Response {
	s.t.Helper()
	return s.post("/orders", cart(customer, parts...))
}

// mustOrder returns the path of the order that it places.
func (s *store) mustOrder(customer string, parts ...cartPart) string {
	s.t.Helper()
	return "/orders/" + s.order(customer, parts...).Want(201).Text("id")
}

func (s *store) refund(order string, lines ...cartPart) *tilltest.Response {
	s.t.Helper()
	return s.post(order+"/refunds", asJSON(cartPart{"lines": lines}))
}

// refusal is the pattern of a problem.
func refusal(code string) string { return fmt.Sprintf(`{"code": %q}`, code) }

// refusalOf is the pattern of a problem that an item is the cause of.
func refusalOf(sku, code string) string { return asJSON(map[string]string{"code": code, "sku": sku}) }

func wrongStatus(status string) string {
	return fmt.Sprintf(`{"code": "wrong_status", "order_status": %q}`, status)
}

func (s *store) wantStock(sku string, available, held, sold int) {
	s.t.Helper()
	s.get("/items/"+url.PathEscape(sku)).Want(200, fmt.Sprintf(`{"available": %d, "held": %d, "sold": %d}`, available, held, sold))
}

func (s *store) wantPoints(customer string, points int64) {
	s.t.Helper()
	s.get("/customers/"+url.PathEscape(customer)).Want(200, asJSON(map[string]any{"customer": customer, "points": points}))
}

// committed returns the last event's seq, once the ledger has everything that is due or was confirmed.
func (s *store) committed() int {
	s.t.Helper()
	s.get("/sales?limit=1").Want(200) // A report waits for that.
	var shop struct {
		Status struct {
			Seq int `json:"seq"`
		} `json:"status"`
	}
	s.get("").Want(200).Decode(&shop)
	return shop.Status.Seq
}

// feed returns the events after a seq, once they are all committed.
func (s *store) feed(after int) *tilltest.Response {
	s.t.Helper()
	last := s.committed()
	var page *tilltest.Response
	tilltest.Eventually(s.t, "the feed has caught up", func() bool {
		page = s.get(fmt.Sprintf("/events?limit=1000&after=%d", after)).Want(200)
		return len(column[int](page, "seq")) >= last-after
	})
	return page
}

// column returns one member of each element of a list.
func column[T any](page *tilltest.Response, name string) []T {
	var list struct {
		Data []map[string]jsontext.Value `json:"data"`
	}
	page.Want(200).Decode(&list)
	values := make([]T, len(list.Data))
	for i, element := range list.Data {
		if err := json.Unmarshal(element[name], &values[i]); err != nil {
			panic(err)
		}
	}
	return values
}

// pages follows a list's cursor to the end, and returns one member of each element, page by page.
func (s *store) pages(query, name string) (pages [][]string) {
	s.t.Helper()
	for page := s.get(query); len(pages) < 100; page = s.get(query + "&cursor=" + page.Text("next")) {
		if pages = append(pages, column[string](page, name)); page.Text("next") == "" {
			break
		}
	}
	return pages
}

// wantSoundBooks checks that the meant decider decided, and that both stores agree with the events.
func (s *store) wantSoundBooks() {
	s.t.Helper()
	s.post("/audit", "").Want(200, `{"differences": []}`)
	s.get("").Want(200, fmt.Sprintf(`{"status": {"decided_by": %q, "orphans": 0, "outbox_lag": 0}}`, s.decider.by))
	wantSame(s.t, "items whose movements do not sum to their stock", s.sql(s.t, `
		WITH moved AS MATERIALIZED (SELECT sku, sum(delta) FROM till.stock_movements WHERE shop = $1 GROUP BY sku)
		SELECT concat_ws(' ', sku, available, sum) FROM till.items JOIN till.shops ON number = shop LEFT JOIN moved USING (sku)
		WHERE id = $1 AND available <> coalesce(sum, 0)`, s.id), nil)
}

func wantSame[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got, cmpopts.EquateEmpty()); difference != "" {
		t.Errorf("%s (-want +got):\n%s", what, difference)
	}
}
