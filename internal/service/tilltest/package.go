package tilltest

import (
	"context"
	"os"
	"slices"
	"sync"
	"testing"
)

var packageCleanups struct {
	sync.Mutex
	steps []func()
}

// ForPackage returns a test that lasts until Main ends, for starting stores and servers that
// many tests share. A failure to start them is t's.
func ForPackage(t testing.TB) testing.TB { return packageTest{t} }

type packageTest struct{ testing.TB }

func (packageTest) Context() context.Context { return context.Background() }

func (packageTest) Failed() bool { return false }

func (p packageTest) TempDir() string {
	path, err := os.MkdirTemp(dir, "")
	Must(p, err)
	return path
}

func (packageTest) Cleanup(step func()) {
	packageCleanups.Lock()
	defer packageCleanups.Unlock()
	packageCleanups.steps = append(packageCleanups.steps, step)
}

func endPackage() {
	for _, step := range slices.Backward(packageCleanups.steps) {
		step()
	}
}
