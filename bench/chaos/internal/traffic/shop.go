// Package traffic sets up a shop, sends it mixed requests through vegeta, and records its history.
package traffic

import (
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
	"till/internal/client"
)

const (
	callTimeout = 10 * time.Second
	maxInFlight = 1000
	retryRate   = 1000
)

// The crowd's items: one sells out and is restocked, one sells out for good, one has a limit.
const scarce, rare, limited, plenty = "scarce", "rare", "limited", "plenty 한정/판"

var (
	crowdSKUs = []string{scarce, scarce, rare, limited, plenty, plenty, plenty, plenty}
	customers = []string{"ana", "ben", "chloé", "dae-won", "ezra", "fatima", "gus", "하나"}
)

// A Service is some servers on the same stores.
type Service struct {
	URLs []string
	Key  string
}

// A Shop is a shop under test, and its clients.
type Shop struct {
	service Service
	clients []*client.Client // One to each server.
	skus    []string

	mu       sync.Mutex
	mix      *mix
	sent     int
	inFlight map[string]history.Call
	record   history.History
	watched  []view // One for each server.
}

// Open creates a shop with its items and customers, and returns once those are in the ledger.
func Open(ctx context.Context, service Service, name, durability string, rand *rand.Rand) (*Shop, error) {
	s := &Shop{
		service:  service,
		mix:      newMix(rand),
		inFlight: map[string]history.Call{},
		record:   history.History{Shop: name},
		watched:  make([]view, len(service.URLs)),
	}
	for _, url := range service.URLs {
		c, err := client.New(url, service.Key)
		if err != nil {
			return nil, err
		}
		s.clients = append(s.clients, c)
	}
	for _, request := range s.setUp(durability) {
		if err := s.clients[0].Retry(ctx, request, nil); err != nil {
			return nil, fmt.Errorf("%s %s: %w", request.Method, request.Path, err)
		}
	}
	_, err := s.awaitRelayed(ctx)
	return s, err
}

func (s *Shop) setUp(durability string) []client.Request {
	requests := []client.Request{{Method: http.MethodPut, Path: s.path(), Body: object{"durability": durability}}}
	item := func(sku string, fields object) {
		fields["name"] = sku
		s.skus = append(s.skus, sku)
		requests = append(requests, client.Request{Method: http.MethodPut, Path: s.path("items", sku), Body: fields})
	}
	item(scarce, object{"price": 30, "initial_stock": 10})
	item(rare, object{"price": 50, "initial_stock": 20})
	item(limited, object{"price": 20, "initial_stock": 1000, "limit_per_customer": 3})
	item(plenty, object{"price": 7, "initial_stock": 1_000_000_000})
	for i := range probeCount {
		item(probeName(i), object{"price": history.ProbePrice, "initial_stock": history.ProbeStock})
	}
	for _, customer := range customers {
		requests = append(requests, client.Request{
			Method: http.MethodPost, Path: s.path("customers", customer, "points"),
			Key: history.Opening + customer, Body: object{"amount": 100, "reason": history.Opening},
		})
	}
	return requests
}

func (s *Shop) path(parts ...string) string { return client.ShopPath(s.record.Shop, parts...) }

// Drive sends requests at a steady rate until ctx ends, and returns when all are answered.
func (s *Shop) Drive(ctx context.Context, perSecond int) {
	s.attack(ctx, perSecond, func() (history.Request, bool) { return s.mix.next(), true })
}

// Retry sends once more each request whose outcome is still unknown, as a good client would.
func (s *Shop) Retry(ctx context.Context) {
	requests := s.mix.unsettled()
	s.attack(ctx, retryRate, func() (history.Request, bool) {
		if len(requests) == 0 {
			return history.Request{}, false
		}
		return take(s.mix.rand, &requests), true
	})
}

// attack sends each request to a random server. A vegeta result names only its URL, so the
// call's number rides in the fragment, which is never sent.
func (s *Shop) attack(ctx context.Context, perSecond int, next func() (history.Request, bool)) {
	transport := &http.Transport{MaxIdleConnsPerHost: maxInFlight}
	defer transport.CloseIdleConnections()
	attacker := vegeta.NewAttacker(
		vegeta.Client(&http.Client{Transport: transport, Timeout: callTimeout}),
		vegeta.MaxWorkers(maxInFlight),
	)
	defer context.AfterFunc(ctx, func() { attacker.Stop() })()

	targeter := func(target *vegeta.Target) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		request, ok := next()
		if !ok {
			return vegeta.ErrNoTargets
		}
		call := history.Call{Request: request, Server: s.mix.rand.IntN(len(s.clients))}
		s.sent++
		number := strconv.Itoa(s.sent)
		s.inFlight[number] = call
		err := s.aim(target, &call)
		target.URL += "#" + number
		return err
	}
	for result := range attacker.Attack(targeter, vegeta.Rate{Freq: perSecond, Per: time.Second}, 0, "") {
		if _, number, ok := strings.Cut(result.URL, "#"); ok {
			s.answered(number, result)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	slices.SortStableFunc(s.record.Calls, func(a, b history.Call) int { return a.Answered.Compare(b.Answered) })
}

func (s *Shop) answered(number string, result *vegeta.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	call := s.inFlight[number]
	delete(s.inFlight, number)
	readAnswer(&call, result)
	s.mix.learn(&call)
	s.record.Calls = append(s.record.Calls, call)
}

// History returns what has been recorded. Nothing else of the shop may be running.
func (s *Shop) History() *history.History { return &s.record }
