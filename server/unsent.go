package server

import (
	"bytes"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/valyala/fasthttp"
)

const (
	largeAnswer    = 32 << 10 // A smaller one goes straight into the kernel's buffer.
	maxUnsentBytes = 48 << 20
	unsentGrace    = 5 * time.Second // An answer may be dropped for a newer one after this.
)

var errSlowReaders = unavailable("too many large answers are waiting for slow readers; try again, or ask for fewer rows")

// unsent is the large answers that clients have yet to take. It bounds their bytes.
type unsent struct {
	mu      sync.Mutex
	answers []*unsentAnswer // Oldest first.
	bytes   int
}

// An unsentAnswer is a body that fasthttp closes once it is sent, or cannot be.
type unsentAnswer struct {
	*bytes.Reader
	among      *unsent
	bytes      int
	connection net.Conn
	since      time.Time
}

// hold counts a large answer until it is sent, or replaces it with a 503 if there is no room.
func (u *unsent) hold(http *fasthttp.RequestCtx) {
	body := http.Response.Body()
	if len(body) < largeAnswer {
		return
	}
	http.Response.SwapBody(nil) // The connection would keep the buffer for as long as it stays open.
	answer := &unsentAnswer{Reader: bytes.NewReader(body), among: u, bytes: cap(body), connection: http.Conn(), since: time.Now()}
	if !u.admit(answer) {
		http.Response.Reset()
		errSlowReaders.write(http)
		return
	}
	http.SetBodyStream(answer, len(body))
}

func (u *unsent) admit(answer *unsentAnswer) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	for len(u.answers) > 0 && u.bytes+answer.bytes > maxUnsentBytes {
		oldest := u.answers[0]
		if time.Since(oldest.since) < unsentGrace {
			return false
		}
		_ = oldest.connection.SetWriteDeadline(time.Now()) // Its write fails, which closes the connection.
		u.forget(oldest)
	}
	u.answers, u.bytes = append(u.answers, answer), u.bytes+answer.bytes
	return true
}

func (u *unsent) forget(answer *unsentAnswer) {
	if at := slices.Index(u.answers, answer); at >= 0 {
		u.answers, u.bytes = slices.Delete(u.answers, at, at+1), u.bytes-answer.bytes
	}
}

// Close gives the answer's room back.
func (a *unsentAnswer) Close() error {
	a.among.mu.Lock()
	defer a.among.mu.Unlock()
	a.among.forget(a)
	return nil
}
