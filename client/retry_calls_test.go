package client_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
	"till/sdk/nodetest"
)

// A retryCall is a call that either client can make. sdk/typescript/test/retry-call.js reads it too.
type retryCall struct {
	Method     string
	Quantity   int64
	TimeoutMs  int64 `json:",omitzero"` // Of each attempt.
	DeadlineMs int64 `json:",omitzero"` // Of the whole call.
	Once       bool

	URLs                []string
	Shop, Key, SpareKey string
}

var (
	orderOne       = retryCall{Method: "placeOrder", Quantity: 1}
	orderTooMany   = retryCall{Method: "placeOrder", Quantity: 11}
	batchOfThree   = retryCall{Method: "placeOrders"}
	readItem       = retryCall{Method: "getItem"}
	createKey      = retryCall{Method: "createKey"}
	revokeSpareKey = retryCall{Method: "deleteKey"}
)

func (c retryCall) withTimeout(d time.Duration) retryCall {
	c.TimeoutMs = d.Milliseconds()
	return c
}

func (c retryCall) withDeadline(d time.Duration) retryCall {
	c.DeadlineMs = d.Milliseconds()
	return c
}

func (c retryCall) once() retryCall {
	c.Once = true
	return c
}

// An outcome is what a caller was told, about one order or about all of a batch.
type outcome struct {
	Told string
	Keys []string // That the unknown outcomes carry.
}

func callInTypeScript(t *testing.T, call retryCall) (got outcome) {
	nodetest.Build(t, "sdk")
	printed := nodetest.Run(t, nodetest.Path("sdk/typescript"), nil, "node", "test/retry-call.js", string(must(json.Marshal(call))(t)))
	tilltest.Must(t, json.Unmarshal([]byte(printed), &got))
	return got
}

func callInGo(t *testing.T, call retryCall) (got outcome) {
	ctx, till := t.Context(), connect(t, client.Config{URLs: call.URLs, Key: call.Key, AttemptTimeout: time.Duration(call.TimeoutMs) * time.Millisecond})
	if call.Once {
		till = till.WithoutRetries()
	}
	if call.DeadlineMs > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(call.DeadlineMs)*time.Millisecond)
		defer cancel()
	}
	results := make([]client.OrderResult, 1)
	switch shop, only := till.Shop(call.Shop), &results[0]; call.Method {
	case "placeOrder":
		only.Order, only.Err = shop.PlaceOrder(ctx, client.NewOrder{Customer: "ana", Lines: shoes(call.Quantity), Payment: client.PaymentExternal})
	case "placeOrders":
		results = shop.PlaceOrders(ctx, crowd(3))
	case "getItem":
		_, only.Err = shop.Item(ctx, "shoe")
	case "createKey":
		_, only.Err = shop.CreateKey(ctx, client.NewKey{Scope: client.ScopeRead})
	case "deleteKey":
		only.Err = shop.DeleteKey(ctx, call.SpareKey)
	}
	var told []string
	for _, result := range results {
		told = append(told, toldOf(result))
		if unknown, ok := errors.AsType[*client.UnknownOutcomeError](result.Err); ok {
			got.Keys = append(got.Keys, unknown.IdempotencyKey)
		}
	}
	got.Told = strings.Join(slices.Compact(told), ", ")
	return got
}

func toldOf(result client.OrderResult) string {
	_, unknown := errors.AsType[*client.UnknownOutcomeError](result.Err)
	problem, answered := errors.AsType[*client.Problem](result.Err)
	switch {
	case unknown:
		return "unknown"
	case answered && problem.Status < 500:
		return fmt.Sprint("refused ", problem.Status, " ", problem.Code)
	case result.Err != nil:
		return "unavailable"
	case result.Order != nil && result.Order.Replayed:
		return "replayed"
	default:
		return "done"
	}
}
