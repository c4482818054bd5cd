package admit

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"testing"

	"github.com/valyala/fasthttp"
)

// askOverPipe reads only the headers of an answer. A pipe has no buffer, so the rest stays unsent.
func askOverPipe(t *testing.T, server *fasthttp.Server, shop string) *http.Response {
	t.Helper()
	client, connection := net.Pipe()
	t.Cleanup(func() { _ = client.Close() })
	go func() { _ = server.ServeConn(connection) }()
	_, _ = io.WriteString(client, "GET /"+shop+" HTTP/1.1\r\nHost: till\r\n\r\n")
	response, err := http.ReadResponse(bufio.NewReader(client), nil)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func TestUnreadAnswersAreBoundedInBytes(t *testing.T) {
	held := NewUnsent()
	page := make([]byte, maxUnsentBytes/4)
	server := &fasthttp.Server{Handler: func(http *fasthttp.RequestCtx) {
		http.SetUserValue("shop", string(http.Path()[1:]))
		http.Response.SetBodyRaw(page)
		if !held.Hold(http) {
			http.SetStatusCode(503)
		}
	}}
	ask := func(shop string, status int, when string) io.Reader {
		t.Helper()
		response := askOverPipe(t, server, shop) //nolint:bodyclose // Closing would read it.
		if response.StatusCode != status {
			t.Fatalf("%s, the answer is %d, want %d", when, response.StatusCode, status)
		}
		return response.Body
	}
	quiet := ask("quiet", 200, "with nothing held")
	oldest, newer := ask("busy", 200, "with none of its share held"), ask("busy", 200, "with half of its share held")
	ask("busy", 503, "with its share held")
	another := ask("another", 200, "beside a shop that holds its share")
	ask("late", 503, "with no room")

	held.mu.Lock()
	for _, answer := range held.answers {
		answer.since = answer.since.Add(-unsentGrace)
	}
	held.mu.Unlock()
	ask("busy", 200, "after the grace")
	if _, err := io.Copy(io.Discard, oldest); err == nil {
		t.Error("the oldest answer was not dropped")
	}
	wantWhole := func(name string, answer io.Reader) {
		t.Helper()
		if n, err := io.Copy(io.Discard, answer); err != nil || n != int64(len(page)) {
			t.Errorf("the %s answer ended after %d bytes with %v", name, n, err)
		}
	}
	wantWhole("quiet shop's", quiet)
	ask("late", 200, "once an answer is taken")
	ask("later", 200, "with no room, after the grace")
	if _, err := io.Copy(io.Discard, newer); err == nil {
		t.Error("a full room kept its oldest answer")
	}
	wantWhole("newest old", another)
}

func TestASentAnswerGivesItsRoomBack(t *testing.T) {
	held := NewUnsent()
	page := make([]byte, maxUnsentBytes/2)
	for turn := range 3 {
		var http fasthttp.RequestCtx
		http.Response.SetBodyRaw(page)
		if !held.Hold(&http) {
			t.Fatalf("answer %d has no room", turn)
		}
		if _, err := http.Response.WriteTo(io.Discard); err != nil || http.Response.StatusCode() != 200 {
			t.Fatalf("answer %d is %d, with %v", turn, http.Response.StatusCode(), err)
		}
	}
}
