package tilltest

import (
	"context"
	"sync"
	"testing"

	"till/stack"
)

var buildBinary = sync.OnceValues(func() (string, error) { return stack.BuildTill(context.Background(), dir) })

// Binary returns the path of the till command, which is built once for a package's tests.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := buildBinary()
	Must(t, err)
	return path
}
