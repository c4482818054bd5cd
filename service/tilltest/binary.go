package tilltest

import (
	"context"
	"sync"
	"testing"

	"till/stack"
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
