package server

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"testing"

	"github.com/valyala/fasthttp"
)

// askOverPipe reads only the headers of an answer. A pipe has no buffer, so the rest stays unsent.
func askOverPipe(t *testing.T, server *fasthttp.Server) *http.Response {
	t.Helper()
	client, connection := net.Pipe()
	t.Cleanup(func() { _ = client.Close() })
	go func() { _ = server.ServeConn(connection) }()
	_, _ = io.WriteString(client, "GET / HTTP/1.1\r\nHost: till\r\n\r\n")
	response, err := http.ReadResponse(bufio.NewReader(client), nil)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func TestUnreadAnswersAreBoundedInBytes(t *testing.T) {
	var held unsent
	page := make([]byte, maxUnsentBytes/2)
	server := &fasthttp.Server{Handler: func(http *fasthttp.RequestCtx) {
		http.Response.SetBodyRaw(page)
		held.hold(http)
	}}
	ask := func(status int, when string) io.Reader {
		t.Helper()
		response := askOverPipe(t, server) //nolint:bodyclose // Closing would read it.
		if response.StatusCode != status {
			t.Fatalf("%s, the answer is %d, want %d", when, response.StatusCode, status)
		}
		return response.Body
	}
	oldest, newer := ask(200, "with nothing held"), ask(200, "with half held")
	ask(503, "with no room")

	held.mu.Lock()
	for _, answer := range held.answers {
		answer.since = answer.since.Add(-unsentGrace)
	}
	held.mu.Unlock()
	ask(200, "after the grace")
	if _, err := io.Copy(io.Discard, oldest); err == nil {
		t.Error("the oldest answer was not dropped")
	}
	if n, err := io.Copy(io.Discard, newer); err != nil || n != int64(len(page)) {
		t.Errorf("the newer answer ended after %d bytes with %v", n, err)
	}
}

func TestASentAnswerGivesItsRoomBack(t *testing.T) {
	var held unsent
	page := make([]byte, maxUnsentBytes/2)
	for turn := range 3 {
		var http fasthttp.RequestCtx
		http.Response.SetBodyRaw(page)
		held.hold(&http)
		if _, err := http.Response.WriteTo(io.Discard); err != nil || http.Response.StatusCode() != 200 {
			t.Fatalf("answer %d is %d, with %v", turn, http.Response.StatusCode(), err)
		}
	}
}
