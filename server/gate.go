package server

import (
	"crypto/rand"
	"errors"
	"io"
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
	server   *Server
	refusals chan struct{}
	warn     rate.Sometimes
}

func (s *Server) newGate(listener net.Listener) *gate {
	return &gate{Listener: listener, server: s, refusals: make(chan struct{}, maxRefusals), warn: rate.Sometimes{Interval: 10 * time.Second}}
}

// Accept returns the next connection that there is room for.
func (g *gate) Accept() (net.Conn, error) {
	for {
		connection, err := g.Listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return nil, err
		case err != nil:
			g.warn.Do(func() { g.server.Log.Warn("cannot accept a connection; trying again", "error", err) })
			time.Sleep(acceptPause)
		case g.server.openConnections() < g.server.MaxConnections:
			return connection, nil
		default:
			g.warn.Do(func() { g.server.Log.Warn("refusing connections", "limit", g.server.MaxConnections) })
			g.refusals <- struct{}{}
			go func() {
				refuseConnection(connection)
				<-g.refusals
			}()
		}
	}
}

func refuseConnection(connection net.Conn) {
	defer connection.Close()
	_ = connection.SetDeadline(time.Now().Add(refusalTimeout))
	// A client would discard an answer that came before its request.
	if _, err := connection.Read(make([]byte, 1)); err != nil {
		return
	}
	var http fasthttp.RequestCtx
	unavailable("the server has too many connections").write(&http)
	http.Response.Header.Set(requestIDHeader, rand.Text())
	http.SetConnectionClose()
	if _, err := http.Response.WriteTo(connection); err == nil {
		_, _ = io.Copy(io.Discard, connection) // Closing on an unread request would reset the connection.
	}
}

func (s *Server) openConnections() int { return int(s.http.GetOpenConnectionsCount()) }

// sheddingConnections ends keep-alive while the server drains, and when it is nearly full: idle
// clients must not keep the last places from probes and newcomers.
func (s *Server) sheddingConnections(handle fasthttp.RequestHandler) fasthttp.RequestHandler {
	nearlyFull := s.MaxConnections - s.MaxConnections/16
	return func(http *fasthttp.RequestCtx) {
		handle(http)
		if s.draining.Load() || s.openConnections() > nearlyFull {
			http.SetConnectionClose()
		}
	}
}
