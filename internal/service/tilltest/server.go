package tilltest

import (
	"bytes"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"till/client"
	"till/internal/service"
)

// AdminKey is the admin key of every Server.
const AdminKey = "test-admin-key-of-24-bytes"

// A Server is a till in the test's own process. It stops with the test, if not before.
type Server struct {
	*service.Service
	Client *client.Client
	url    string
	log    *logBuffer
}

// URL returns the base address of the API.
func (s *Server) URL() string { return s.url }

// Serve starts a server on the stores. Each option may edit its configuration first.
func (s *Stores) Serve(t testing.TB, options ...func(*service.Config)) *Server {
	t.Helper()
	server := &Server{log: &logBuffer{}}
	config := service.Config{
		Listen: "127.0.0.1:0", RedisURL: s.Redis.URL(), PostgresURL: s.PostgresURL, AdminKey: AdminKey,
		Log: slog.New(slog.NewTextHandler(server.log, nil)), Metrics: true,
	}
	config.Engine.OutagePatience = 4 * Patience // A busy machine is no outage.
	for _, option := range options {
		option(&config)
	}
	var err error
	server.Service, err = service.Start(t.Context(), config)
	Must(t, err)
	server.url = server.Service.URL()
	t.Cleanup(func() {
		if server.Stop(); t.Failed() {
			t.Logf("log of %s:\n%s", server.URL(), server.Log())
		}
	})
	server.Client = NewClient(t, config.AdminKey, server.URL())
	return server
}

// NewClient returns a client that retries for as long as a test waits.
func NewClient(t testing.TB, key string, urls ...string) *client.Client {
	t.Helper()
	till, err := client.New(client.Config{URLs: urls, Key: key, RetryFor: Patience, AttemptTimeout: Patience})
	Must(t, err)
	t.Cleanup(till.CloseIdleConnections)
	return till
}

// Log returns what the server has logged.
func (s *Server) Log() string {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	return s.log.text.String()
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}

// A Clock is a time for shops to live by, which stands still until the test moves it.
type Clock struct{ millis atomic.Int64 }

// NewClock returns a clock at an RFC 3339 time.
func NewClock(t testing.TB, at string) *Clock {
	t.Helper()
	c := &Clock{}
	c.Set(t, at)
	return c
}

// Set moves the clock to an RFC 3339 time.
func (c *Clock) Set(t testing.TB, at string) {
	t.Helper()
	parsed, err := time.Parse(time.RFC3339, at)
	Must(t, err)
	c.millis.Store(parsed.UnixMilli())
}

// Advance moves the clock on.
func (c *Clock) Advance(by time.Duration) { c.millis.Add(by.Milliseconds()) }

// Now reads the clock.
func (c *Clock) Now() time.Time { return time.UnixMilli(c.millis.Load()) }

// Use is an option for Serve.
func (c *Clock) Use(config *service.Config) { config.Engine.Now = c.Now }
