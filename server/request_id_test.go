package server_test

import (
	"net/http"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

const requestID = "X-Request-Id"

func TestEveryAnswerHasARequestID(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	seen := map[string]bool{"": true}
	for _, request := range []tilltest.Request{
		{Method: "GET", Path: s.path("")},
		{Method: "GET", Path: s.path("/items")},
		{Method: "GET", Path: s.path(""), Bearer: "unknown"},
		{Method: "POST", Path: s.path("/orders"), Body: "{"},
		{Method: "POST", Path: s.path("/orders"), Key: "k", Body: cart("ana", line("absent", 1))},
		{Method: "POST", Path: s.path("/orders"), Key: "k", Body: strings.Repeat(" ", 65<<10)},
		{Method: "POST", Path: s.path("/rebuild")},
		{Method: "GET", Path: "/v1/tickets/unknown"},
		{Method: "GET", Path: "/healthz"},
		{Method: "PUT", Path: "/healthz"},
		{Method: "GET", Path: "/metrics"},
		{Method: "GET", Path: "/nowhere"},
	} {
		answer := s.servers[0].Call(t, request)
		if id := answer.Header.Get(requestID); seen[id] {
			t.Errorf("%v\nhas the id %q, which is not new", answer, id)
		} else {
			seen[id] = true
		}
		request.Header = http.Header{requestID: {"trace-1"}}
		if answer = s.servers[0].Call(t, request); answer.Header.Get(requestID) != "trace-1" {
			t.Errorf("%v\nhas the id %q, not the caller's", answer, answer.Header.Get(requestID))
		}
	}
}

func TestOnlyASaneRequestIDIsKeptAndLogged(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	for sent, sane := range map[string]bool{
		"a": true, "Root=1-67/x;{~}": true, strings.Repeat("a", 128): true,
		strings.Repeat("a", 129): false, "two words": false, "tab\tbed": false, "é": false, "": false,
	} {
		got := s.call(tilltest.Request{Method: "GET", Header: http.Header{requestID: {sent}}}).Want(200).Header.Get(requestID)
		if got == "" || (got == sent) != sane {
			t.Errorf("the id %q came back as %q", sent, got)
		}
	}

	for _, header := range []http.Header{nil, {requestID: {freshName("trace")}}} {
		made := s.servers[0].Call(t, tilltest.Request{Method: "POST", Path: s.path("/keys"), Body: `{"scope": "read"}`, Header: header}).Want(201)
		logged := false
		for entry := range strings.Lines(s.servers[0].Log()) {
			logged = logged || strings.Contains(entry, made.Text("id")) && strings.Contains(entry, made.Header.Get(requestID))
		}
		if !logged {
			t.Errorf("the log of a new key lacks the id %q", made.Header.Get(requestID))
		}
	}
}
