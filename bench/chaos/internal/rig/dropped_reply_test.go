package rig

import (
	"bytes"
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"till/client"
	"till/internal/stack"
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
	connect := func(server int) *client.Client {
		till, err := client.New(client.Config{URLs: []string{r.URLs()[server]}, Key: r.Key, RetryFor: 30 * time.Second})
		check(err)
		return till
	}
	first, second := connect(0), connect(1).Shop("s")
	_, err = first.Shop("s").Create(ctx, client.ShopSettings{Durability: client.Async})
	check(err)
	_, err = first.Shop("s").SaveItem(ctx, "i", client.ItemDefinition{Name: "i", Price: 1, Unlimited: true})
	check(err)

	for change, body := range map[string]any{"confirm": client.Confirmation{}, "extend": client.Extension{HoldSeconds: 600}} {
		hold, err := second.PlaceOrder(ctx, client.NewOrder{
			Customer: "c", Payment: client.PaymentExternal, HoldSeconds: 600, Lines: []client.Quantity{{SKU: "i", Quantity: 1}},
		})
		check(err)

		var sprung atomic.Bool
		cancelled := make(chan error, 1)
		r.setTraps(func(server int, request []byte) func() {
			if server != 0 || !bytes.Contains(request, []byte(change)) || sprung.Swap(true) {
				return nil
			}
			return func() {
				_, err := second.CancelOrder(ctx, hold.ID, client.Cancellation{IfStatus: map[string]client.OrderStatus{"confirm": client.OrderConfirmed}[change]})
				cancelled <- err
			}
		})
		err = first.WithoutRetries().Do(ctx, client.Request{Method: http.MethodPost, Path: client.ShopPath("s", "orders", hold.ID, change), Body: body}, nil)
		if change == "extend" {
			check(err)
		} else if problem, ok := errors.AsType[*client.Problem](err); !ok || problem.Status != http.StatusServiceUnavailable {
			t.Fatalf("%s: got %v, want 503", change, err)
		}
		check(<-cancelled)
	}
}
