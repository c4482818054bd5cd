package stack

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// BuildTill compiles the till command into dir, with any further flags of `go build`, and returns
// its path. It is for tests, whose working directory is inside the module.
func BuildTill(ctx context.Context, dir string, flags ...string) (string, error) {
	dir, err := makeDir(dir)
	if err != nil {
		return "", err
	}
	binary := filepath.Join(dir, "till")
	args := slices.Concat([]string{"build", "-buildvcs=false", "-ldflags=-w", "-o", binary}, flags, []string{"till/cmd/till"})
	if _, err := outputOf(ctx, "go", args...); err != nil {
		return "", fmt.Errorf("build till: %w", err)
	}
	return binary, nil
}

// ReleasedTill returns the path of the released till command, which scripts/released builds once
// for a checkout. Like BuildTill, it is for tests.
func ReleasedTill(ctx context.Context) (string, error) {
	root, err := outputOf(ctx, "go", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return "", fmt.Errorf("find the module: %w", err)
	}
	binary, err := outputOf(ctx, filepath.Join(root, "scripts", "released"))
	if err != nil {
		return "", fmt.Errorf("build the released till: %w", err)
	}
	return binary, nil
}

func outputOf(ctx context.Context, program string, args ...string) (string, error) {
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%w\n%s", err, &complaints)
	}
	return strings.TrimSpace(string(output)), nil
}
