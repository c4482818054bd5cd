package server

import (
	"context"
	"slices"
	"time"

	"github.com/valyala/fasthttp"
	"github.com/valyala/fasthttp/fasthttpadaptor"

	"till/internal/monitor"
	"till/server/console"
)

// unrouted stands for the route of a request that reached none, or panicked.
const unrouted = "other"

// problemKey is where a request holds the problem that it was answered with.
type problemKey struct{}

// measured adds a handler's requests to the metrics.
func (s *Server) measured(route string, handle fasthttp.RequestHandler) fasthttp.RequestHandler {
	if s.Metrics == nil {
		return handle
	}
	record := s.Metrics.Route(route)
	return func(http *fasthttp.RequestCtx) {
		began, code := time.Now(), monitor.OK
		handle(http)
		if p, refused := http.UserValue(problemKey{}).(*problem); refused {
			code = p.Code
		}
		record(code, time.Since(began))
	}
}

func (s *Server) measureUnreadable(http *fasthttp.RequestCtx, err error) {
	s.measured(unrouted, func(http *fasthttp.RequestCtx) { refuseUnreadable(http, err) })(http)
}

func (s *Server) health() monitor.Health {
	if !s.open.Load() {
		return monitor.CheckRedis(context.Background(), s.Redis)
	}
	return monitor.Check(context.Background(), s.Engine, s.Ledger, s.fsync)
}

func (s *Server) metricsHandler() fasthttp.RequestHandler {
	if s.Metrics == nil {
		return errNoRoute.write
	}
	return fasthttpadaptor.NewFastHTTPHandler(s.Metrics.Handler(s.health))
}

func (s *Server) getMetrics(c *call) error {
	s.scrape(c.http)
	return nil
}

func (s *Server) getStatus(c *call) error {
	health := s.health()
	if c.onlyShop() != "" {
		health.Shops = slices.DeleteFunc(health.Shops, func(each monitor.ShopHealth) bool { return each.ID != c.onlyShop() })
	}
	return c.reply(fasthttp.StatusOK, health)
}

func (*Server) getConsole(c *call) error {
	if !console.Serve(c.http, c.path("file")) {
		return errNoRoute
	}
	return nil
}

// answerUnrouted forgives a person's slash after /console, which the router cannot hold as a route.
func answerUnrouted(http *fasthttp.RequestCtx) {
	reads := http.IsGet() || http.IsHead()
	if string(http.Path()) != "/console/" || !reads || !console.Serve(http, "") {
		errNoRoute.write(http)
	}
}
