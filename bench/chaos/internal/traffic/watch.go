package traffic

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"till/bench/chaos/internal/history"
	"till/internal/client"
)

const (
	watchEvery = 50 * time.Millisecond
	auditEvery = 500 * time.Millisecond
)

// status is the part of a shop's description that a run follows.
type status struct {
	DecidedBy string `json:"decided_by"`
	Epoch     int64  `json:"epoch"`
	Seq       int64  `json:"seq"`
	OutboxLag int64  `json:"outbox_lag"`
	Orphans   int    `json:"orphans"`
}

// view is what one server last said of the shop.
type view struct {
	status
	asked   time.Time
	inRedis time.Time // Since when it has named Redis and one epoch. Zero if it does not.
}

func (s *Shop) status(ctx context.Context, server int) (status, error) {
	var shop struct {
		Status status `json:"status"`
	}
	err := s.clients[server].Do(ctx, client.Request{Method: http.MethodGet, Path: s.path()}, &shop)
	return shop.Status, err
}

// Watch follows which store decides, as each server sees it, until ctx ends.
func (s *Shop) Watch(ctx context.Context) {
	var watchers sync.WaitGroup
	for server := range s.clients {
		watchers.Go(func() { every(ctx, watchEvery, func() { s.look(ctx, server) }) })
	}
	watchers.Wait()
}

func (s *Shop) look(ctx context.Context, server int) {
	asked := time.Now()
	now, err := s.status(ctx, server)
	if err != nil {
		return // The next answer is compared with the last, so no changeover is missed.
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	was := s.watched[server]
	changed := now.Epoch != was.Epoch || now.DecidedBy != was.DecidedBy
	if changed && !was.asked.IsZero() {
		s.record.Changeovers = append(s.record.Changeovers, history.Span{From: was.asked, To: time.Now()})
	}
	if changed {
		if was.inRedis = (time.Time{}); now.DecidedBy == "redis" {
			was.inRedis = time.Now()
		}
	}
	s.watched[server] = view{status: now, asked: asked, inRedis: was.inRedis}
}

// BackInRedis returns the moment, not before healed, from which every server has sold from
// Redis. It reports false if there is none yet. A server may name Redis only because it has not
// noticed a fault, so it must also confirm a new write, and name Redis again after that.
func (s *Shop) BackInRedis(healed time.Time) (time.Time, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	back := healed
	for server, view := range s.watched {
		i := slices.IndexFunc(s.record.Calls, func(c history.Call) bool {
			return c.Server == server && c.Sent.After(healed) && c.Request.Kind.Keyed() && c.Succeeded() && !c.Replayed
		})
		if i < 0 || view.inRedis.IsZero() || view.asked.Before(s.record.Calls[i].Answered) {
			return time.Time{}, false
		}
		back = slices.MaxFunc([]time.Time{back, view.inRedis, s.record.Calls[i].Answered}, time.Time.Compare)
	}
	return back, true
}

// AuditLive runs till's audit again and again until ctx ends. An audit may fail while a store is
// down, but one that finishes must find nothing.
func (s *Shop) AuditLive(ctx context.Context) {
	server := 0
	every(ctx, auditEvery, func() {
		server = (server + 1) % len(s.clients)
		var found audit
		if s.clients[server].Do(ctx, s.auditRequest(), &found) == nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			for _, difference := range found.Differences {
				s.record.Books.Differences = append(s.record.Books.Differences, "under traffic: "+difference)
			}
		}
	})
}

func every(ctx context.Context, pause time.Duration, do func()) {
	for ctx.Err() == nil {
		do()
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}
