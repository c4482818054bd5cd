// Package traffic sets up a shop, sends it mixed requests through vegeta, and records its history.
package traffic

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	vegeta "github.com/tsenart/vegeta/v12/lib"

	"till/bench/chaos/internal/history"
	"till/client"
)

const (
	callTimeout = 10 * time.Second
	maxInFlight = 1000
	retryRate   = 1000
)

// A Service is some servers on the same stores.
type Service struct {
	URLs []string
	Key  string
	// Simulated carries the requests, unless it is nil. Such servers have no reports, and are watched less often.
	Simulated Simulation
}

// A Simulation stands in for the network, and for the one report that the checks cannot do without.
type Simulation interface {
	http.RoundTripper
	// Draws returns the seeds of a shop's, by their commitments.
	Draws(ctx context.Context, shop string) (map[string]history.Draw, error)
}

// connect returns a client for each server.
func (s Service) connect(key string) (clients []*client.Client, err error) {
	for _, url := range s.URLs {
		c, err := client.New(client.Config{URLs: []string{url}, Key: key, RetryFor: settleTimeout, Transport: s.Simulated})
		if err != nil {
			return nil, err
		}
		clients = append(clients, c)
	}
	return clients, nil
}

// A Driver sends one shop its traffic, and keeps the history.
type Driver struct {
	service Service
	clients []*client.Client // One to each server.

	mu       sync.Mutex
	mix      *mix
	sent     int
	batches  int
	inFlight map[string][]history.Call // By the number of their HTTP request.
	record   history.History
	watched  []view // One for each server.
	waiting  []int  // HTTP requests in flight to each server.
}

// Open creates a shop with its items and customers, and returns once those are in the ledger.
func Open(ctx context.Context, service Service, name, durability string, rand *rand.Rand) (*Driver, error) {
	d := &Driver{
		service:  service,
		mix:      newMix(rand),
		inFlight: map[string][]history.Call{},
		record:   history.History{Shop: name, Simulated: service.Simulated != nil, Books: history.Books{NoReports: service.Simulated != nil}},
		waiting:  make([]int, len(service.URLs)),
		watched:  make([]view, len(service.URLs)),
	}
	var err error
	if d.clients, err = service.connect(service.Key); err != nil {
		return nil, err
	}
	if err := d.setUp(ctx, client.Durability(durability)); err != nil {
		return nil, fmt.Errorf("set up shop %s: %w", name, err)
	}
	_, err = d.awaitRelayed(ctx)
	return d, err
}

// askOnce returns the shop as one server has it, without retries.
func (d *Driver) askOnce(server int) *client.ShopClient {
	return d.clients[server].WithoutRetries().Shop(d.record.Shop)
}

func (d *Driver) path(parts ...string) string { return client.ShopPath(d.record.Shop, parts...) }

// Drive sends requests at a steady rate until ctx ends, and returns when all are answered.
func (d *Driver) Drive(ctx context.Context, perSecond int) {
	d.attack(ctx, perSecond, func() []history.Call {
		request := d.mix.next()
		batch := d.mix.batchAround(request)
		if batch == nil {
			return []history.Call{{Request: request}}
		}
		d.batches++
		calls := make([]history.Call, len(batch))
		for i, order := range batch {
			calls[i] = history.Call{Request: order, Batch: d.batches}
		}
		return calls
	})
}

// WindDown stops the erasures. Each takes a second, which the end of the run would have to wait for.
func (d *Driver) WindDown() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.mix.windingDown = true
}

// Retry sends once more each request whose outcome is still unknown, as a good client would.
func (d *Driver) Retry(ctx context.Context) {
	requests := d.mix.unsettled()
	d.attack(ctx, retryRate, func() []history.Call {
		if len(requests) == 0 {
			return nil
		}
		return []history.Call{{Request: take(d.mix.rand, &requests)}}
	})
}

// attack sends each lone call or batch to a random server, until there is none. A vegeta result
// names only its URL, so the HTTP request's number rides in the fragment, which is never sent.
func (d *Driver) attack(ctx context.Context, perSecond int, next func() []history.Call) {
	transport := &http.Transport{MaxIdleConnsPerHost: maxInFlight}
	defer transport.CloseIdleConnections()
	attacker := vegeta.NewAttacker(
		vegeta.Client(&http.Client{Transport: cmp.Or[http.RoundTripper](d.service.Simulated, transport), Timeout: callTimeout}),
		vegeta.MaxWorkers(maxInFlight),
	)
	defer context.AfterFunc(ctx, func() { attacker.Stop() })()

	targeter := func(target *vegeta.Target) error {
		d.mu.Lock()
		defer d.mu.Unlock()
		calls := next()
		if calls == nil {
			return vegeta.ErrNoTargets
		}
		server := d.chooseServer()
		d.waiting[server]++
		for i := range calls {
			calls[i].Server = server
		}
		d.sent++
		number := strconv.Itoa(d.sent)
		d.inFlight[number] = calls
		err := d.aim(target, calls)
		target.URL += "#" + number
		return err
	}
	for result := range attacker.Attack(targeter, vegeta.Rate{Freq: perSecond, Per: time.Second}, 0, "") {
		if _, number, ok := strings.Cut(result.URL, "#"); ok {
			d.answered(number, result)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	slices.SortStableFunc(d.record.Calls, func(a, b history.Call) int { return a.Answered.Compare(b.Answered) })
}

// chooseServer passes over a server that is swamped, as a load balancer would. A frozen one would
// otherwise soon hold every worker, and the others would get no traffic.
func (d *Driver) chooseServer() int {
	if server := d.mix.rand.IntN(len(d.waiting)); d.waiting[server] < maxInFlight/4 {
		return server
	}
	return slices.Index(d.waiting, slices.Min(d.waiting))
}

func (d *Driver) answered(number string, result *vegeta.Result) {
	d.mu.Lock()
	defer d.mu.Unlock()
	calls := d.inFlight[number]
	delete(d.inFlight, number)
	d.waiting[calls[0].Server]--
	readAnswers(calls, result)
	for i := range calls {
		d.mix.learn(&calls[i])
	}
	d.record.Calls = append(d.record.Calls, calls...)
}

// History returns what has been recorded. Nothing else of the shop may be running.
func (d *Driver) History() *history.History { return &d.record }
