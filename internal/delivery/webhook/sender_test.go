package webhook

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"till/ledger/webhooks"
)

func sendTo(t *testing.T, s *sender, url string) answer {
	t.Cleanup(s.closeIdle)
	return s.send(t.Context(), &webhooks.WebhookLease{URL: url, Secrets: []string{NewSecret()}}, parcel{})
}

func listen(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestLoopbackIsRefusedBeforeConnecting(t *testing.T) {
	var connections atomic.Int64
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()

	if got := sendTo(t, newSender(false, 1), server.URL); !strings.Contains(got.failure, "TILL_WEBHOOKS_ALLOW_PRIVATE") {
		t.Errorf("guarded: got %+v, want a refusal that names the setting", got)
	}
	if got := sendTo(t, newSender(true, 1), server.URL); got != (answer{status: 200}) {
		t.Errorf("allowed: got %+v, want 200", got)
	}
	if got := connections.Load(); got != 1 {
		t.Errorf("the listener saw %d connections, want only the allowed one", got)
	}
}

func TestRedirectIsAFailureAndIsNotFollowed(t *testing.T) {
	elsewhere := listen(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	for _, status := range []int{301, 302, 303, 307, 308} {
		url := listen(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere, status) })
		if got := sendTo(t, newSender(true, 1), url); got.status != status || got.failure == "" {
			t.Errorf("got %+v, want a failure with status %d", got, status)
		}
	}
}

func TestAnswersAreBounded(t *testing.T) {
	t.Run("endless body", func(t *testing.T) {
		s := newSender(true, 1)
		s.neverPublic.Timeout = 0 // Only the bound on size can end this one.
		got := sendTo(t, s, listen(t, func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 4096))
			}
		}))
		if got != (answer{status: 200}) {
			t.Errorf("got %+v, want 200", got)
		}
	})
	t.Run("huge headers", func(t *testing.T) {
		got := sendTo(t, newSender(true, 1), listen(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Filler", strings.Repeat("a", 2*maxResponseBytes))
		}))
		if !strings.Contains(got.failure, "exceeded") {
			t.Errorf("got %+v, want a failure for the size", got)
		}
	})
	t.Run("silence", func(t *testing.T) {
		s := newSender(true, 1)
		if s.neverPublic.Timeout != requestTimeout {
			t.Fatalf("the timeout is %s", s.neverPublic.Timeout)
		}
		s.neverPublic.Timeout = 50 * time.Millisecond
		got := sendTo(t, s, listen(t, func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		})+"/?token=hush")
		if got.status != 0 || got.failure == "" || strings.Contains(got.failure, "hush") {
			t.Errorf("got %+v, want a failure that leaves the URL out", got)
		}
	})
}

// Postgres refuses NUL and invalid UTF-8, and one such row would fail every webhook's report.
func TestFailuresAreFitToStore(t *testing.T) {
	got := describe(errors.New("a\x00b\xffc\n" + strings.Repeat("한", 1000)))
	if want := "a b\uFFFDc " + strings.Repeat("한", 294); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestParseRetryAfter(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{
		"120":                           2 * time.Minute,
		"Tue, 01 Jan 2030 00:00:30 GMT": 30 * time.Second,
		"Mon, 31 Dec 2029 00:00:00 GMT": 0,
		"Fri, 31 Dec 9999 00:00:00 GMT": maxRetryAfter,
		"99999999999999999999999":       maxRetryAfter,
		"-5":                            0,
		"soon":                          0,
		"":                              0,
	} {
		if got := parseRetryAfter(value, now); got != want {
			t.Errorf("%q: got %s, want %s", value, got, want)
		}
	}
}

// The listener stands for a public address, so that none is ever dialled.
func TestOnlyAnOldWebhookSendsPlainHTTPToAPublicAddress(t *testing.T) {
	s := newSender(true, 1)
	s.neverPublic = newClient(func(network, _ string, c syscall.RawConn) error { return refusePublic(network, "1.2.3.4:80", c) }, 1)
	t.Cleanup(s.closeIdle)
	to := &webhooks.WebhookLease{URL: listen(t, func(http.ResponseWriter, *http.Request) {}), AllowsPlainHTTP: true}
	if got := s.send(t.Context(), to, parcel{}); got != (answer{status: 200}) {
		t.Errorf("old: got %+v, want 200", got)
	}
	to.AllowsPlainHTTP = false
	if got := s.send(t.Context(), to, parcel{}); !strings.Contains(got.failure, "https") {
		t.Errorf("new: got %+v, want a refusal that names https", got)
	}
}
