package tilltest

import (
	"context"
	"io"
	"math"
	"net"
	"sync/atomic"
	"testing"
)

// A Forwarder is one loopback address in front of a store, like a load balancer or a DNS name.
type Forwarder struct {
	listener net.Listener
	target   atomic.Pointer[string]
	frozen   atomic.Bool
	sent     atomic.Int64
	freezeAt atomic.Int64 // A value of sent, or 0.
	places   atomic.Int64 // For new connections.
	cut      func()
}

// Forward starts passing connections on to the address, until the test ends.
func Forward(t testing.TB, address string) *Forwarder {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	Must(t, err)
	ctx, stop := context.WithCancel(context.Background())
	f := &Forwarder{listener: listener, cut: stop}
	t.Cleanup(f.Cut)
	f.Retarget(address)
	f.Admit(math.MaxInt64)
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go f.join(ctx, client)
		}
	}()
	return f
}

// Addr returns the host and port to connect to.
func (f *Forwarder) Addr() string { return f.listener.Addr().String() }

// Retarget sends new connections elsewhere. Those that are open stay where they are.
func (f *Forwarder) Retarget(address string) { f.target.Store(&address) }

// Admit lets in only so many more connections, and closes the rest.
func (f *Forwarder) Admit(connections int64) { f.places.Store(connections) }

// Cut closes every connection, and takes no more.
func (f *Forwarder) Cut() {
	f.cut()
	f.listener.Close()
}

// Freeze keeps every connection open, and passes nothing on from now on.
func (f *Forwarder) Freeze() { f.frozen.Store(true) }

// Sent returns how many bytes the clients have sent to the store.
func (f *Forwarder) Sent() int64 { return f.sent.Load() }

// FreezeAfter freezes once that many more have passed, even in the middle of a message.
func (f *Forwarder) FreezeAfter(bytes int64) { f.freezeAt.Store(f.Sent() + bytes) }

// Frozen reports whether it has stopped passing anything on.
func (f *Forwarder) Frozen() bool { return f.frozen.Load() }

func (f *Forwarder) join(ctx context.Context, client net.Conn) {
	defer client.Close()
	if f.places.Add(-1) < 0 {
		return
	}
	store, err := new(net.Dialer).DialContext(ctx, "tcp", *f.target.Load())
	if err != nil {
		return
	}
	defer store.Close()
	ctx, ended := context.WithCancel(ctx)
	defer ended()
	pass := func(to io.Writer, from net.Conn) {
		_, _ = io.Copy(unlessFrozen{to, f}, from)
		if !f.frozen.Load() {
			ended()
		}
	}
	go pass(counted{store, f}, client)
	go pass(client, store)
	<-ctx.Done()
}

type unlessFrozen struct {
	to        io.Writer
	forwarder *Forwarder
}

func (u unlessFrozen) Write(data []byte) (int, error) {
	if u.forwarder.frozen.Load() {
		return len(data), nil
	}
	return u.to.Write(data)
}

type counted struct {
	to        io.Writer
	forwarder *Forwarder
}

func (c counted) Write(data []byte) (int, error) {
	f, size := c.forwarder, int64(len(data))
	sent, limit := f.sent.Add(size), f.freezeAt.Load()
	if limit == 0 || sent < limit {
		return c.to.Write(data)
	}
	f.Freeze()
	_, err := c.to.Write(data[:max(0, size-(sent-limit))])
	return len(data), err
}
