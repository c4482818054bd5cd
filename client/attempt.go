package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

const (
	maxAnswerBytes  = 64 << 20
	maxProblemBytes = 64 << 10
	requestIDHeader = "X-Request-Id"
)

// Meta is what the server said about an answer. It is empty in the data of an event.
type Meta struct {
	// Replayed means that this is the answer to an earlier request under the same key, which may be
	// the client's own first attempt. It shows things as they were then.
	Replayed bool
	// Stale means that an async shop's Redis is down, so the answer may lack the newest writes.
	Stale bool
}

func (m *Meta) setMeta(meta Meta) { *m = meta }

func setMeta(value any, meta Meta) {
	if holder, ok := value.(interface{ setMeta(Meta) }); ok {
		holder.setMeta(meta)
	}
}

// A hopelessError is a failure that another attempt would meet again.
type hopelessError struct{ error }

func (e hopelessError) Unwrap() error { return e.error }

// A streamReader is an out that reads the answer as it comes.
type streamReader func(io.Reader) error

// attempt makes one try at a call, and leaves a server that fails it.
func (c *Client) attempt(ctx context.Context, plan call, body []byte, out any) error {
	poll, _ := strconv.Atoi(plan.Query.Get("wait"))
	timeToAnswer := c.config.AttemptTimeout + time.Duration(max(poll, 0))*time.Second
	ctx, trip := startTrip(ctx)
	if !plan.slow {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeToAnswer)
		defer cancel()
	}
	base, turn := c.servers.current()
	err := trip.explain(c.attemptWith(ctx, base, plan, body, out), out)
	if !plan.slow {
		c.watchdog.note(trip, err, timeToAnswer)
	}
	if isServersFault(err) || isUnavailableInside(out) {
		c.servers.leave(turn)
	}
	return err
}

// isServersFault counts a caller's deadline too. Callers with short ones would otherwise stay with
// a server that hangs.
func isServersFault(err error) bool {
	if problem, answered := errors.AsType[*Problem](err); answered {
		return problem.Status >= http.StatusInternalServerError || problem.Code == ""
	}
	return err != nil && !errors.Is(err, context.Canceled)
}

func (c *Client) attemptWith(ctx context.Context, base string, plan call, body []byte, out any) error {
	request, err := c.newRequest(ctx, base, plan.Request, body)
	if err != nil {
		return hopelessError{err}
	}
	if plan.accept != "" {
		request.Header.Set("Accept", plan.accept)
	}
	if plan.createOnly {
		request.Header.Set("If-None-Match", "*")
	}
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return readProblem(response)
	}
	if c.fresh && isStale(response) {
		return &Problem{
			Status: http.StatusServiceUnavailable, Title: http.StatusText(http.StatusServiceUnavailable), Code: ErrUnavailable,
			Detail: "the shop's Redis does not answer, so the newest writes may be missing", RequestID: response.Header.Get(requestIDHeader),
		}
	}
	if read, streams := out.(streamReader); streams {
		return read(response.Body)
	}
	return readAnswer(response, out)
}

func (c *Client) newRequest(ctx context.Context, base string, r Request, body []byte) (*http.Request, error) {
	if r.Path == "" || r.Path[0] != '/' { // It would become part of the host's name.
		return nil, fmt.Errorf("the path %q does not start with a slash", r.Path)
	}
	target := base + r.Path
	if len(r.Query) > 0 {
		target += "?" + r.Query.Encode()
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if c.config.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.config.Key)
	}
	if len(body) > 0 {
		request.Header.Set("Content-Type", "application/json")
	}
	if r.IdempotencyKey != "" {
		request.Header.Set("Idempotency-Key", quoteKey(r.IdempotencyKey))
	}
	return request, nil
}

func readAnswer(response *http.Response, out any) error {
	body, err := readBody(response, maxAnswerBytes)
	if err != nil || out == nil {
		return err
	}
	if raw, ok := out.(*json.RawMessage); ok {
		*raw = body
		return nil
	}
	if response.StatusCode == http.StatusNoContent {
		return nil
	}
	if batch, ok := out.(*batchAnswer); ok {
		err = batch.decode(body)
		for _, problem := range problemsOf(nil, batch) {
			problem.RequestID = response.Header.Get(requestIDHeader)
		}
	} else {
		err = json.Unmarshal(body, out)
	}
	if err != nil {
		return hopelessError{fmt.Errorf("the answer cannot be read: %w", err)}
	}
	setMeta(out, Meta{
		Replayed: response.Header.Get("Idempotent-Replayed") == "true",
		Stale:    isStale(response),
	})
	return nil
}

func isStale(response *http.Response) bool { return response.Header.Get("Till-Stale") == "true" }

func readBody(response *http.Response, limit int64) ([]byte, error) {
	body := bytes.NewBuffer(make([]byte, 0, min(max(response.ContentLength, 0), limit)+bytes.MinRead))
	if _, err := body.ReadFrom(io.LimitReader(response.Body, limit+1)); err != nil {
		return nil, err
	}
	if int64(body.Len()) > limit {
		return nil, hopelessError{fmt.Errorf("the answer is over %d bytes", limit)}
	}
	return body.Bytes(), nil
}

func readProblem(response *http.Response) *Problem {
	problem := &Problem{}
	body, err := readBody(response, maxProblemBytes)
	if err != nil || json.Unmarshal(body, problem) != nil || problem.Code == "" {
		problem = &Problem{Title: http.StatusText(response.StatusCode), Detail: "the answer did not come from till"}
	}
	problem.Status, problem.RequestID = response.StatusCode, response.Header.Get(requestIDHeader)
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16); err == nil {
		problem.retryAfter = time.Duration(seconds) * time.Second
	}
	return problem
}
