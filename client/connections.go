package client

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http/httptrace"
	"reflect"
	"sync"
	"time"
)

// A trip is what net/http did with one request. It may send a request again by itself when a
// connection dies, and then tells only of the last answer.
type trip struct {
	started time.Time

	mu   sync.Mutex
	uses int      // How often the request was given a connection.
	last net.Conn // Beneath any TLS, whose Close would wait for a peer that hangs.
}

func startTrip(ctx context.Context) (context.Context, *trip) {
	t := &trip{started: time.Now()}
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: t.gotConn}), t
}

func (t *trip) gotConn(info httptrace.GotConnInfo) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.uses, t.last = t.uses+1, info.Conn
	if secured, ok := info.Conn.(*tls.Conn); ok {
		t.last = secured.NetConn()
	}
}

func (t *trip) connections() (uses int, last net.Conn) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.uses, t.last
}

// An unsentError is a failure before any connection was made.
type unsentError struct{ error }

func (e unsentError) Unwrap() error { return e.error }

// explain adds what the trip knows to its outcome.
func (t *trip) explain(err error, out any) error {
	uses, _ := t.connections()
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" && uses == 0 {
		return unsentError{err}
	}
	if uses > 1 {
		for _, problem := range problemsOf(err, out) {
			problem.resent = true
		}
	}
	return err
}

// A watchdog closes connections that hang. net/http keeps an HTTP/2 connection however many requests
// time out on it, so every retry would go the same way.
type watchdog struct {
	mu       sync.Mutex
	suspects map[net.Conn]*time.Timer
}

// note takes a trip's outcome. A connection that let it time out is closed once the server's time
// to answer is over, unless it has answered another by then: the caller's deadline may just be short.
func (w *watchdog) note(t *trip, err error, timeToAnswer time.Duration) {
	_, conn := t.connections()
	if conn == nil || !reflect.TypeOf(conn).Comparable() { // A caller's own dialer may return any type.
		return
	}
	_, refused := errors.AsType[*Problem](err)
	failure, failed := errors.AsType[net.Error](err)
	switch {
	case err == nil || refused:
		w.acquit(conn)
	case failed && failure.Timeout():
		w.suspect(conn, timeToAnswer-time.Since(t.started))
	}
}

func (w *watchdog) suspect(conn net.Conn, grace time.Duration) {
	if grace <= 0 {
		conn.Close()
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.suspects[conn] == nil {
		w.suspects[conn] = time.AfterFunc(grace, func() {
			conn.Close()
			w.acquit(conn)
		})
	}
}

func (w *watchdog) acquit(conn net.Conn) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if timer := w.suspects[conn]; timer != nil {
		timer.Stop()
		delete(w.suspects, conn)
	}
}
