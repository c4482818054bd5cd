// Package nodetest runs the repository's TypeScript from Go tests, which have the real servers.
//
// The package is the service's own, and no API.
package nodetest

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// Path returns where a file of the repository is.
func Path(name string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "..", "..", name)
}

var built sync.Map // By target, a func() ([]byte, error).

// Build brings a target of the Makefile up to date, once for a package's tests.
func Build(t testing.TB, target string) {
	t.Helper()
	once, _ := built.LoadOrStore(target, sync.OnceValues(func() ([]byte, error) { return build(target) }))
	if out, err := once.(func() ([]byte, error))(); err != nil {
		t.Fatalf("make %s: %v\n%s", target, err, out)
	}
}

func build(target string) ([]byte, error) {
	makefile, err := os.Open(Path("Makefile"))
	if err != nil {
		return nil, err
	}
	defer makefile.Close()
	if err := syscall.Flock(int(makefile.Fd()), syscall.LOCK_EX); err != nil { // Other packages' tests build too.
		return nil, err
	}
	for _, sources := range []string{"sdk/typescript", "examples/storefront", "server/openapi.yaml"} {
		if err := filepath.WalkDir(Path(sources), showToTestCache); err != nil {
			return nil, err
		}
	}
	return exec.Command("make", "-C", Path("."), target).CombinedOutput()
}

// showToTestCache makes `go test` run again after a change to a file that only Node reads.
func showToTestCache(path string, entry fs.DirEntry, err error) error {
	if err != nil {
		return err
	}
	if entry.Name() == "node_modules" || entry.Name() == "dist" {
		return filepath.SkipDir
	}
	_, err = os.Stat(path)
	return err
}

// Command prepares a program that ends with the test. Its only TILL_ variables are those given.
func Command(t testing.TB, dir string, env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "TILL_") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	cmd.Env = append(cmd.Env, env...)
	return cmd
}

// Run returns what a program prints, and ends the test if it fails.
func Run(t testing.TB, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd, complaints := Command(t, dir, env, program, args...), &bytes.Buffer{}
	cmd.Stderr = complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s%s", program, strings.Join(args, " "), err, out, complaints)
	}
	return strings.TrimSpace(string(out))
}
