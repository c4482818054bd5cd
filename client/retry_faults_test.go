package client_test

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"till/internal/service"
	"till/internal/service/tilltest"
)

// A fleet is two servers that work, and one that has lost Redis.
type fleet struct {
	healthy [2]*tilltest.Server
	cutOff  *tilltest.Server
}

func startFleet(t *testing.T) fleet {
	stores := tilltest.NewStores(t)
	f, link := fleet{healthy: [2]*tilltest.Server{stores.Serve(t), stores.Serve(t)}}, tilltest.Forward(t, stores.Redis.Addr())
	f.cutOff = stores.Serve(t, func(c *service.Config) { c.RedisURL = strings.Replace(c.RedisURL, stores.Redis.Addr(), link.Addr(), 1) })
	link.Cut()
	return f
}

// A road is an address in front of each healthy server, where requests meet their faults.
type road struct {
	urls []string

	mu   sync.Mutex
	seen []*arrival
}

// An arrival is a request on a road.
type arrival struct {
	server     *tilltest.Server
	keys       []string
	at         time.Time
	retryAfter time.Duration // That its answer asked for.
}

// An exchange is what a fault has to work with.
type exchange struct {
	*arrival
	t            *testing.T
	fleet        fleet
	shop, ownKey string
	request      *http.Request
	out          http.ResponseWriter
}

func (f fleet) behindFaults(t *testing.T, shop, ownKey string, faults []fault) *road {
	r := &road{}
	for _, server := range f.healthy {
		front := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
			body, _ := io.ReadAll(request.Body)
			request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
			came := &arrival{server: server, keys: keysOf(request), at: time.Now()}
			r.mu.Lock()
			defer r.mu.Unlock()
			meets := fault(passed)
			if len(r.seen) < len(faults) {
				meets = faults[len(r.seen)]
			}
			r.seen = append(r.seen, came)
			meets(exchange{came, t, f, shop, ownKey, request, out})
		}))
		t.Cleanup(front.Close)
		r.urls = append(r.urls, front.URL)
	}
	return r
}

func (r *road) requests() []*arrival {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.seen)
}

func (e exchange) askOf(server *tilltest.Server) *tilltest.Response {
	body, _ := e.request.GetBody()
	text, _ := io.ReadAll(body)
	return server.Call(e.t, tilltest.Request{Method: e.request.Method, Path: e.request.URL.RequestURI(), Body: string(text), Header: e.request.Header})
}

// answer passes on so many bytes of a body.
func (e exchange) answer(response *tilltest.Response, size int) {
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	e.retryAfter = time.Duration(seconds) * time.Second
	maps.Copy(e.out.Header(), response.Header)
	e.out.WriteHeader(response.Status)
	_, _ = e.out.Write(response.Body[:size])
	e.out.(http.Flusher).Flush()
}

type fault func(exchange)

func passed(e exchange) {
	response := e.askOf(e.server)
	e.answer(response, len(response.Body))
}

func requestLost(exchange) { panic(http.ErrAbortHandler) }

func answerLost(e exchange) {
	e.askOf(e.server)
	panic(http.ErrAbortHandler)
}

func answerCut(e exchange) {
	response := e.askOf(e.server)
	e.answer(response, len(response.Body)/2)
	panic(http.ErrAbortHandler)
}

// hangs does the work, and then says nothing.
func hangs(e exchange) {
	e.askOf(e.server)
	<-e.request.Context().Done()
}

func unavailable(e exchange) {
	response := e.askOf(e.fleet.cutOff)
	want(e.t, "status of the server without Redis", response.Status, http.StatusServiceUnavailable)
	e.answer(response, len(response.Body))
}

func keyRevoked(e exchange) {
	want(e.t, "error of the revocation", e.server.Client.Shop(e.shop).DeleteKey(e.t.Context(), e.ownKey), nil)
	passed(e)
}

func proxySays(status int) fault {
	return func(e exchange) {
		e.out.Header().Set("Location", "/healthz")
		e.out.WriteHeader(status)
		_, _ = io.WriteString(e.out, "<html>")
	}
}
