package rig

import (
	"bytes"
	"errors"
	"net/http"
	"sync/atomic"
	"testing"

	"till/internal/client"
	"till/stack"
)

// A server repeats a call whose reply it lost. If the order is cancelled in between, the rules
// would refuse the repeat although the first call took effect. An extend is known by the key that
// the server gave it; a confirm has none, so its outcome is reported as unknown.
func TestChangeThatTookEffectIsNotRefused(t *testing.T) {
	ctx := t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	binary, err := stack.BuildTill(ctx, t.TempDir())
	check(err)
	postgres, err := stack.StartPostgres(ctx, stack.PostgresOptions{Dir: t.TempDir()})
	check(err)
	defer postgres.Crash()
	r, err := Start(ctx, Options{Dir: t.TempDir(), Binary: binary, Layout: Single, Postgres: postgres})
	defer func() { check(r.Close(ctx)) }()
	check(err)
	first, err := client.New(r.URLs()[0], r.Key)
	check(err)
	second, err := client.New(r.URLs()[1], r.Key)
	check(err)

	type object = map[string]any
	check(first.Retry(ctx, client.Request{Method: http.MethodPut, Path: client.ShopPath("s")}, nil))
	check(first.Retry(ctx, client.Request{
		Method: http.MethodPut, Path: client.ShopPath("s", "items", "i"), Body: object{"name": "i", "price": 1, "unlimited": true},
	}, nil))

	for change, body := range map[string]object{"confirm": {}, "extend": {"hold_seconds": 600}} {
		var hold struct {
			ID string `json:"id"`
		}
		check(second.Retry(ctx, client.Request{Method: http.MethodPost, Path: client.ShopPath("s", "orders"), Key: change, Body: object{
			"customer": "c", "payment": "external", "hold_seconds": 600, "lines": []object{{"sku": "i", "quantity": 1}},
		}}, &hold))
		post := func(action string, body object) client.Request {
			return client.Request{Method: http.MethodPost, Path: client.ShopPath("s", "orders", hold.ID, action), Body: body}
		}

		var sprung atomic.Bool
		cancelled := make(chan error, 1)
		r.setTraps(func(server int, request []byte) func() {
			if server != 0 || !bytes.Contains(request, []byte(change)) || sprung.Swap(true) {
				return nil
			}
			return func() { cancelled <- second.Retry(ctx, post("cancel", object{}), nil) }
		})
		err := first.Do(ctx, post(change, body), nil)
		if change == "extend" {
			check(err)
		} else if problem, ok := errors.AsType[*client.Problem](err); !ok || problem.Status != http.StatusServiceUnavailable {
			t.Fatalf("%s: got %v, want 503", change, err)
		}
		check(<-cancelled)
	}
}
