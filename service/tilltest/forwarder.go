package tilltest

import (
	"context"
	"io"
	"net"
	"sync/atomic"
	"testing"
)

// A Forwarder is one loopback address in front of a store, like a load balancer or a DNS name.
type Forwarder struct {
	listener net.Listener
	target   atomic.Pointer[string]
	frozen   atomic.Bool
}

// Forward starts passing connections on to the address, until the test ends.
func Forward(t testing.TB, address string) *Forwarder {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	Must(t, err)
	ctx, stop := context.WithCancel(context.Background())
	t.Cleanup(func() {
		stop()
		listener.Close()
	})
	f := &Forwarder{listener: listener}
	f.Retarget(address)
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

// Freeze keeps every connection open, and passes nothing on from now on.
func (f *Forwarder) Freeze() { f.frozen.Store(true) }

func (f *Forwarder) join(ctx context.Context, client net.Conn) {
	defer client.Close()
	store, err := new(net.Dialer).DialContext(ctx, "tcp", *f.target.Load())
	if err != nil {
		return
	}
	defer store.Close()
	ctx, ended := context.WithCancel(ctx)
	defer ended()
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(unlessFrozen{to, f}, from)
		if !f.frozen.Load() {
			ended()
		}
	}
	go pass(store, client)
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
