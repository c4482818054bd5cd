package load

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/url"
	"strconv"
	"time"

	"github.com/valyala/fasthttp"

	"till/bench/internal/scenario"
)

const (
	dialTimeout   = 10 * time.Second
	answerTimeout = 30 * time.Second
	maxAnswer     = 1 << 20
)

// A Target is the shop under load.
type Target struct {
	Shop *url.URL // Such as http://127.0.0.1:8080/v1/shops/cafe.
	Key  string
}

func (t Target) dial(ctx context.Context) (net.Conn, error) {
	address := net.JoinHostPort(t.Shop.Hostname(), cmp.Or(t.Shop.Port(), t.Shop.Scheme))
	dialer := &net.Dialer{Timeout: dialTimeout}
	if t.Shop.Scheme == "https" {
		return (&tls.Dialer{NetDialer: dialer}).DialContext(ctx, "tcp", address)
	}
	return dialer.DialContext(ctx, "tcp", address)
}

// appendRequest appends a whole HTTP request. It builds the body in scratch first.
func (t Target) appendRequest(b []byte, call *scenario.Call, scratch []byte) []byte {
	b = append(append(b, call.Route.Method()...), ' ')
	b = call.AppendPath(append(b, t.Shop.Path...))
	b = append(append(b, " HTTP/1.1\r\nHost: "...), t.Shop.Host...)
	b = append(append(b, "\r\nAuthorization: Bearer "...), t.Key...)
	b = call.AppendHeaders(append(b, "\r\n"...))
	if call.Route.Method() == fasthttp.MethodPost {
		body := call.AppendBody(scratch[:0])
		b = append(b, "Content-Type: application/json\r\nContent-Length: "...)
		b = append(strconv.AppendInt(b, int64(len(body)), 10), "\r\n"...)
		return append(append(b, "\r\n"...), body...)
	}
	return append(b, "\r\n"...)
}

// A connection carries one request at a time, allocates nothing, and never resends by itself.
type connection struct {
	target   Target
	socket   net.Conn // Nil when closed.
	reader   *bufio.Reader
	request  []byte
	scratch  [256]byte
	response fasthttp.Response
}

func (c *connection) open(ctx context.Context) error {
	socket, err := c.target.dial(ctx)
	if err != nil {
		return err
	}
	c.socket, c.reader = socket, bufio.NewReader(socket)
	return nil
}

func (c *connection) close() {
	if c.socket != nil {
		_ = c.socket.Close() // Nothing is left to be written.
		c.socket = nil
	}
}

// exchange sends a call. The body that it returns lasts until the next one.
func (c *connection) exchange(ctx context.Context, call *scenario.Call) (status int, body []byte, err error) {
	if c.socket == nil {
		if err := c.open(ctx); err != nil {
			return 0, nil, err
		}
	}
	c.request = c.target.appendRequest(c.request[:0], call, c.scratch[:])
	if err := c.roundTrip(); err != nil {
		c.close()
		return 0, nil, err
	}
	if c.response.ConnectionClose() {
		c.close()
	}
	return c.response.StatusCode(), c.response.Body(), nil
}

func (c *connection) roundTrip() error {
	if err := c.socket.SetDeadline(time.Now().Add(answerTimeout)); err != nil {
		return err
	}
	if _, err := c.socket.Write(c.request); err != nil {
		return err
	}
	return c.response.ReadLimitBody(c.reader, maxAnswer)
}
