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

// A Target is the service under load.
type Target struct {
	Servers []*url.URL // Such as http://127.0.0.1:8080. The connections are dealt out among them.
	Key     string
}

// An Audience is a crowd and the shop that it calls.
type Audience struct {
	Path  string // Such as /v1/shops/cafe.
	Crowd *scenario.Crowd
}

// A connection carries one request at a time, allocates nothing, and never resends by itself.
type connection struct {
	server        *url.URL
	key           string
	socket        net.Conn // Nil when closed.
	reader        *bufio.Reader
	request, body []byte
	response      fasthttp.Response
}

func (c *connection) dial(ctx context.Context) (net.Conn, error) {
	address := net.JoinHostPort(c.server.Hostname(), cmp.Or(c.server.Port(), c.server.Scheme))
	dialer := &net.Dialer{Timeout: dialTimeout}
	if c.server.Scheme == "https" {
		return (&tls.Dialer{NetDialer: dialer}).DialContext(ctx, "tcp", address)
	}
	return dialer.DialContext(ctx, "tcp", address)
}

// appendRequest appends a whole HTTP request.
func (c *connection) appendRequest(b []byte, shopPath string, call *scenario.Call) []byte {
	b = append(append(b, call.Route.Method()...), ' ')
	b = append(b, c.server.Path...)
	if !call.Route.Public() {
		b = append(b, shopPath...)
	}
	b = call.AppendPath(b)
	b = append(append(b, " HTTP/1.1\r\nHost: "...), c.server.Host...)
	if !call.Route.Public() {
		b = append(append(b, "\r\nAuthorization: Bearer "...), c.key...)
	}
	b = call.AppendHeaders(append(b, "\r\n"...))
	if call.Route.Method() == fasthttp.MethodPost {
		c.body = call.AppendBody(c.body[:0])
		b = append(b, "Content-Type: application/json\r\nContent-Length: "...)
		b = append(strconv.AppendInt(b, int64(len(c.body)), 10), "\r\n"...)
		return append(append(b, "\r\n"...), c.body...)
	}
	return append(b, "\r\n"...)
}

func (c *connection) open(ctx context.Context) error {
	socket, err := c.dial(ctx)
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
func (c *connection) exchange(ctx context.Context, shopPath string, call *scenario.Call) (status int, body []byte, err error) {
	if c.socket == nil {
		if err := c.open(ctx); err != nil {
			return 0, nil, err
		}
	}
	c.request = c.appendRequest(c.request[:0], shopPath, call)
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
