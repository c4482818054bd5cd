// Package client calls a running till over HTTP, for the subcommands and tests that act on one.
package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/go-json-experiment/json"
)

const (
	callTimeout  = 90 * time.Second // Longer than the longest poll of the feed.
	retryTimeout = 30 * time.Second
	maxProblem   = 64 << 10
)

// A Client is safe for concurrent use.
type Client struct {
	base string
	key  string
	http *http.Client
}

// New returns a client of the till at baseURL.
func New(baseURL, key string) (*Client, error) {
	if u, err := url.Parse(baseURL); err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, errors.New("the address of till must look like http://127.0.0.1:8080")
	}
	transport := &http.Transport{MaxIdleConnsPerHost: 256, IdleConnTimeout: 30 * time.Second}
	return &Client{base: strings.TrimRight(baseURL, "/"), key: key, http: &http.Client{Transport: transport}}, nil
}

// A Request is one call. Body is sent as JSON, and Key as the Idempotency-Key.
type Request struct {
	Method string
	Path   string
	Query  url.Values
	Key    string
	Body   any
}

// A Problem is an answer that is not a success.
type Problem struct { //nolint:errname // RFC 9457 names it.
	Status int    `json:"status"`
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

func (p *Problem) Error() string { return fmt.Sprintf("%s (%d %s)", p.Detail, p.Status, p.Code) }

// ShopPath returns the path of a shop, or of something in it, with each part escaped.
func ShopPath(shop string, parts ...string) string {
	path := []string{"/v1/shops", url.PathEscape(shop)}
	for _, part := range parts {
		path = append(path, url.PathEscape(part))
	}
	return strings.Join(path, "/")
}

// Open sends the request and returns the body of a success, which the caller closes.
func (c *Client) Open(ctx context.Context, r Request) (io.ReadCloser, error) {
	var body bytes.Buffer
	if r.Body != nil {
		if err := json.MarshalWrite(&body, r.Body); err != nil {
			return nil, err
		}
	}
	target := c.base + r.Path
	if len(r.Query) > 0 {
		target += "?" + r.Query.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, target, &body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.key)
	if r.Key != "" {
		request.Header.Set("Idempotency-Key", r.Key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 == 2 {
		return response.Body, nil
	}
	defer response.Body.Close()
	problem := &Problem{}
	if json.UnmarshalRead(io.LimitReader(response.Body, maxProblem), problem) != nil || problem.Code == "" {
		problem = &Problem{Detail: "the answer did not come from till"}
	}
	problem.Status = response.StatusCode
	return nil, problem
}

// Do sends the request once and decodes a success into out, unless out is nil.
func (c *Client) Do(ctx context.Context, r Request, out any) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	body, err := c.Open(ctx, r)
	if err != nil {
		return err
	}
	defer body.Close()
	if out == nil {
		_, err = io.Copy(io.Discard, body)
		return err
	}
	return json.UnmarshalRead(body, out)
}

// Retry is Do, repeated for a while as long as the outcome is unknown.
// The request must be a read, idempotent, or keyed.
func (c *Client) Retry(ctx context.Context, r Request, out any) error {
	pace := backoff.NewExponentialBackOff()
	pace.InitialInterval, pace.MaxInterval = 20*time.Millisecond, time.Second
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := c.Do(ctx, r, out)
		if problem, ok := errors.AsType[*Problem](err); ok && problem.Status < http.StatusInternalServerError &&
			problem.Status != http.StatusRequestTimeout {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pace), backoff.WithMaxElapsedTime(retryTimeout))
	return err
}

// List yields every element of a paged list, and ends after the first error.
func List[T any](ctx context.Context, c *Client, path string, filters url.Values) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		query := url.Values{"limit": {"1000"}}
		maps.Copy(query, filters)
		for {
			var page struct {
				Data []T    `json:"data"`
				Next string `json:"next"`
			}
			if err := c.Retry(ctx, Request{Method: http.MethodGet, Path: path, Query: query}, &page); err != nil {
				yield(*new(T), err)
				return
			}
			for _, element := range page.Data {
				if !yield(element, nil) {
					return
				}
			}
			if page.Next == "" {
				return
			}
			query.Set("cursor", page.Next)
		}
	}
}
