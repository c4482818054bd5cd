package client_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"till/client"
)

var errCut = errors.New("the connection was cut")

// A wire lies between a client and real servers. It notes each request, and can meddle with it.
type wire struct {
	// meddle, if set, stands in for the nth request, from 0. It may pass that on with send.
	meddle func(n int, request *http.Request, send sender) (*http.Response, error)

	transport http.Transport
	mu        sync.Mutex
	requests  []sentRequest
}

type sender func(*http.Request) (*http.Response, error)

type sentRequest struct {
	path string
	keys []string // Of the request, or of each order in it.
}

// shop returns the same shop, reached over the wire.
func (w *wire) shop(t *testing.T, shop *client.ShopClient, config client.Config) *client.ShopClient {
	config.Transport = w
	t.Cleanup(w.transport.CloseIdleConnections)
	return connect(t, config).Shop(shop.ID())
}

func (w *wire) RoundTrip(request *http.Request) (*http.Response, error) {
	w.mu.Lock()
	n := len(w.requests)
	w.requests = append(w.requests, sentRequest{request.URL.Path, keysOf(request)})
	w.mu.Unlock()
	if w.meddle == nil {
		return w.transport.RoundTrip(request)
	}
	return w.meddle(n, request, w.transport.RoundTrip)
}

func keysOf(request *http.Request) (keys []string) {
	if key := request.Header.Get("Idempotency-Key"); key != "" {
		return []string{strings.Trim(key, `"`)}
	}
	if !isBatch(request) {
		return nil
	}
	var batch struct {
		Orders []struct {
			Key string `json:"idempotency_key"`
		} `json:"orders"`
	}
	body, _ := request.GetBody()
	_ = json.NewDecoder(body).Decode(&batch)
	for _, order := range batch.Orders {
		keys = append(keys, order.Key)
	}
	return keys
}

func isBatch(request *http.Request) bool { return strings.HasSuffix(request.URL.Path, "/orders/batch") }

func (w *wire) sent() []sentRequest {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.requests)
}

// sizes returns how many keys each request had.
func (w *wire) sizes() (sizes []int) {
	for _, request := range w.sent() {
		sizes = append(sizes, len(request.keys))
	}
	return sizes
}

// loseAnswer lets the server do all its work, and then cuts the connection.
func loseAnswer(request *http.Request, send sender) (*http.Response, error) {
	response, err := send(request)
	if err != nil {
		return nil, err
	}
	_, _ = io.Copy(io.Discard, response.Body)
	response.Body.Close()
	return nil, errCut
}

// losing returns a wire that loses the answers to its first requests.
func losing(answers int) *wire {
	return &wire{meddle: func(n int, request *http.Request, send sender) (*http.Response, error) {
		if n < answers {
			return loseAnswer(request, send)
		}
		return send(request)
	}}
}

// proxyAnswer is what a proxy in front of till might say.
func proxyAnswer(status int, body string) (*http.Response, error) {
	return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}, nil
}
