package delivery_test

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"till/internal/service/tilltest"
)

func (s *store) typesAfter(seq int64) (types []string) {
	s.t.Helper()
	for _, text := range s.feed()[seq:] {
		types = append(types, decode[event](s.t, text).Type)
	}
	return types
}

func (s *store) hold(key string) (id string) {
	s.t.Helper()
	order, held := teaOrder(key), object{}
	order["hold_seconds"] = 600
	s.do("POST", key, order, &held, "orders")
	return fmt.Sprint(held["id"])
}

var oneTea = []object{{"sku": "tea", "quantity": 1}}

func teaOrderWith(fields object) object {
	order := teaOrder("web")
	maps.Copy(order, fields)
	return order
}

func (b *broker) wantDeadLetters(codes ...string) []*kgo.Record {
	b.t.Helper()
	letters := b.read(deadLetterTopic)
	var got []string
	for _, letter := range letters {
		got = append(got, headerOf(letter, "till-code"))
	}
	if !slices.Equal(got, codes) {
		b.t.Fatalf("the dead letters are %q, want %q", got, codes)
	}
	return letters
}

// behindProxy returns the store as seen through a proxy, which asks intercept first.
func behindProxy(t *testing.T, server *tilltest.Server, intercept func(http.ResponseWriter, *http.Request) bool) *store {
	target, err := url.Parse(server.URL())
	tilltest.Must(t, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || !intercept(w, r) {
			forward.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	till := tilltest.NewClient(t, tilltest.AdminKey, proxy.URL)
	return &store{t, till, "cafe"}
}

func TestEveryCommandIsAppliedOnce(t *testing.T) {
	t.Parallel()
	_, server, cafe := serve(t)
	const odd, oddKey = "녹차 / 50%?", ` "결제\1" `
	cafe.do("PUT", "", object{"name": "Green tea", "price": 1}, nil, "items", odd)
	paid, abandoned := cafe.hold("paid"), cafe.hold("abandoned")
	before := cafe.head()

	b := startBroker(t, 1)
	var twice []*kgo.Record
	for _, record := range []*kgo.Record{
		command("stock.adjust", "delivery", object{"add": 7}, "sku", odd),
		command("points.adjust", "top-up", object{"amount": 9}, "customer", odd),
		command("order.place", oddKey, object{"customer": odd, "payment": "points", "lines": []object{{"sku": odd, "quantity": 2}}}),
		command("order.confirm", "pay", object{"payment_reference": "card-1"}, "order_id", paid),
		command("order.refund", "return", object{"lines": []object{{"sku": "tea", "quantity": 1}}}, "order_id", paid),
		command("order.cancel", "leave", nil, "order_id", abandoned),
	} {
		twice = append(twice, record, &kgo.Record{Value: record.Value})
	}
	b.produce(twice...)
	run(t, b.bridge(cafe))
	b.awaitCommitted()

	b.wantDeadLetters()
	want := []string{"stock.adjusted", "points.adjusted", "order.confirmed", "order.confirmed", "order.refunded", "order.cancelled"}
	if got := cafe.typesAfter(before); !slices.Equal(got, want) {
		t.Errorf("the events are %q, want %q", got, want)
	}
	server.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/cafe/orders?idempotency_key=" + url.QueryEscape(oddKey)}).
		Want(200, `{"data": [{"total": 2}]}`)
}

func TestCommandsCarryCouponsWaitsAndGuards(t *testing.T) {
	t.Parallel()
	_, server, cafe := serve(t)
	cafe.do("PUT", "", object{"percent_off": 20}, nil, "coupons", "spring")
	cafe.do("PUT", "", object{"name": "Cake", "price": 1}, nil, "items", "cake")
	cafe.do("POST", "gift", object{"amount": 3}, nil, "customers", "아나", "points")
	paid := cafe.hold("paid")
	before := cafe.head()

	b := startBroker(t, 1)
	b.produce(
		command("order.place", "typo", teaOrderWith(object{"coupon": "sprung"})),
		command("order.place", "mixed", teaOrderWith(object{"coupon": "spring", "points": 3, "payment_reference": "card-0"})),
		command("order.place", "wait", teaOrderWith(object{"lines": []object{{"sku": "cake", "quantity": 1}}, "hold_seconds": 60, "wait_seconds": 600})),
		command("order.confirm", "pay", object{"payment_reference": "card-1", "exclusive": true}, "order_id", paid),
		command("order.confirm", "pay-twice", object{"payment_reference": "card-2", "exclusive": true}, "order_id", paid),
		command("order.cancel", "close", object{"final": true}, "order_id", paid),
		command("order.refund", "goodwill", object{"total": 4}, "order_id", paid),
		command("order.refund", "too-much", object{"total": 7}, "order_id", paid),
	)
	run(t, b.bridge(cafe))
	b.awaitCommitted()

	b.wantDeadLetters("coupon_not_found", "already_paid", "wrong_status", "refund_exceeds_order")
	want := []string{"order.confirmed", "order.waiting", "order.confirmed", "order.refunded"}
	if got := cafe.typesAfter(before); !slices.Equal(got, want) {
		t.Errorf("the events are %q, want %q", got, want)
	}
	server.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/cafe/orders?payment_reference=card-0"}).
		Want(200, `{"data": [{"coupon": "SPRING", "total": 8, "points": 3, "due": 5}]}`)
	server.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/cafe/orders/" + paid}).
		Want(200, `{"status": "confirmed", "refunds": [{"total": 4, "lines": []}]}`)
	b.wantFeed(cafe)
}

func TestBadMessagesBecomeDeadLettersAndThePartitionMovesOn(t *testing.T) {
	t.Parallel()
	_, _, cafe := serve(t)
	b := startBroker(t, 1)
	garbled := &kgo.Record{Key: []byte("k"), Value: []byte("paid\xff"), Headers: []kgo.RecordHeader{
		{Key: "trace", Value: []byte("t-1")}, {Key: "till-code", Value: []byte("older")},
	}}
	huge := &kgo.Record{Value: make([]byte, 999_900)} // It fits a topic, until the reason is added.
	_, _ = rand.Read(huge.Value)
	b.produce(
		garbled,
		&kgo.Record{},
		huge,
		command("order.place", "a", object{"customer": "ana"}),
		command("order.place", "b", []int{1}),
		command("order.confirm", "c", nil, "order_id", "../../items"),
		command("stock.adjust", "d", object{"add": 1}, "sku", ".."),
		command("points.adjust", "e", object{"amount": -1}, "customer", "ana"),
		command("order.place", "f", teaOrder("first")),
		command("order.place", "f", teaOrder("another")),
		command("order.place", "g", teaOrder("last")),
	)
	run(t, b.bridge(cafe))
	b.awaitCommitted()

	letters := b.wantDeadLetters("invalid_message", "invalid_message", "invalid_message", "invalid_request", "invalid_request",
		"order_not_found", "item_not_found", "insufficient_points", "key_reused")
	if got := letters[0]; string(got.Key) != "k" || string(got.Value) != "paid\xff" || headerOf(got, "trace") != "t-1" {
		t.Errorf("got %q %q %q, want a copy of the message", got.Key, got.Value, got.Headers)
	}
	if got := letters[2]; got.Value != nil || headerOf(got, "till-offset") != "2" || !strings.Contains(headerOf(got, "till-detail"), "999900 bytes") {
		t.Errorf("got %d bytes and %q, want just the reason and the place", len(got.Value), got.Headers)
	}
	if got := cafe.typesAfter(1); len(got) != 2 {
		t.Errorf("the events are %q, want two orders", got)
	}
}

func TestOnlyADefiniteAnswerIsCommitted(t *testing.T) {
	t.Parallel()
	_, server, cafe := serve(t)
	b := startBroker(t, 1)
	answers := []struct {
		status int
		body   string
	}{{404, "no upstream"}, {503, `{"code": "unavailable"}`}, {408, `{"code": "invalid_request"}`}, {401, `{"code": "unauthorized"}`}}
	var calls atomic.Int64
	proxied := behindProxy(t, server, func(w http.ResponseWriter, _ *http.Request) bool {
		answer := answers[calls.Add(1)-1]
		http.Error(w, answer.body, answer.status)
		return true
	})
	b.produce(command("order.place", "a", teaOrder("a")))
	if got := failure(t, b.bridge(proxied)); !strings.Contains(got, "unauthorized") || calls.Load() != 4 || b.committed() != 0 {
		t.Fatalf("got %q after %d calls with %d committed, want three retries, an exit, and no commit", got, calls.Load(), b.committed())
	}
	run(t, b.bridge(cafe))
	b.awaitCommitted()
	b.wantDeadLetters()
	if got := cafe.typesAfter(1); len(got) != 1 {
		t.Errorf("the events are %q, want the order", got)
	}
}

// Redelivered after the message that follows it, each first message here would have another outcome.
func TestRedeliveryCannotChangeAnOutcome(t *testing.T) {
	t.Parallel()
	_, _, cafe := serve(t)
	held, exchanged, before := cafe.hold("held"), cafe.hold("exchanged"), cafe.head()
	b := startBroker(t, 1)
	run(t, b.bridge(cafe))
	_, err := b.WaitGroupStable(t.Context(), commandsGroup, 1) // It has recorded where it starts.
	tilltest.Must(t, err)
	for _, pair := range [][]*kgo.Record{{
		command("points.adjust", "spend", object{"amount": -5}, "customer", "ana"),
		command("points.adjust", "earn", object{"amount": 5}, "customer", "ana"),
	}, {
		command("order.confirm", "pay", nil, "order_id", held),
		command("order.cancel", "undo", object{"if_status": "confirmed"}, "order_id", held),
	}, {
		command("order.confirm", "pay-again", nil, "order_id", exchanged),
		command("order.place", "swap", teaOrderWith(object{"replaces": object{"order_id": exchanged, "lines": oneTea}})),
	}} {
		b.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.OffsetCommit}, Group: commandsGroup, Err: kerr.IllegalGeneration})
		b.produce(pair...)
		b.awaitCommitted()
	}
	b.wantDeadLetters("insufficient_points", "insufficient_points")
	want := []string{"points.adjusted", "order.confirmed", "order.refunded", "order.confirmed", "order.refunded", "order.confirmed"}
	if got := cafe.typesAfter(before); !slices.Equal(got, want) {
		t.Errorf("the events are %q, want %q", got, want)
	}
}

