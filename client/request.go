package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"
)

// A Request is a call of any route, for [Client.Do].
type Request struct {
	Method string
	// Path is escaped, and starts with a slash. [ShopPath] makes one.
	Path  string
	Query url.Values
	// IdempotencyKey is the key itself, without quotes. Do makes none.
	IdempotencyKey string
	// Body is sent as JSON, unless it is nil. A [encoding/json.RawMessage] is sent as it is.
	Body any
}

// ShopPath returns the path of a shop, or of something in it, with each part escaped.
func ShopPath(shop string, parts ...string) string {
	path := []string{"/v1/shops", url.PathEscape(shop)}
	for _, part := range parts {
		path = append(path, url.PathEscape(part))
	}
	return strings.Join(path, "/")
}

// Do sends any request, for a program that passes JSON through or needs a route that is newer than
// this package. It decodes a success into out, unless that is nil; a *[encoding/json.RawMessage]
// gets the body as it is. It retries like other calls, but sends a POST that has no key only once.
func (c *Client) Do(ctx context.Context, request Request, out any) error {
	plan := call{Request: request, effect: repeatable}
	switch {
	case request.Method == http.MethodGet:
		plan.effect = harmless
	case request.Method == http.MethodPost && request.IdempotencyKey == "":
		plan.effect = unrepeatable
	case request.Method == http.MethodDelete && request.IdempotencyKey == "":
		plan.gone = ErrNotFound
	}
	return c.run(ctx, plan, out)
}

// An effect is what a call does to the shop, which settles whether it may be sent again.
type effect int

const (
	harmless effect = iota
	repeatable
	unrepeatable
)

// A call is a request and how to treat it.
type call struct {
	Request
	effect effect
	slow   bool   // The server may rightly take any time.
	gone   Code   // What a DELETE with no key gets once it has worked.
	accept string // The media type to ask for, where the route has two.

	createOnly bool
}

func get(path string, query url.Values) call {
	return call{Request: Request{Method: http.MethodGet, Path: path, Query: query}, effect: harmless}
}

// write is a call that has the same effect however often it is sent.
func write(method, path string, body any) call {
	return call{Request: Request{Method: method, Path: path, Body: body}, effect: repeatable}
}

// remove is a deletion that takes no key.
func remove(path string, gone Code) call {
	plan := write(http.MethodDelete, path, nil)
	plan.gone = gone
	return plan
}

// keyed is a write whose repeats get its first answer, and so cannot undo what others did since.
func keyed(method, path, key string, body any) call {
	plan := write(method, path, body)
	plan.IdempotencyKey = keyOrNew(key)
	return plan
}

func postKeyed(path, key string, body any) call { return keyed(http.MethodPost, path, key, body) }

func putNew(path, key string, body any) call {
	plan := keyed(http.MethodPut, path, key, body)
	plan.createOnly = true
	return plan
}

func postOnce(path string, body any) call {
	return call{Request: Request{Method: http.MethodPost, Path: path, Body: body}, effect: unrepeatable}
}

func keyOrNew(key string) string {
	if key == "" {
		return rand.Text()
	}
	return key
}

// fetch runs a call that is answered with a T.
func fetch[T any](ctx context.Context, c *Client, plan call) (*T, error) {
	value := new(T)
	if err := c.run(ctx, plan, value); err != nil {
		return nil, err
	}
	return value, nil
}

func (c *Client) run(ctx context.Context, plan call, out any) error {
	body, err := encode(plan.Body)
	if err := cmp.Or(err, checkKey(plan.IdempotencyKey)); err != nil {
		return err
	}
	return c.retry(ctx, plan, func() error { return c.attempt(ctx, plan, body, out) })
}
