package engine_test

import (
	"bytes"
	"net"
	"sync/atomic"
	"testing"

	"till/internal/service"
	"till/internal/service/tilltest"
)

// A lossyLink stands between a server and Redis, and hangs up instead of passing on one reply.
type lossyLink struct {
	url  string
	lose atomic.Pointer[string] // The reply to lose is that to the next step that contains this.
}

func newLossyLink(t *testing.T, redisAddr string) *lossyLink {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	link := &lossyLink{url: "redis://" + listener.Addr().String()}
	go func() {
		for server, err := listener.Accept(); err == nil; server, err = listener.Accept() {
			go link.carry(server, redisAddr)
		}
	}()
	return link
}

func (l *lossyLink) carry(server net.Conn, redisAddr string) {
	defer server.Close()
	redis, err := net.Dial("tcp", redisAddr)
	if err != nil {
		return
	}
	defer redis.Close()
	var doomed atomic.Bool
	go func() {
		for call := make([]byte, 64<<10); ; {
			n, err := server.Read(call)
			if lose := l.lose.Load(); err != nil {
				return
			} else if lose != nil && bytes.Contains(call[:n], []byte(*lose)) && l.lose.CompareAndSwap(lose, nil) {
				doomed.Store(true)
			}
			_, _ = redis.Write(call[:n])
		}
	}()
	for reply := make([]byte, 64<<10); ; {
		n, err := redis.Read(reply)
		if err != nil || doomed.Load() && bytes.Contains(reply[:n], []byte("decided")) {
			return
		}
		_, _ = server.Write(reply[:n])
	}
}

func TestAWriteWithoutAKeyHappensOnceThoughItsReplyIsLost(t *testing.T) {
	stores := tilltest.NewStores(t)
	link := newLossyLink(t, stores.Redis.Addr())
	s := stores.Serve(t, func(c *service.Config) { c.RedisURL = link.url }).OpenStall(t, sync)
	hold := "/orders/" + s.Hold("first").Want(201).Text("id")

	for _, write := range []struct {
		event, method, path, body, answer string
		status                            int
	}{
		{"item.saved", "PUT", "/items/hat", `{"name": "Hat", "price": 3, "initial_stock": 2}`, `{"name": "Hat", "available": 2}`, 201},
		{"order.extended", "POST", hold + "/extend", `{"hold_seconds": 600}`, `{"status": "held"}`, 200},
	} {
		count := func() int64 {
			return stores.SQL(t, "SELECT count(*) FROM till.events WHERE type = $1", write.event)[0][0].(int64)
		}
		s.AwaitRedis()
		before := count()
		link.lose.Store(&write.event)
		response := s.Call(write.method, write.path, "", write.body).Want(write.status, write.answer)
		if link.lose.Load() != nil {
			t.Fatalf("no reply with %s was lost", write.event)
		}
		if added := count() - before; added != 1 || response.Header.Get("Idempotent-Replayed") != "" {
			t.Errorf("%d events of type %s, and headers %v", added, write.event, response.Header)
		}
	}
}

// The first call may yet run, so the second one's refusal would be no promise.
func TestARefusalAfterALostReplyIsWithheld(t *testing.T) {
	stores := tilltest.NewStores(t)
	link := newLossyLink(t, stores.Redis.Addr())
	s := stores.Serve(t, func(c *service.Config) { c.RedisURL = link.url }).OpenStall(t, async)
	const unknown = `{"customer": "greedy", "payment": "external", "lines": [{"sku": "nonesuch", "quantity": 1}]}`
	link.lose.Store(new("greedy"))
	s.Call("POST", "/orders", "key", unknown).Want(503)
	s.Call("POST", "/orders", "key", unknown).Want(404, `{"code": "item_not_found"}`)
}
