package server_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"till/internal/service"
	"till/internal/service/tilltest"
)

// under adds a key to the body of an order.
func under(key, order string) string {
	return `{"idempotency_key": ` + asJSON(key) + `, ` + order[1:]
}

func batchOf(orders ...string) string { return `{"orders": [` + strings.Join(orders, ",") + `]}` }

func (s *store) batch(orders ...string) *tilltest.Response {
	s.t.Helper()
	return s.send("POST", "/orders/batch", batchOf(orders...))
}

// results is the pattern of a batch's answer.
func results(patterns ...string) string { return `{"data": [` + strings.Join(patterns, ",") + `]}` }

const (
	placedResult   = `{"status": 201, "replayed": false}`
	replayedResult = `{"status": 201, "replayed": true}`
)

func refusedResult(status int, problem string) string {
	return fmt.Sprintf(`{"status": %d, "problem": %s}`, status, problem)
}

func TestBatchDecidesEachOrderAloneAndInTurn(t *testing.T) {
	eachDecider(t, func(_ *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 3}`)
		s.item("cap", `{}`)
		s.batch(
			under("1", cart("ana", line("shoe", 2))),
			under("2", cart("ben", line("shoe", 2))),
			under("3", cart("cho", line("shoe", 0))),
			under("4", cart("dee", line("sock", 1))),
			under("5", cart("eve", line("shoe", 1), inPoints)),
			under("6", cart("fay", line("shoe", 1), heldFor(60))),
			under("7", cart("gus", line("shoe", 1))),
			under("8", cart("hal", line("cap", 1))),
		).Want(200, results(
			`{"status": 201, "replayed": false, "order": {"customer": "ana", "status": "confirmed", "total": 40}}`,
			refusedResult(409, refusalOf("shoe", "sold_out")),
			refusedResult(400, invalidField("lines[0].quantity")),
			refusedResult(404, refusalOf("sock", "item_not_found")),
			refusedResult(409, refusal("insufficient_points")),
			`{"status": 201, "order": {"customer": "fay", "status": "held"}}`,
			refusedResult(409, refusalOf("shoe", "sold_out")),
			refusedResult(409, refusalOf("cap", "sold_out")),
		))
		s.wantStock("shoe", 0, 1, 2)
	})
}

func TestFullBatchKeepsItsOrderAcrossSteps(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 700}`)
		var orders []string
		for i := range 1000 {
			orders = append(orders, under(fmt.Sprint(i), cart(fmt.Sprint("buyer-", i), line("shoe", 1))))
		}
		want := slices.Concat(slices.Repeat([]int{201}, 700), slices.Repeat([]int{409}, 300))
		wantSame(t, "statuses", column[int](s.batch(orders...), "status"), want)
		s.batch(append(orders, orders[0])...).Want(400, invalidField("orders"))
		s.wantStock("shoe", 0, 0, 700)
	})
}

func TestBatchSharesItsKeysWithTheSingleRoute(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("shoe", `{"initial_stock": 10}`)
		one, two, tooMany := cart("ana", line("shoe", 1)), cart("ana", line("shoe", 2)), cart("ana", line("shoe", 11))
		alone := s.postAs("alone", "/orders", one).Want(201)

		answer := s.batch(
			under("alone", one), under("alone", two),
			under("twice", one), under("twice", one), under("twice", two),
			under(`"freed"`, tooMany), under(`"freed"`, two),
		).Want(200, results(
			replayedResult, refusedResult(422, refusal("key_reused")),
			placedResult, replayedResult, refusedResult(422, refusal("key_reused")),
			refusedResult(409, refusal("sold_out")), placedResult,
		))
		var body struct {
			Data []struct {
				Order jsontext.Value `json:"order"`
			} `json:"data"`
		}
		answer.Decode(&body)
		wantSame(t, "the replay of a single order", string(body.Data[0].Order), string(alone.Body))
		wantSame(t, "the replay within a batch", string(body.Data[3].Order), string(body.Data[2].Order))

		again := s.postAs(`"\"freed\""`, "/orders", two).Want(201, string(body.Data[6].Order))
		wantSame(t, "replayed", again.Header.Get("Idempotent-Replayed"), "true")
		s.wantStock("shoe", 6, 0, 4)
	})
}

func TestBadOrderInABatchGetsTheSingleRoutesProblem(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	routes := s.bodyRoutes()
	single := routes[slices.IndexFunc(routes, func(r bodyRoute) bool { return r.path == "/orders" })]
	bad := []string{`null`, `7`, `[]`, `"{}"`, `{}`, `{"customer": "a", "customer": "b"}`, `{"customer": "ana"` + strings.Repeat(" ", 64<<10) + `}`}
	for _, field := range slices.Sorted(maps.Keys(single.bad)) {
		for _, value := range single.bad[field] {
			bad = append(bad, s.with(single.good, field, value))
		}
	}
	s.item("cake", `{"unlimited": true}`)
	for _, order := range bad {
		alone := s.post("/orders", order)
		answer := s.batch(under(freshName("key"), cart("ben", line("cake", 1))), order, `{}`)
		check(t, answer, 200, results(placedResult, refusedResult(alone.Status, string(alone.Body)), `{"status": 400}`))
	}
	for _, key := range badNames(128, `null`) {
		check(t, s.batch(s.with(single.good, "idempotency_key", key)), 200, results(refusedResult(400, invalidField("idempotency_key"))))
	}
	s.post("/orders", under("key", single.good)).Want(400, invalidField("idempotency_key"))
}

