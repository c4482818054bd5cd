// Package server is till's HTTP API. It is exported for the till command; the API that users
// build on is the one in openapi.yaml.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/time/rate"

	"till/internal/delivery/webhook"
	"till/internal/engine"
	"till/internal/fair"
	"till/internal/gather"
	"till/internal/keyring"
	"till/internal/monitor"
	"till/internal/ticket"
	"till/ledger"
	"till/lua/store"
	"till/server/admit"
)

const (
	maxBody      = 64 << 10
	maxHeaders   = 8 << 10
	writeTimeout = 30 * time.Second
)

// A Config sets up a Server.
type Config struct {
	Redis    *store.Store
	Metrics  *monitor.Metrics // Nil for none.
	Rush     *gather.Rush
	AdminKey string
	Log      *slog.Logger

	MaxConnections int // Further ones get 503.
}

// Books are the parts of a server that cannot start without Postgres.
type Books struct {
	Engine   *engine.Engine
	Ledger   *ledger.Ledger
	Webhooks *webhook.Dispatcher
	Keys     *keyring.Keyring
	Tickets  *ticket.Office
}

// A Server answers HTTP requests.
type Server struct {
	Config
	Books // To be read only once open is set.
	open  atomic.Bool

	http   *fasthttp.Server
	items  itemCache
	cores  *fair.Room[int32]
	unsent *admit.Unsent
	fsync  *monitor.FsyncWatch
	scrape fasthttp.RequestHandler

	// closing ends long polls, and nothing else: a request that has begun is finished.
	closing    context.Context
	beginClose context.CancelFunc
	draining   atomic.Bool
	logFailure rate.Sometimes
}

// New returns a server that is not listening yet.
func New(config Config) *Server {
	s := &Server{
		Config: config, cores: admit.NewCores(), unsent: admit.NewUnsent(),
		fsync: monitor.NewFsyncWatch(config.Redis), logFailure: rate.Sometimes{Interval: time.Second},
	}
	s.closing, s.beginClose = context.WithCancel(context.Background())
	s.items.builds = admit.NewLane(s.Rush, s.cores)
	s.scrape = s.metricsHandler()
	s.http = &fasthttp.Server{
		Handler:                      identified(s.sheddingConnections(s.router())),
		ErrorHandler:                 s.measureUnreadable,
		HeaderReceived:               limitBody,
		ExpectHandler:                refuseOversized,
		Logger:                       slog.NewLogLogger(config.Log.Handler(), slog.LevelDebug),
		SecureErrorLogMessage:        true,                      // Otherwise it would quote requests, keys included.
		Concurrency:                  2 * config.MaxConnections, // Never reached: the gate refuses first, and in JSON.
		MaxRequestBodySize:           maxBody,
		ReadBufferSize:               maxHeaders,
		WriteBufferSize:              2 << 10, // Holds an order. Every connection has one.
		ReadTimeout:                  10 * time.Second,
		WriteTimeout:                 writeTimeout,
		IdleTimeout:                  2 * time.Minute,
		DisablePreParseMultipartForm: true,
		NoDefaultServerHeader:        true,
		CloseOnShutdown:              true,
	}
	return s
}

// Open gives the server its books, once. Until then it answers only about its own health.
func (s *Server) Open(books Books) {
	s.Books = books
	s.open.Store(true)
}

// Serve answers on the listener until Shutdown.
func (s *Server) Serve(listener net.Listener) error { return s.http.Serve(s.newGate(listener)) }

// Handle answers one request that has come by other means.
func (s *Server) Handle(request *fasthttp.RequestCtx) { s.http.Handler(request) }

// Drain tells load balancers and clients to go elsewhere. Requests are still served.
func (s *Server) Drain() { s.draining.Store(true) }

// Shutdown stops listening, and waits for the requests in progress.
func (s *Server) Shutdown(ctx context.Context) error {
	s.beginClose()
	return s.http.ShutdownWithContext(ctx)
}

func refuseUnreadable(ctx *fasthttp.RequestCtx, err error) {
	setRequestID(ctx)
	_, longHeaders := errors.AsType[*fasthttp.ErrSmallBuffer](err)
	switch {
	case errors.Is(err, fasthttp.ErrBodyTooLarge):
		discardRest(ctx.Conn())
		errBodyTooLarge.write(ctx)
	case longHeaders:
		discardRest(ctx.Conn())
		newProblem(fasthttp.StatusRequestHeaderFieldsTooLarge, "too_large", "the URL and headers may be at most 8 KiB").write(ctx)
	case errors.Is(err, os.ErrDeadlineExceeded):
		// A spare connection gets this too, and a request that crosses it must not read it as a refusal.
		newProblem(fasthttp.StatusRequestTimeout, "invalid_request", "the request did not arrive in time; send it again").write(ctx)
	default:
		invalid("", "the request is not valid HTTP").write(ctx)
	}
}

// discardRest lets a client finish sending, within reason. If the connection were closed under
// it, it would report a broken pipe instead of the refusal.
func discardRest(connection net.Conn) {
	const quiet, longest = 250 * time.Millisecond, 2 * time.Second
	scrap := make([]byte, 32<<10)
	for started := time.Now(); time.Since(started) < longest; {
		_ = connection.SetReadDeadline(time.Now().Add(quiet))
		if _, err := connection.Read(scrap); err != nil {
			return
		}
	}
}

func limitBody(header *fasthttp.RequestHeader) fasthttp.RequestConfig {
	return fasthttp.RequestConfig{MaxRequestBodySize: bodyLimit(header)}
}

func refuseOversized(ctx *fasthttp.RequestCtx) int {
	if ctx.Request.Header.ContentLength() <= bodyLimit(&ctx.Request.Header) {
		return fasthttp.StatusContinue
	}
	setRequestID(ctx)
	errBodyTooLarge.write(ctx)
	return errBodyTooLarge.Status
}
