package tilltest

import (
	"context"
	"sync"
	"testing"

	"till/internal/stack"
)

var (
	buildBinary  = sync.OnceValues(func() (string, error) { return stack.BuildTill(context.Background(), dir) })
	findReleased = sync.OnceValues(func() (string, error) { return stack.ReleasedTill(context.Background()) })
)

// Binary returns the path of the till command, which is built once for a package's tests.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := buildBinary()
	Must(t, err)
	return path
}

// ReleasedBinary returns the path of the released till command, which is built once for a checkout.
func ReleasedBinary(t testing.TB) string {
	t.Helper()
	path, err := findReleased()
	Must(t, err)
	return path
}

// ServeReleased starts the released till on the stores. The Server has no Service: the process stands for it.
func (s *Stores) ServeReleased(t testing.TB) (*Server, *stack.Till) {
	t.Helper()
	log := &logBuffer{}
	process, err := stack.StartTill(t.Context(), stack.TillOptions{
		Binary: ReleasedBinary(t), RedisURL: s.Redis.URL(), PostgresURL: s.PostgresURL, AdminKey: AdminKey, Log: log,
	})
	Must(t, err)
	server := &Server{Client: NewClient(t, AdminKey, process.URL()), url: process.URL(), log: log}
	t.Cleanup(func() {
		if process.Kill(); t.Failed() {
			t.Logf("log of the released server:\n%s", server.Log())
		}
	})
	return server, process
}