func TestARebalanceWhileTillIsDownLosesNothing(t *testing.T) {
	t.Parallel()
	_, server, cafe := serve(t)
	b := startBroker(t, 4)
	var orders []*kgo.Record
	for n := range 40 {
		order := command("order.place", fmt.Sprint(n), teaOrder(fmt.Sprint(n)))
		order.Partition = int32(n % 4)
		orders = append(orders, order)
	}
	b.produce(orders...)
	var calls atomic.Int64
	var back atomic.Bool
	bridge := b.bridge(behindProxy(t, server, func(w http.ResponseWriter, _ *http.Request) bool {
		down := calls.Add(1) > 10 && !back.Load()
		if down {
			w.WriteHeader(http.StatusBadGateway)
		}
		return down
	}))
	bridge.EventsTopic = ""
	run(t, bridge)
	tilltest.Eventually(t, "the first bridge is stuck", func() bool { return calls.Load() > 20 })
	run(t, bridge)
	tilltest.Eventually(t, "each bridge has two partitions", func() bool {
		members := b.GroupInfo(commandsGroup).Members
		return len(members) == 2 && members[0].NumAssigned() == 2 && members[1].NumAssigned() == 2
	})
	back.Store(true)
	b.awaitCommitted()
	if got := cafe.typesAfter(1); len(got) != len(orders) {
		t.Errorf("%d orders, want %d", len(got), len(orders))
	}
}

