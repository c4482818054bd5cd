package client_test

import (
	"strings"
	"testing"
	"time"

	"till/client"
)

// A retryCase is one call that meets some faults. The shop has ten shoes, and a spare key.
type retryCase struct {
	name   string
	call   retryCall
	faults []fault // What each request meets, in turn. There must be no more requests than these.
	want   string  // What the caller is told.
	sold   int64
	keys   int // Made, or below zero if revoked.
}

// retryCases is how both clients must behave.
var retryCases = []retryCase{
	{name: "no fault", call: orderOne, faults: []fault{passed}, want: "done", sold: 1},
	{name: "a refusal", call: orderTooMany, faults: []fault{passed}, want: "refused 409 sold_out"},
	{name: "a lost request", call: orderOne, faults: []fault{requestLost, passed}, want: "done", sold: 1},
	{name: "a lost answer", call: orderOne, faults: []fault{answerLost, passed}, want: "replayed", sold: 1},
	{name: "an answer that breaks off", call: orderOne, faults: []fault{answerCut, passed}, want: "replayed", sold: 1},
	{name: "a 503", call: orderOne, faults: []fault{unavailable, passed}, want: "done", sold: 1},
	{name: "a 503 after a lost answer", call: orderOne, faults: []fault{answerLost, unavailable, passed}, want: "replayed", sold: 1},
	{name: "a 401", call: orderOne, faults: []fault{keyRevoked}, want: "refused 401 unauthorized", keys: -1},
	{name: "a 401 after a lost answer", call: orderOne, faults: []fault{answerLost, keyRevoked}, want: "unknown", sold: 1, keys: -1},
	{name: "a refusal after a lost request", call: orderTooMany, faults: []fault{requestLost, passed}, want: "unknown"},
	{name: "a server that hangs", call: orderOne.withTimeout(3 * time.Second), faults: []fault{hangs, passed}, want: "replayed", sold: 1},
	{name: "a deadline while it hangs", call: orderOne.withDeadline(3 * time.Second), faults: []fault{hangs}, want: "unknown", sold: 1},
	{name: "a proxy's 502", call: orderOne, faults: []fault{proxySays(502), passed}, want: "done", sold: 1},
	{name: "a proxy's 429", call: orderOne, faults: []fault{proxySays(429)}, want: "refused 429 "},
	{name: "a proxy's redirect", call: orderOne, faults: []fault{proxySays(302)}, want: "refused 302 "},
	{name: "a proxy's 200", call: orderOne, faults: []fault{proxySays(200)}, want: "unknown"},
	{name: "a lost answer with no retries", call: orderOne.once(), faults: []fault{answerLost}, want: "unknown", sold: 1},
	{name: "a lost answer to a batch", call: batchOfThree, faults: []fault{answerLost, passed}, want: "replayed", sold: 3},
	{name: "a 401 after a lost answer to a batch", call: batchOfThree, faults: []fault{answerLost, keyRevoked}, want: "unknown", sold: 3, keys: -1},
	{name: "a lost answer to a read", call: readItem, faults: []fault{answerLost, passed}, want: "done"},
	{name: "a lost answer to a read with no retries", call: readItem.once(), faults: []fault{answerLost}, want: "unavailable"},
	{name: "a lost answer to a new key", call: createKey, faults: []fault{answerLost}, want: "unknown", keys: 1},
	{name: "a lost answer to a revocation", call: revokeSpareKey, faults: []fault{answerLost, passed}, want: "done", keys: -1},
}

func TestBothClientsRetryAlike(t *testing.T) {
	t.Parallel()
	fleet := startFleet(t)
	for language, makeCall := range map[string]func(*testing.T, retryCall) outcome{"Go": callInGo, "TypeScript": callInTypeScript} {
		for _, c := range retryCases {
			t.Run(language+"/"+c.name, func(t *testing.T) {
				t.Parallel()
				ctx, shop := t.Context(), openShop(t, fleet.healthy[0].Client, client.Async, 10)
				own := must(shop.CreateKey(ctx, client.NewKey{Scope: client.ScopeManage}))(t)
				spare := must(shop.CreateKey(ctx, client.NewKey{Scope: client.ScopeRead}))(t)
				road := fleet.behindFaults(t, shop.ID(), own.ID, c.faults)
				c.call.URLs, c.call.Shop, c.call.Key, c.call.SpareKey = road.urls, shop.ID(), own.Secret, spare.ID

				got := makeCall(t, c.call)
				want(t, "outcome", got.Told, c.want)
				requests := road.requests()
				if len(requests) != len(c.faults) {
					t.Fatalf("%d requests, want %d", len(requests), len(c.faults))
				}
				for i, later := range requests[1:] {
					earlier := requests[i]
					want(t, "idempotency keys of a retry", later.keys, earlier.keys)
					want(t, "the retry went to the other server", later.server != earlier.server, true)
					want(t, "the retry honoured Retry-After", later.at.Sub(earlier.at) >= earlier.retryAfter, true)
				}
				if c.want == "unknown" {
					want(t, "idempotency keys in the errors", strings.Join(got.Keys, " "), strings.Join(requests[0].keys, " "))
				}
				wantSold(t, shop, c.sold)
				want(t, "the shop's keys", len(collect(t, shop.Keys(ctx))), 2+c.keys)
			})
		}
	}
}
