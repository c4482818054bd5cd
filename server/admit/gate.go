package admit

import (
	"errors"
	"io"
	"log/slog"
	"net"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/time/rate"
)

const (
	maxRefusals    = 32 // At once. Further connections wait in the kernel's backlog.
	refusalTimeout = 500 * time.Millisecond
	acceptPause    = 50 * time.Millisecond
)

// A gate is a listener that refuses the connections past the server's limit, and outlasts a
// shortage of files or memory, which would end fasthttp's Serve.
type gate struct {
	net.Listener
	log      *slog.Logger
	limit    int
	open     func() int
	refusal  fasthttp.RequestHandler
	refusals chan struct{}
	warn     rate.Sometimes
}

// NewGate is given a count of the connections that are open, and a writer of the answer to one too many.
func NewGate(listener net.Listener, log *slog.Logger, limit int, open func() int, refusal fasthttp.RequestHandler) net.Listener {
	return &gate{listener, log, limit, open, refusal, make(chan struct{}, maxRefusals), rate.Sometimes{Interval: 10 * time.Second}}
}

// Accept returns the next connection that there is room for.
func (g *gate) Accept() (net.Conn, error) {
	for {
		connection, err := g.Listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return nil, err
		case err != nil:
			g.warn.Do(func() { g.log.Warn("cannot accept a connection; trying again", "error", err) })
			time.Sleep(acceptPause)
		case g.open() < g.limit:
			return connection, nil
		default:
			g.warn.Do(func() { g.log.Warn("refusing connections", "limit", g.limit) })
			g.refusals <- struct{}{}
			go func() {
				g.refuse(connection)
				<-g.refusals
			}()
		}
	}
}

func (g *gate) refuse(connection net.Conn) {
	defer connection.Close()
	_ = connection.SetDeadline(time.Now().Add(refusalTimeout))
	// A client would discard an answer that came before its request.
	if _, err := connection.Read(make([]byte, 1)); err != nil {
		return
	}
	var http fasthttp.RequestCtx
	g.refusal(&http)
	http.SetConnectionClose()
	if _, err := http.Response.WriteTo(connection); err == nil {
		_, _ = io.Copy(io.Discard, connection) // Closing on an unread request would reset the connection.
	}
}
