package tilltest

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

var httpClient = &http.Client{
	Transport:     &http.Transport{MaxIdleConnsPerHost: 256, IdleConnTimeout: Patience},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Timeout:       time.Minute + Patience, // A poll of the feed may take a minute.
}

// A Request is sent as it is written, so it may be malformed.
type Request struct {
	Method string
	Path   string // Escaped, and with any query.
	Body   string
	Key    string      // The Idempotency-Key, if any.
	Bearer string      // The admin key, if empty.
	Header http.Header // Replaces the headers above. A nil value removes one.
}

// A Response is a server's whole answer. Its status is 0 if none came.
type Response struct {
	Status int
	Header http.Header
	Body   []byte

	t     testing.TB
	asked string
}

// Call sends a request, and fails the test if the exchange is not as openapi.yaml describes it.
// Any goroutine may use it.
func (s *Server) Call(t testing.TB, r Request) *Response {
	t.Helper()
	response := &Response{t: t, asked: fmt.Sprintf("%s %.300s %.300s", r.Method, r.Path, r.Body)}
	if err := s.exchange(r, response); err != nil {
		t.Errorf("%v\n%.2000v", response, err)
	}
	return response
}

func (s *Server) exchange(r Request, into *Response) error {
	request, err := http.NewRequest(r.Method, s.URL()+r.Path, strings.NewReader(r.Body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+cmp.Or(r.Bearer, AdminKey))
	if r.Key != "" {
		request.Header.Set("Idempotency-Key", r.Key)
	}
	maps.Copy(request.Header, r.Header)
	answer, err := httpClient.Do(request)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if into.Body, err = io.ReadAll(answer.Body); err != nil {
		return err
	}
	into.Status, into.Header = answer.StatusCode, answer.Header
	if s.Service == nil { // Another release has another document.
		return nil
	}
	contract, err := s.contract()
	if err != nil {
		return fmt.Errorf("cannot read openapi.yaml: %w", err)
	}
	if err := contract.check(request.Clone(request.Context()), r.Body, into); err != nil {
		return fmt.Errorf("openapi.yaml disagrees: %w", err)
	}
	return nil
}

func (r *Response) String() string {
	return fmt.Sprintf("%s\n-> %d %.3000s", r.asked, r.Status, r.Body)
}

// Want ends the test unless the response has the status, and its body Matches each pattern.
func (r *Response) Want(status int, patterns ...string) *Response {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%v\nwant %d %s", r, status, strings.Join(patterns, " "))
	}
	for _, pattern := range patterns {
		if !r.Matches(pattern) {
			r.t.Fatalf("%v\nwant %s", r, pattern)
		}
	}
	return r
}

// Matches reports whether the body is like a JSON pattern: an object has at least the pattern's
// members, and an array just its elements.
func (r *Response) Matches(pattern string) bool {
	r.t.Helper()
	var got, want any
	Must(r.t, json.Unmarshal([]byte(pattern), &want))
	r.Decode(&got)
	return matches(got, want)
}

func matches(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for name := range want {
			member, present := object[name]
			ok = ok && present && matches(member, want[name])
		}
		return ok
	case []any:
		array, ok := got.([]any)
		ok = ok && len(array) == len(want)
		for i := range want {
			ok = ok && matches(array[i], want[i])
		}
		return ok
	default:
		return got == want
	}
}

// Decode reads the body as JSON.
func (r *Response) Decode(into any) {
	r.t.Helper()
	if err := json.Unmarshal(r.Body, into); err != nil {
		r.t.Fatalf("%v\n%v", r, err)
	}
}

// Text returns a string member of the body, or "" if there is none.
func (r *Response) Text(name string) string {
	r.t.Helper()
	var object map[string]any
	r.Decode(&object)
	text, _ := object[name].(string)
	return text
}