func TestMalformedBatchPlacesNothing(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.item("tea", `{"unlimited": true}`)
	good := under("key", cart("ana", line("tea", 1)))
	s.wantUnchanged(func() {
		for _, body := range []string{``, `{}`, `{"orders": null}`, `{"orders": []}`, `{"orders": ` + good + `}`, batchOf(slices.Repeat([]string{`{}`}, 300_000)...)} {
			check(t, s.send("POST", "/orders/batch", body), 400, invalidField("orders"))
		}
		for _, body := range []string{
			`null`, `[` + good + `]`, batchOf(good, `{`), batchOf(good, ``), batchOf(good) + `x`, `{"orders": [` + good,
			`{"orders": [` + good + `], "atomic": true}`, `{"orders": [` + good + `], "orders": [` + good + `]}`,
		} {
			check(t, s.send("POST", "/orders/batch", body), 400, refusal("invalid_request"))
		}
	})
}

func TestOnlyABatchMayBeAMebibyte(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.item("tea", `{"unlimited": true}`)
	body := batchOf(under("key", cart("ana", line("tea", 1))))
	body += strings.Repeat(" ", 1<<20-len(body))
	s.send("POST", "/orders/batch", body).Want(200, results(placedResult))
	s.send("POST", "/orders/batch", body+" ").Want(413, refusal("too_large"))

	// No body follows these heads, so an answer shows that the server did not wait for one.
	const expect = "Expect: 100-continue\r\n"
	for _, c := range []struct{ path, headers string }{
		{"/orders/batch", "Content-Length: 1048577\r\n"},
		{"/orders/batch", "Content-Length: 1048577\r\n" + expect},
		{"/orders", "Content-Length: 65537\r\n"},
		{"/orders?/orders/batch", "Content-Length: 65537\r\n" + expect},
		{"/orders#/orders/batch", "Content-Length: 65537\r\n"},
	} {
		head := "POST " + s.path(c.path) + " HTTP/1.1\r\nHost: till\r\n" + c.headers + "\r\n"
		wantSame(t, "answer to "+head, s.sendBytes(head), "413 too_large")
	}
	s.call(tilltest.Request{
		Method: "POST", Path: "/orders/batch", Body: body, Header: map[string][]string{"Expect": {"100-continue"}},
	}).Want(200, results(replayedResult))
}

func TestBatchDoesNotShadowAnOrdersRoutes(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	for _, id := range []string{"b", "batch", "batches"} {
		s.post("/orders/"+id+"/confirm", "").Want(404, refusal("order_not_found"))
	}
}

func stallBatch(stall tilltest.Stall, keys ...string) *tilltest.Response {
	var orders []string
	for _, key := range keys {
		orders = append(orders, under(key, cart("ana", line("shoe", 1))))
	}
	return stall.Call("POST", "/orders/batch", "", batchOf(orders...))
}

func TestBatchEntersTheQueueWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	stall := stores.Serve(t, func(c *service.Config) { c.Engine.MaxQueue, c.Engine.RedisTimeout = 5, time.Minute }).OpenStall(t, `{"durability": "async"}`)
	tilltest.Must(t, stores.Redis.Freeze())
	answers := make(chan *tilltest.Response)
	go func() { answers <- stallBatch(stall, "a", "b", "c") }()
	go func() { answers <- stallBatch(stall, "d", "e", "f") }()
	(<-answers).Want(503, `{"detail": "too many requests are waiting for this shop"}`)
	tilltest.Must(t, stores.Redis.Thaw())
	(<-answers).Want(200, results(placedResult, placedResult, placedResult))
	stall.WantSold(3)
}

func TestEachOrderOfABatchIsCountedByItsOwnResult(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	server := stores.Serve(t)
	stall := server.OpenStall(t, `{"durability": "async"}`)
	stallBatch(stall, "a", "b", "").Want(200, results(placedResult, placedResult, `{"status": 400}`))
	stores.Redis.Kill()
	stallBatch(stall, "c", "").Want(200, results(refusedResult(503, refusal("unavailable")), `{"status": 400}`))

	metrics := string(server.Call(t, tilltest.Request{Method: "GET", Path: "/metrics"}).Want(200).Body)
	for _, want := range []string{
		`till_batched_orders_total{code="ok"} 2`,
		`till_batched_orders_total{code="invalid_request"} 2`,
		`till_batched_orders_total{code="unavailable"} 1`,
		`till_requests_total{code="ok",route="POST /v1/shops/{shop}/orders/batch"} 2`,
	} {
		if !strings.Contains(metrics, want+"\n") {
			t.Errorf("the metrics lack %s", want)
		}
	}
}
