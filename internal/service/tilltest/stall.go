package tilltest

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"
)

// StallStock is how many shoes a Stall opens with.
const StallStock = 1_000_000

// A Stall is a shop with one item, a shoe at 10, for tests that are about something else.
type Stall struct {
	ID     string
	t      testing.TB
	server *Server
}

// OpenStall creates a stall, with the given settings as JSON.
func (s *Server) OpenStall(t testing.TB, settings string) Stall {
	t.Helper()
	stall := Stall{newName("stall"), t, s}
	stall.Call("PUT", "", "", settings).Want(http.StatusCreated)
	stall.Call("PUT", "/items/shoe", "", fmt.Sprintf(`{"name": "Shoe", "price": 10, "initial_stock": %d}`, StallStock)).Want(http.StatusCreated)
	return stall
}

// Stall returns the shop with an id.
func (s *Server) Stall(t testing.TB, id string) Stall { return Stall{id, t, s} }

// On returns the same stall, reached through another server.
func (s Stall) On(server *Server) Stall { return Stall{s.ID, s.t, server} }

// Call sends a request to a path inside the shop.
func (s Stall) Call(method, path, key, body string) *Response {
	s.t.Helper()
	return s.server.Call(s.t, Request{Method: method, Path: "/v1/shops/" + s.ID + path, Key: key, Body: body})
}

// Get reads a path inside the shop.
func (s Stall) Get(path string) *Response { s.t.Helper(); return s.Call("GET", path, "", "") }

// Buy orders one shoe for ana, paid externally.
func (s Stall) Buy(key string) *Response {
	s.t.Helper()
	return s.Call("POST", "/orders", key, `{"customer": "ana", "payment": "external", "lines": [{"sku": "shoe", "quantity": 1}]}`)
}

// Hold holds one shoe for ana, for a minute.
func (s Stall) Hold(key string) *Response {
	s.t.Helper()
	return s.Call("POST", "/orders", key, `{"customer": "ana", "payment": "external", "hold_seconds": 60, "lines": [{"sku": "shoe", "quantity": 1}]}`)
}

// Await waits until a read of the path succeeds and matches the pattern.
func (s Stall) Await(path, pattern string) *Response {
	s.t.Helper()
	var last *Response
	Eventually(s.t, fmt.Sprintf("%s%s is like %s", s.ID, path, pattern), func() bool {
		last = s.Get(path)
		return last.Status == http.StatusOK && last.Matches(pattern)
	})
	return last
}

// AwaitRedis waits until Redis decides and the ledger has caught up.
func (s Stall) AwaitRedis() *Response {
	s.t.Helper()
	return s.Await("", `{"status": {"decided_by": "redis", "outbox_lag": 0}}`)
}

// WantSold waits for Redis, then requires the given sales and a clean audit.
func (s Stall) WantSold(shoes int) {
	s.t.Helper()
	s.AwaitRedis()
	s.Await("/items/shoe", `{}`).Want(http.StatusOK, fmt.Sprintf(`{"sold": %d}`, shoes))
	s.Call("POST", "/audit", "", "").Want(http.StatusOK, `{"differences": []}`)
}

// Crowd keeps buying from several goroutines, repeating each request until it has an answer.
// The function that it returns stops them, and says how many shoes they bought.
func (s Stall) Crowd(buyers int) (stop func() int) {
	var (
		running sync.WaitGroup
		done    = make(chan struct{})
		bought  = make([]int, buyers)
	)
	for buyer := range buyers {
		running.Go(func() {
			for prefix := newName("crowd"); !s.t.Failed(); {
				switch answer := s.Buy(fmt.Sprint(prefix, "-", bought[buyer])); answer.Status {
				case http.StatusCreated:
					bought[buyer]++
					select {
					case <-done:
						return
					default:
					}
				case http.StatusServiceUnavailable:
					time.Sleep(10 * time.Millisecond)
				default:
					s.t.Error(answer)
				}
			}
		})
	}
	stop = sync.OnceValue(func() (total int) {
		close(done)
		running.Wait()
		for _, each := range bought {
			total += each
		}
		return total
	})
	s.t.Cleanup(func() { stop() })
	return stop
}
