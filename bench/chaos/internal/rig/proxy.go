package rig

import (
	"context"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// A proxy stands between one server and Redis, so that a fault can cut or redirect that server alone.
type proxy struct {
	listener net.Listener
	trap     atomic.Pointer[trap]

	mu     sync.Mutex
	target string
	links  context.Context // Ends when the open connections must.
	cut    context.CancelFunc
}

// A trap sees each piece of what a server sends. If it returns a function, Redis still gets the
// piece, but when the reply comes the function is called and the connection is closed instead.
type trap func(request []byte) (sprung func())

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

// redirect closes the open connections and sends new ones to target.
func (p *proxy) redirect(target string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut()
	p.target = target
	p.links, p.cut = context.WithCancel(context.Background())
}

func (p *proxy) close() {
	p.listener.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut()
}

func (p *proxy) link(server net.Conn) {
	defer server.Close()
	p.mu.Lock()
	target, links := p.target, p.links
	p.mu.Unlock()
	redis, err := net.DialTimeout("tcp", target, time.Second)
	if err != nil {
		return
	}
	defer redis.Close()
	defer context.AfterFunc(links, func() { redis.Close() })()

	sprung := make(chan func(), 1)
	go func() {
		defer redis.Close()
		_, _ = io.Copy(writerFunc(func(request []byte) (int, error) {
			if trap := p.trap.Load(); trap != nil && len(sprung) == 0 {
				if then := (*trap)(request); then != nil {
					sprung <- then
				}
			}
			return redis.Write(request)
		}), server)
	}()
	_, _ = io.Copy(writerFunc(func(reply []byte) (int, error) {
		if len(sprung) > 0 {
			return 0, io.ErrClosedPipe
		}
		return server.Write(reply)
	}), redis)
	if len(sprung) > 0 {
		(<-sprung)()
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
