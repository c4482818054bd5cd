package admit

import (
	"bytes"
	"errors"
	"net"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/valyala/fasthttp"

	"till/internal/fair"
)

const (
	largeAnswer    = 32 << 10 // A smaller one goes straight into the kernel's buffer.
	maxUnsentBytes = 48 << 20
	unsentGrace    = 5 * time.Second // An answer may be dropped for a newer one after this.
)

// Unsent is the large answers that clients have yet to take. It bounds their bytes.
type Unsent struct {
	mu      sync.Mutex
	answers []*unsentAnswer // Oldest first.
	bytes   *fair.Room[string]
}

// NewUnsent returns an empty one.
func NewUnsent() *Unsent { return &Unsent{bytes: fair.NewRoom[string](maxUnsentBytes)} }

// An unsentAnswer is a body that fasthttp closes once it is sent, or cannot be.
type unsentAnswer struct {
	*bytes.Reader
	among      *Unsent
	shop       string
	giveBack   func()
	connection net.Conn
	since      time.Time
}

// Hold counts a large answer until it is sent. If there is no room, it drops the answer and reports false.
func (u *Unsent) Hold(http *fasthttp.RequestCtx) bool {
	body := http.Response.Body()
	if len(body) < largeAnswer {
		return true
	}
	http.Response.SwapBody(nil) // The connection would keep the buffer for as long as it stays open.
	shop, _ := http.UserValue("shop").(string)
	shop, _ = url.PathUnescape(shop)
	answer := &unsentAnswer{Reader: bytes.NewReader(body), among: u, shop: shop, connection: http.Conn(), since: time.Now()}
	if !u.admit(answer, cap(body)) {
		http.Response.Reset()
		return false
	}
	http.SetBodyStream(answer, len(body))
	return true
}

// admit makes room by dropping the oldest answers: only the shop's own, if it is its share that is short.
func (u *Unsent) admit(answer *unsentAnswer, bytes int) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	for {
		giveBack, err := u.bytes.TryTake(answer.shop, int64(bytes))
		if err == nil {
			answer.giveBack, u.answers = giveBack, append(u.answers, answer)
			return true
		}
		oldest := slices.IndexFunc(u.answers, func(other *unsentAnswer) bool { return other.shop == answer.shop || errors.Is(err, fair.ErrFull) })
		if oldest < 0 || time.Since(u.answers[oldest].since) < unsentGrace {
			return false
		}
		_ = u.answers[oldest].connection.SetWriteDeadline(time.Now()) // Its write fails, which closes the connection.
		u.forget(u.answers[oldest])
	}
}

func (u *Unsent) forget(answer *unsentAnswer) {
	if at := slices.Index(u.answers, answer); at >= 0 {
		u.answers = slices.Delete(u.answers, at, at+1)
		answer.giveBack()
	}
}

// Close gives the answer's room back.
func (a *unsentAnswer) Close() error {
	a.among.mu.Lock()
	defer a.among.mu.Unlock()
	a.among.forget(a)
	return nil
}