func TestCommandsHaveTheSafeDefaults(t *testing.T) {
	t.Parallel()
	_, _, cafe := serve(t)
	paid, before := cafe.hold("paid"), cafe.head()
	b := startBroker(t, 1)
	b.produce(
		command("order.confirm", "bare", nil, "order_id", paid),
		command("order.confirm", "pay", object{"payment_reference": "card-1"}, "order_id", paid),
		command("order.confirm", "pay-twice", object{"payment_reference": "card-2"}, "order_id", paid),
		command("order.confirm", "pay-too", object{"payment_reference": "card-3", "exclusive": false}, "order_id", paid),
		command("order.cancel", "abandoned", nil, "order_id", paid),
		command("points.adjust", "stale", object{"amount": 5, "expect": 1}, "customer", "ana"),
		command("points.adjust", "fresh", object{"amount": 5, "expect": 0}, "customer", "ana"),
		command("order.cancel", "undo", object{"if_status": "confirmed"}, "order_id", paid),
	)
	run(t, b.bridge(cafe))
	b.awaitCommitted()

	b.wantDeadLetters("already_paid", "wrong_status", "points_changed")
	want := []string{"order.confirmed", "order.referenced", "points.adjusted", "order.refunded"}
	if got := cafe.typesAfter(before); !slices.Equal(got, want) {
		t.Errorf("the events are %q, want %q", got, want)
	}
}
