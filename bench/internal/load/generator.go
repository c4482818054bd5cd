// Package load sends a crowd's calls to a shop through vegeta, and times the answers.
//
// vegeta paces the requests and runs the workers. Its HTTP client is replaced by one that writes
// each call straight to a socket, which costs a fraction of what net/http does.
package load

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	vegeta "github.com/tsenart/vegeta/v12/lib"

	"till/bench/internal/scenario"
)

const settleTimeout, settlePause = 2 * time.Minute, 100 * time.Millisecond

// A Generator holds open connections to a service. It runs one attack at a time, in which the
// audiences take turns.
type Generator struct {
	audiences []Audience
	idle      chan *connection
}

// Connect opens every connection, so that no run pays for that.
func Connect(ctx context.Context, target Target, audiences []Audience, connections int) (*Generator, error) {
	g := &Generator{audiences: audiences, idle: make(chan *connection, connections)}
	for i := range connections {
		c := &connection{server: target.Servers[i%len(target.Servers)], key: target.Key}
		if err := c.open(ctx); err != nil {
			g.Close()
			return nil, fmt.Errorf("open connection %d of %d: %w", i+1, connections, err)
		}
		g.idle <- c
	}
	return g, nil
}

// Close closes the connections.
func (g *Generator) Close() {
	for len(g.idle) > 0 {
		(<-g.idle).close()
	}
}

// A Hit is one request and its answer.
type Hit struct {
	// Result is timed from when the request was due, not from when it left, so that a stall is
	// charged to every request that it held up.
	*vegeta.Result
	Server   *url.URL
	ShopPath string // Empty for a public route.
	Route    scenario.Route
	Outcome  scenario.Outcome
	// Late is how long after its time the request left.
	Late time.Duration
}

// Run sends the crowd's calls on schedule, and passes each Hit to observe, one at a time.
func (g *Generator) Run(ctx context.Context, name string, schedule Schedule, observe func(Hit)) error {
	return g.attack(ctx, name, schedule, (*scenario.Crowd).Next, observe)
}

// Settle repeats each write whose outcome is unknown, under its key, until it has a definite
// answer. The crowd's count is then exact.
func Settle(ctx context.Context, target Target, audience Audience, connections int) error {
	crowd := audience.Crowd
	calls := crowd.TakeUnsettled()
	if len(calls) == 0 {
		return nil
	}
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		g, err := Connect(ctx, target, []Audience{audience}, connections)
		if err != nil {
			return struct{}{}, err
		}
		defer g.Close()
		var taken atomic.Int64
		next := func(*scenario.Crowd) scenario.Call { return calls[taken.Add(1)-1] }
		schedule := Schedule{Requests: int64(len(calls)), Duration: settleTimeout}
		if err := g.attack(ctx, "", schedule, next, func(Hit) {}); err != nil {
			return struct{}{}, backoff.Permanent(err)
		}
		left := append(crowd.TakeUnsettled(), calls[taken.Load():]...)
		if len(left) == 0 {
			return struct{}{}, nil
		}
		if len(left) < len(calls) { // The service is up, and shedding load.
			connections = max(1, connections/2)
		}
		calls = left
		return struct{}{}, fmt.Errorf("%d requests still have no definite answer", len(left))
	}, backoff.WithBackOff(backoff.NewConstantBackOff(settlePause)), backoff.WithMaxElapsedTime(settleTimeout))
	return err
}

func (g *Generator) attack(ctx context.Context, name string, schedule Schedule, next func(*scenario.Crowd) scenario.Call, observe func(Hit)) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	t := &transport{Generator: g, ctx: ctx, fail: stop, next: next, answers: map[uint64]answer{}}
	workers := uint64(cap(g.idle))
	attacker := vegeta.NewAttacker(
		vegeta.Client(&http.Client{Transport: t}), vegeta.Workers(workers), vegeta.MaxWorkers(workers))
	context.AfterFunc(ctx, func() { attacker.Stop() })

	pacer := &pacer{Schedule: schedule}
	placeholder := func(*vegeta.Target) error { return nil } // The transport asks the crowd instead.
	for result := range attacker.Attack(placeholder, pacer, schedule.Duration, "") {
		answer := t.take(result.Seq)
		hit := Hit{Result: result, Server: answer.server, Route: answer.route, Outcome: answer.outcome}
		if !hit.Route.Public() {
			hit.ShopPath = g.audienceOf(result.Seq).Path
		}
		if schedule.Paced() {
			hit.Late = max(0, result.Timestamp.Sub(pacer.began)-schedule.due(result.Seq))
			result.Timestamp, result.Latency = result.Timestamp.Add(-hit.Late), result.Latency+hit.Late
		}
		result.Attack, result.BytesOut, result.BytesIn = name, answer.bytesOut, answer.bytesIn
		if answer.failure != nil {
			result.Error = answer.failure.Error() // Without the placeholder's method and URL.
		}
		observe(hit)
	}
	return context.Cause(ctx)
}

func (g *Generator) audienceOf(seq uint64) Audience {
	return g.audiences[seq%uint64(len(g.audiences))]
}

// transport is vegeta's HTTP client for one attack.
type transport struct {
	*Generator
	ctx  context.Context
	fail context.CancelCauseFunc
	next func(*scenario.Crowd) scenario.Call

	mu      sync.Mutex
	answers map[uint64]answer // By vegeta's sequence number, until its result arrives.
}

// An answer is what a vegeta.Result has no room for.
type answer struct {
	server            *url.URL
	route             scenario.Route
	outcome           scenario.Outcome
	failure           error
	bytesOut, bytesIn uint64
}

func (t *transport) RoundTrip(placeholder *http.Request) (*http.Response, error) {
	seq, err := strconv.ParseUint(placeholder.Header.Get("X-Vegeta-Seq"), 10, 64)
	if err != nil {
		t.fail(err)
		return nil, err
	}
	c := <-t.idle // There are as many connections as workers.
	defer func() { t.idle <- c }()

	audience := t.audienceOf(seq)
	call := t.next(audience.Crowd)
	status, body, err := c.exchange(t.ctx, audience.Path, &call)
	outcome, unexpected := audience.Crowd.Record(call, status, body)
	if unexpected != nil {
		t.fail(errors.Join(unexpected, err))
	}
	t.mu.Lock()
	t.answers[seq] = answer{c.server, call.Route, outcome, err, uint64(len(c.request)), uint64(len(body))}
	t.mu.Unlock()
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: status, Status: http.StatusText(status), Body: http.NoBody}, nil
}

func (t *transport) take(seq uint64) answer {
	t.mu.Lock()
	defer t.mu.Unlock()
	taken := t.answers[seq]
	delete(t.answers, seq)
	return taken
}
