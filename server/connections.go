package server

import (
	"crypto/rand"
	"net"

	"github.com/valyala/fasthttp"

	"till/server/admit"
)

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

func (s *Server) newGate(listener net.Listener) net.Listener {
	return admit.NewGate(listener, s.Log, s.MaxConnections, s.openConnections, func(http *fasthttp.RequestCtx) {
		unavailable("the server has too many connections").write(http)
		http.Response.Header.Set(requestIDHeader, rand.Text())
	})
}
