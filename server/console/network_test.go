package console_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"till/internal/service/tilltest"
)

// A network stands between a tab and the server. It notes each request, and can spoil some.
type network struct {
	url    string
	server http.Handler

	mu     sync.Mutex
	seen   []string
	faults map[string]http.HandlerFunc
}

func newNetwork(t *testing.T, server string) *network {
	target, err := url.Parse(server)
	tilltest.Must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	n := &network{server: proxy, faults: map[string]http.HandlerFunc{}}
	front := httptest.NewServer(n)
	t.Cleanup(front.Close)
	n.url = front.URL
	return n
}

func (n *network) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request, handler := r.Method+" "+r.URL.RequestURI(), n.server
	n.mu.Lock()
	n.seen = append(n.seen, request)
	for start, fault := range n.faults {
		if strings.HasPrefix(request, start) {
			handler = fault
			delete(n.faults, start)
		}
	}
	n.mu.Unlock()
	handler.ServeHTTP(w, r)
}

// count returns how many requests have begun so, as in "GET /v1/status".
func (n *network) count(start string) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(n.seen), func(request string) bool { return !strings.HasPrefix(request, start) }))
}

func (n *network) spoilNext(start string, fault http.HandlerFunc) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.faults[start] = fault
}

// dropNext keeps a request from the server.
func (n *network) dropNext(start string) {
	n.spoilNext(start, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
}

// loseNextAnswer lets a request take effect, and tells the tab nothing.
func (n *network) loseNextAnswer(start string) {
	n.spoilNext(start, func(w http.ResponseWriter, r *http.Request) {
		n.server.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusBadGateway)
	})
}

// raceNext lets something else happen just before a request arrives, which is after any check by the page.
func (n *network) raceNext(t *testing.T, start string, send, meanwhile func()) {
	t.Helper()
	before, release := n.count(start), n.delayNext(t, start)
	send()
	tilltest.Eventually(t, start+" to be on its way", func() bool { return n.count(start) > before })
	meanwhile()
	release()
}

// delayNext holds a request back until it is released.
func (n *network) delayNext(t *testing.T, start string) (release func()) {
	released := make(chan struct{})
	n.spoilNext(start, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
			n.server.ServeHTTP(w, r)
		case <-t.Context().Done():
		}
	})
	return func() { close(released) }
}
