package webhook

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"till/ledger"
	"till/shop"
)

const (
	// turnLength bounds how long a webhook keeps its courier, so that all get one in time.
	turnLength    = 30 * time.Second
	eventsPerRead = 200
	firstRetry    = time.Second
	longestRetry  = 5 * time.Minute
)

// A courier delivers to one webhook, one event at a time, for one turn.
type courier struct {
	lease  ledger.WebhookLease
	feed   Feed
	sender *sender
	log    *slog.Logger

	// The end of the turn lets an attempt finish. The end of the lease does not.
	turn, leased   context.Context
	endTurn, abort context.CancelFunc
	expiry         *time.Timer // Aborts, unless the lease is renewed.

	mu    sync.Mutex
	state ledger.WebhookReport // Only run writes it.
}

func newCourier(lease ledger.WebhookLease, deadline time.Time, feed Feed, s *sender, log *slog.Logger) *courier {
	c := &courier{lease: lease, feed: feed, sender: s, log: log.With("shop", lease.Shop, "webhook", lease.ID), state: lease.WebhookReport}
	c.leased, c.abort = context.WithCancel(context.Background())
	c.turn, c.endTurn = context.WithTimeout(c.leased, turnLength)
	c.expiry = time.AfterFunc(time.Until(deadline), c.abort)
	return c
}

func (c *courier) report() ledger.WebhookReport {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state
}

func (c *courier) update(change func(*ledger.WebhookReport)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.state)
}

func (c *courier) run() {
	defer c.update(func(s *ledger.WebhookReport) { s.Finished = true })
	for c.turn.Err() == nil {
		events, err := c.feed(c.turn, c.lease.Shop, c.state.Position, eventsPerRead, turnLength)
		if err != nil && c.turn.Err() == nil {
			c.log.Warn("webhook cannot read the feed", "error", err)
			c.waitUntil(time.Now().Add(firstRetry))
		}
		for _, event := range events {
			wanted := c.lease.Types == nil || slices.Contains(c.lease.Types, event.Type)
			if wanted && !c.deliver(event) {
				return
			}
			c.update(func(s *ledger.WebhookReport) { s.Position = event.Seq })
		}
	}
}

// deliver reports whether the endpoint took the event in this turn.
func (c *courier) deliver(event ledger.Event) bool {
	for c.turn.Err() == nil {
		answer := c.sender.send(c.leased, &c.lease, event)
		if answer.status == 0 && c.leased.Err() != nil {
			return false // Cut off by this server, which says nothing about the endpoint.
		}
		c.update(func(s *ledger.WebhookReport) { record(s, event.Seq, answer) })
		if answer.failure == "" {
			return true
		}
		c.log.Warn("webhook attempt failed", "seq", event.Seq, "error", answer.failure, "failures", c.state.Failures, "disabled", c.state.Gone)
		if c.state.Gone {
			return false
		}
		c.waitUntil(c.state.NextAttemptAt.Time())
	}
	return false
}

// waitUntil ends the turn at once if the wait would outlast it.
func (c *courier) waitUntil(t time.Time) {
	if end, _ := c.turn.Deadline(); t.After(end) {
		c.endTurn()
	}
	select {
	case <-time.After(time.Until(t)):
	case <-c.turn.Done():
	}
}

func record(s *ledger.WebhookReport, seq int64, a answer) {
	now := time.Now()
	s.LastResponse = &ledger.WebhookResponse{At: shop.InstantOf(now), Seq: seq}
	s.NextAttemptAt = nil
	if a.status != 0 {
		s.LastResponse.Status = &a.status
	}
	if a.failure == "" {
		s.Failures = 0
		return
	}
	s.LastResponse.Error = &a.failure
	s.Failures++
	if s.Gone = a.status == http.StatusGone; !s.Gone {
		s.NextAttemptAt = new(shop.InstantOf(now.Add(max(retryDelay(s.Failures), a.retryAfter))) + 1) // Rounded up.
	}
}

// retryDelay goes by the stored count of failures, so it keeps growing from server to server.
func retryDelay(failures int) time.Duration {
	delay := min(firstRetry<<min(failures-1, 16), longestRetry)
	return delay*3/4 + rand.N(delay/2)
}
