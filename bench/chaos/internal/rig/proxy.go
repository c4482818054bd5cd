package rig

import (
	"context"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// A proxy stands between one server and one store, so that a fault can cut, stall or redirect that
// server alone.
type proxy struct {
	listener net.Listener
	trap     atomic.Pointer[trap]
	snag     atomic.Pointer[snag]
	gate     gate

	mu     sync.Mutex
	target string
	links  context.Context // Ends when the open connections must.
	cut    context.CancelFunc
}

// A trap sees each piece of what a server sends. If it returns a function, the store still gets the
// piece, but when the reply comes the function is called and the connection is closed instead.
type trap func(request []byte) (sprung func())

// A snag sees each piece of what a server sends inside a Postgres transaction. To catch one, it shuts
// the gate, and says how many of the piece's bytes got through before.
type snag func(request []byte) (passed int, caught bool)

func startProxy(target string) (*proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &proxy{listener: listener, cut: func() {}}
	p.redirect(target)
	go func() {
		for {
			server, err := listener.Accept()
			if err != nil {
				return
			}
			go p.link(server)
		}
	}()
	return p, nil
}

func (p *proxy) addr() string { return p.listener.Addr().String() }

// redirect closes the open connections and sends new ones to target.
func (p *proxy) redirect(target string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut()
	p.target = target
	p.links, p.cut = context.WithCancel(context.Background())
}

// retarget sends new connections to target and leaves the open ones, as a change in DNS does.
func (p *proxy) retarget(target string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.target = target
}

func (p *proxy) close() {
	p.listener.Close()
	p.gate.open()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut()
}

func (p *proxy) link(server net.Conn) {
	defer server.Close()
	p.gate.pass()
	p.mu.Lock()
	target, links := p.target, p.links
	p.mu.Unlock()
	store, err := net.DialTimeout("tcp", target, time.Second)
	if err != nil {
		return
	}
	defer store.Close()
	defer context.AfterFunc(links, func() { store.Close() })()

	l := &link{proxy: p, server: server, store: store, sprung: make(chan func(), 1)}
	go func() {
		_, _ = io.Copy(writerFunc(l.sendRequest), server)
		p.gate.pass() // A hang-up cannot get through either.
		store.Close()
	}()
	_, _ = io.Copy(writerFunc(l.sendReply), store)
	p.gate.pass()
	if len(l.sprung) > 0 {
		(<-l.sprung)()
	}
}

// A link is one connection through a proxy.
type link struct {
	proxy         *proxy
	server, store net.Conn
	sprung        chan func()
	inTransaction atomic.Bool
}

func (l *link) sendRequest(request []byte) (passed int, err error) {
	if trap := l.proxy.trap.Load(); trap != nil && len(l.sprung) == 0 {
		if then := (*trap)(request); then != nil {
			l.sprung <- then
		}
	}
	if snag := l.proxy.snag.Load(); snag != nil && l.inTransaction.Load() {
		if length, caught := (*snag)(request); caught {
			if passed, err = l.store.Write(request[:length]); err != nil {
				return passed, err
			}
		}
	}
	l.proxy.gate.pass()
	rest, err := l.store.Write(request[passed:])
	return passed + rest, err
}

func (l *link) sendReply(reply []byte) (int, error) {
	if len(l.sprung) > 0 {
		return 0, io.ErrClosedPipe
	}
	const readyForQuery = "Z\x00\x00\x00\x05" // Postgres ends a reply with this and its transaction's status.
	if last := len(reply) - 1; last >= len(readyForQuery) && string(reply[last-len(readyForQuery):last]) == readyForQuery {
		l.inTransaction.Store(reply[last] == 'T')
	}
	l.proxy.gate.pass()
	return l.server.Write(reply)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// A gate holds up all that would pass while it is shut, and loses none of it.
type gate struct{ opened atomic.Pointer[chan struct{}] }

func (g *gate) shut() { g.opened.CompareAndSwap(nil, new(make(chan struct{}))) }

func (g *gate) open() {
	if opened := g.opened.Swap(nil); opened != nil {
		close(*opened)
	}
}

func (g *gate) pass() {
	if opened := g.opened.Load(); opened != nil {
		<-*opened
	}
}
