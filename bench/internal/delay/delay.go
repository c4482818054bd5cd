// Package delay makes a server on loopback seem far away.
package delay

import (
	"context"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	pieceBytes     = 32 << 10
	piecesInFlight = 1024 // In each direction of a connection. Past that, the sender waits.
	dialTimeout    = 5 * time.Second
)

// A Proxy passes TCP connections on, and holds every byte back for the same time in each
// direction. Bytes do not wait for each other, so a pipeline pays the delay once.
type Proxy struct {
	listener net.Listener
	target   string
	eachWay  atomic.Int64 // A time.Duration.
	stop     context.CancelFunc
	running  sync.WaitGroup
}

// A piece is what one read returned.
type piece struct {
	bytes []byte
	due   time.Time
}

// Start starts a proxy to target on a free loopback port, with no delay yet.
func Start(target string) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Proxy{listener: listener, target: target, stop: stop}
	p.running.Go(func() { p.accept(ctx) })
	return p, nil
}

// Addr returns the host and port to connect to.
func (p *Proxy) Addr() string { return p.listener.Addr().String() }

// Set changes the delay, on open connections too.
func (p *Proxy) Set(eachWay time.Duration) { p.eachWay.Store(int64(eachWay)) }

// Close ends every connection, and waits for that.
func (p *Proxy) Close() {
	p.listener.Close()
	p.stop()
	p.running.Wait()
}

func (p *Proxy) accept(ctx context.Context) {
	for {
		near, err := p.listener.Accept()
		if err != nil {
			return
		}
		p.running.Go(func() { p.link(ctx, near) })
	}
}

// link lasts until either side has closed and what it sent has arrived.
func (p *Proxy) link(ctx context.Context, near net.Conn) {
	defer near.Close()
	far, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", p.target)
	if err != nil {
		return
	}
	defer far.Close()

	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	for from, to := range map[net.Conn]net.Conn{near: far, far: near} {
		inFlight := make(chan piece, piecesInFlight)
		p.running.Go(func() { p.receive(ctx, from, inFlight) })
		p.running.Go(func() {
			deliver(inFlight, to)
			hangUp()
		})
	}
	<-ctx.Done()
}

func (p *Proxy) receive(ctx context.Context, from net.Conn, inFlight chan<- piece) {
	defer close(inFlight)
	buffer := make([]byte, pieceBytes)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		due := time.Now().Add(time.Duration(p.eachWay.Load()))
		select {
		case inFlight <- piece{slices.Clone(buffer[:n]), due}:
		case <-ctx.Done():
			return
		}
	}
}

func deliver(inFlight <-chan piece, to net.Conn) {
	for next := range inFlight {
		time.Sleep(time.Until(next.due))
		if _, err := to.Write(next.bytes); err != nil {
			return
		}
	}
}
