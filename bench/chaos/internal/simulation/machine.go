package simulation

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/valyala/fasthttp"

	"till/bench/chaos/internal/memory"
	"till/internal/engine"
	"till/internal/gather"
	"till/internal/ticket"
	"till/server"
)

const adminKey = "simulated"

const errNoServer memory.UnansweredError = "the server is not running"

// A machine is where a server runs, and runs again once it has died.
type machine struct {
	world *world
	name  string

	process     *process // Nil while none runs.
	skew        time.Duration
	frozenUntil time.Time
	// committing tells whoever listens of a commit, just before it is sent.
	committing chan struct{}
	// otherRedis is a deposed primary that it still uses, or nil.
	otherRedis *memory.Redis
}

// A process is one life of a server. Its goroutines cannot be stopped, so it dies and freezes by being
// cut off from all else.
type process struct {
	*machine
	engine *engine.Engine // Nil while it starts.
	server *server.Server
}

func (p *process) isDead() bool { return p.process != p }

func (m *machine) now() time.Time { return time.Now().Add(m.skew) }

func (m *machine) awaitThaw() {
	for time.Now().Before(m.frozenUntil) {
		time.Sleep(time.Until(m.frozenUntil))
	}
}

func (m *machine) start() {
	if m.process != nil {
		return
	}
	w, p := m.world, &process{machine: m}
	m.process = p
	w.trace.say(m.name, "starts")
	rush, log := &gather.Rush{}, w.trace.logOf(m.name)
	running := engine.Start(context.Background(), engine.Config{
		Redis:  &memory.RedisClient{Link: linkTo(p, toRedis, func() *memory.Redis { return cmp.Or(m.otherRedis, w.redis) }), Now: m.now},
		Ledger: &memory.LedgerClient{Link: linkTo(p, toLedger, func() *memory.Ledger { return w.ledger }), Now: m.now},
		Log:    log, Rush: rush, Now: m.now, OutboxCap: w.outboxCap,
	})
	tickets, _ := ticket.NewOffice(nil) // Any secret will do, and shoptest.Mark has none.
	p.engine, p.server = running, server.New(server.Config{Rush: rush, AdminKey: adminKey, Log: log})
	p.server.Open(server.Books{Engine: running, Tickets: tickets})
	if p.isDead() {
		p.stop()
	}
}

func (m *machine) kill() {
	if p := m.process; p != nil {
		m.world.trace.say(m.name, "dies")
		m.process = nil
		p.stop()
	}
}

func (p *process) stop() {
	if p.engine != nil {
		atOnce, cancel := context.WithCancel(context.Background())
		cancel()
		p.engine.Close(atOnce)
	}
}

// RoundTrip takes a client's request to the server that its host names.
func (w *world) RoundTrip(request *http.Request) (*http.Response, error) {
	m := w.servers[slices.IndexFunc(w.servers, func(m *machine) bool { return m.name == request.URL.Host })]
	call := &fasthttp.RequestCtx{}
	call.Request.Header.SetMethod(request.Method)
	call.Request.SetRequestURI(request.URL.RequestURI())
	for name, values := range request.Header {
		call.Request.Header.Set(name, values[0])
	}
	if request.Body != nil {
		body, _ := io.ReadAll(request.Body) // It is in memory.
		call.Request.SetBodyRaw(body)
	}
	answered := make(chan error, 1)
	go func() { answered <- m.serve(call) }()
	select {
	case <-request.Context().Done():
		return nil, request.Context().Err()
	case err := <-answered:
		if err != nil {
			return nil, err
		}
	}
	response := &http.Response{StatusCode: call.Response.StatusCode(), Header: http.Header{}, Request: request}
	for name, value := range call.Response.Header.All() {
		response.Header.Add(string(name), string(value))
	}
	response.Body = io.NopCloser(bytes.NewReader(call.Response.Body()))
	return response, nil
}

func (m *machine) serve(call *fasthttp.RequestCtx) error {
	w, began := m.world, time.Now()
	time.Sleep(w.between(0, time.Millisecond))
	m.awaitThaw()
	p := m.process
	if p == nil || p.server == nil {
		return errNoServer
	}
	p.server.Handle(call)
	if m.awaitThaw(); p.isDead() {
		return errNoServer
	}
	if w.trace.Routine || w.trace.Out != nil && !call.IsGet() {
		w.trace.say(m.name, "answers %d after %v: %s %s %s", call.Response.StatusCode(), time.Since(began).Round(time.Millisecond),
			call.Method(), call.RequestURI(), call.Request.Header.Peek("Idempotency-Key"))
	}
	return nil
}
