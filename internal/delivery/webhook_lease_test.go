package delivery_test

import (
	"testing"
	"time"

	"till/internal/service/tilltest"
	"till/ledger"
	"till/ledger/webhooks"
	"till/shop"
)

func TestOnlyACurrentLeaseMovesThePosition(t *testing.T) {
	t.Parallel()
	stores, server, cafe := serve(t)
	cafe.mustSell(1, 9)
	cafe.head()
	server.Stop() // The test is the only dispatcher.
	ctx := t.Context()
	l, err := ledger.Open(ctx, stores.PostgresURL)
	tilltest.Must(t, err)
	defer l.Close()
	row, err := l.Shop(ctx, shop.Ref{ID: "cafe"})
	tilltest.Must(t, err)
	hook, err := l.CreateWebhook(ctx, row.Number, webhooks.NewWebhook{URL: "unused", After: new(int64(0))})
	tilltest.Must(t, err)

	claim := func(term time.Duration, want int) []webhooks.WebhookLease {
		t.Helper()
		leases, err := l.ClaimWebhooks(ctx, 10, term)
		if err != nil || len(leases) != want {
			t.Fatalf("claimed %d webhooks, %v; want %d", len(leases), err, want)
		}
		return leases
	}
	type outcome struct {
		held, edited bool
		position     int64
		status       string
	}
	report := func(lease webhooks.WebhookLease, position int64, want outcome) {
		t.Helper()
		lease.Position = position
		leases, err := l.ReportWebhooks(ctx, []webhooks.WebhookReport{lease.WebhookReport}, time.Hour)
		tilltest.Must(t, err)
		stored, err := l.Webhook(ctx, row.Number, hook.ID)
		tilltest.Must(t, err)
		edited, held := leases[lease.Token]
		if got := (outcome{held, edited, stored.Position, stored.Status}); got != want {
			t.Fatalf("after reporting %d: got %+v, want %+v", position, got, want)
		}
	}

	expired, current := claim(0, 1)[0], claim(time.Hour, 1)[0]
	claim(time.Hour, 0)
	report(expired, 3, outcome{false, false, 0, "active"})
	report(current, 4, outcome{true, false, 4, "active"})
	report(current, 11, outcome{true, false, 4, "active"}) // Ahead of the ledger, as after a restore.

	_, err = l.PauseWebhook(ctx, webhooks.WebhookEdit{Shop: row.Number, ID: hook.ID})
	tilltest.Must(t, err)
	report(current, 5, outcome{true, true, 5, "paused"})

	_, err = l.ResumeWebhook(ctx, webhooks.WebhookEdit{Shop: row.Number, ID: hook.ID}, new(int64(1)))
	tilltest.Must(t, err)
	claim(time.Hour, 0) // The holder may still be sending.
	current.Gone, current.Finished = true, true
	report(current, 6, outcome{true, true, 1, "active"})

	next := claim(time.Hour, 1)[0]
	tilltest.Must(t, l.DeleteWebhook(ctx, webhooks.WebhookEdit{Shop: row.Number, ID: hook.ID}))
	if leases, err := l.ReportWebhooks(ctx, []webhooks.WebhookReport{next.WebhookReport}, time.Hour); err != nil || len(leases) > 0 {
		t.Errorf("a deleted webhook is still leased: %v, %v", leases, err)
	}
}
