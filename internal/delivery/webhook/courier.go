package webhook

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"till/internal/engine/feed"
	"till/ledger/record"
	"till/ledger/webhooks"
	"till/shop"
)

const (
	// turnLength bounds how long a webhook keeps its courier, so that all get one in time.
	turnLength    = 30 * time.Second
	eventsPerRead = 200
	pageLife      = time.Second / 2
	firstRetry    = time.Second
	longestRetry  = 5 * time.Minute
)

// A courier delivers to one webhook, one request at a time, for one turn.
type courier struct {
	lease  webhooks.WebhookLease
	feed   Feed
	sender *sender
	log    *slog.Logger

	// The end of the turn lets an attempt finish. The end of the lease does not.
	turn, leased   context.Context
	endTurn, abort context.CancelFunc
	expiry         *time.Timer // Aborts, unless the lease is renewed.

	mu    sync.Mutex
	state webhooks.WebhookReport // Only run writes it.
}

func newCourier(lease webhooks.WebhookLease, deadline time.Time, events Feed, s *sender, log *slog.Logger) *courier {
	c := &courier{lease: lease, feed: events, sender: s, log: log.With("shop", lease.Shop, "webhook", lease.ID), state: lease.WebhookReport}
	c.leased, c.abort = context.WithCancel(context.Background())
	c.turn, c.endTurn = context.WithTimeout(c.leased, turnLength)
	c.expiry = time.AfterFunc(time.Until(deadline), c.abort)
	return c
}

func (c *courier) report() webhooks.WebhookReport {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state
}

func (c *courier) update(change func(*webhooks.WebhookReport)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.state)
}

func (c *courier) run() {
	defer c.update(func(s *webhooks.WebhookReport) { s.Finished = true })
	perRequest, most := 1, eventsPerRead
	if batch := c.lease.Batch; batch > 0 {
		perRequest, most = batch, MaxBatch/batch*batch
	}
	for limit := most; c.turn.Err() == nil; {
		before := c.state.Position
		page, err := c.feed(c.turn, c.lease.Shop, feed.Query{History: c.lease.History, After: before, Limit: limit, Wait: turnLength})
		if errors.Is(err, feed.ErrHistoryChanged) {
			return
		}
		if err != nil && c.turn.Err() == nil {
			c.log.Warn("webhook cannot read the feed", "error", err)
			c.waitUntil(time.Now().Add(firstRetry))
		}
		c.deliver(page.Events)
		if passed := int(c.state.Position - before); passed < len(page.Events) {
			limit = (passed/perRequest + 1) * perRequest // A slow endpoint would leave the rest again.
		} else {
			limit = min(2*limit, most)
		}
	}
}

// deliver works through a page until an attempt fails or the page is stale. The rest has to be
// read again, since a customer whom it names may have been erased meanwhile.
func (c *courier) deliver(page []record.FeedEvent) {
	stale := time.Now().Add(pageLife)
	for i := range page {
		done := page[i].Seq
		if done <= c.state.Position {
			continue // It went with a batch.
		}
		if wants(&c.lease, &page[i]) {
			next := pack(&c.lease, page[i:])
			if c.turn.Err() != nil || time.Now().After(stale) || !c.attempt(next) {
				return
			}
			done = next.lastSeq
		}
		c.update(func(s *webhooks.WebhookReport) { s.Position = done })
	}
}

// attempt reports whether the endpoint took the parcel. If not, it returns when a retry is due or
// the turn is over.
func (c *courier) attempt(p parcel) bool {
	answer := c.sender.send(c.leased, &c.lease, p)
	if answer.status == 0 && c.leased.Err() != nil {
		return false // Cut off by this server, which says nothing about the endpoint.
	}
	c.update(func(s *webhooks.WebhookReport) { noteAnswer(s, p.lastSeq, answer) })
	if answer.failure == "" {
		return true
	}
	c.log.Warn("webhook attempt failed", "seq", p.lastSeq, "error", answer.failure, "failures", c.state.Failures, "disabled", c.state.Gone)
	if c.state.Gone {
		c.endTurn()
	} else {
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

func noteAnswer(s *webhooks.WebhookReport, seq int64, a answer) {
	now := time.Now()
	s.LastResponse = &webhooks.WebhookResponse{At: shop.InstantOf(now), Seq: seq}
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
