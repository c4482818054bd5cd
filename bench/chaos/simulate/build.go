package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
)

const simulation = "till/bench/chaos/internal/simulation"

// An edit changes a source file for one build, and leaves it as it is on disk.
type edit struct{ file, old, new string }

// steadyRuntime takes from Go's runtime all that a seed cannot fix. Package synctest gives a virtual clock, but leaves
// the order of a map, a select, or timers that tie to chance, and lets real time preempt a goroutine, even as it prints.
var steadyRuntime = []edit{
	{"runtime/rand.go", "globalRand.state.Init(*seed)", "globalRand.state.Init([32]byte{})"},
	{"runtime/rand.go", "func rand() uint64 {", "func rand() uint64 {\nif b := getg().bubble; b != nil { return " + byTheClock + " }"},
	{"runtime/rand.go", "func cheaprand() uint32 {", "func cheaprand() uint32 {\nif b := getg().bubble; b != nil { return uint32(" + byTheClock + " >> 32) }"},
	{"runtime/proc.go", "func retake(now int64) uint32 {", "func retake(now int64) uint32 {\nif true { return 0 }"},
	{"runtime/proc.go", "pp.schedtick%61 == 0", "false"},
	// A context cancels its children in the order of their addresses, which differs from one process to the next.
	{"context/context.go", "children map[canceler]struct{}", "born int\nchildren map[canceler]int"},
	{"context/context.go", "make(map[canceler]struct{})", "make(map[canceler]int)"},
	{"context/context.go", "p.children[child] = struct{}{}", "p.children[child] = p.born\np.born++"},
	{"context/context.go", "for child := range c.children {", `eldestFirst := make([]canceler, c.born)
		for child, born := range c.children { eldestFirst[born] = child }
		for _, child := range eldestFirst {
			if child == nil { continue }`},
}

// byTheClock has no state, so it does not matter what the process has done before.
const byTheClock = "(uint64(b.now) * 0x9e3779b97f4a7c15)"

// build compiles the simulation into a folder, with some edits to till's own files, and returns the program.
func build(ctx context.Context, dir string, own ...edit) (string, error) {
	installed, project, err := findSources(ctx)
	if err != nil {
		return "", err
	}
	goRoot := filepath.Join(dir, "go") // A toolchain in the module cache can be overlaid only under another name.
	if err := os.Symlink(installed, goRoot); err != nil && !os.IsExist(err) {
		return "", err
	}
	edited := map[string]string{}
	if err := errors.Join(apply(edited, filepath.Join(goRoot, "src"), steadyRuntime), apply(edited, project, own)); err != nil {
		return "", err
	}
	overlay, err := writeOverlay(dir, edited)
	if err != nil {
		return "", err
	}
	program := filepath.Join(dir, "simulation")
	compile := exec.CommandContext(ctx, filepath.Join(goRoot, "bin", "go"), "test", "-c", "-vet=off", "-trimpath", "-ldflags=-w",
		"-tags", "simulation", "-overlay", overlay, "-o", program, simulation)
	compile.Env = append(os.Environ(), "GOROOT="+goRoot, "GOTOOLCHAIN=local", "CGO_ENABLED=0")
	if said, err := compile.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build the simulation: %w\n%s", err, said)
	}
	return program, nil
}

// findSources returns the folders of Go and of till.
func findSources(ctx context.Context) (goRoot, project string, err error) {
	places, err := exec.CommandContext(ctx, "go", "env", "GOROOT", "GOMOD").Output()
	goRoot, goMod, _ := strings.Cut(strings.TrimSpace(string(places)), "\n")
	return goRoot, filepath.Dir(goMod), err
}

// apply makes edits to the files of a folder, and keeps their texts by path.
func apply(edited map[string]string, folder string, edits []edit) error {
	for _, e := range edits {
		path := filepath.Join(folder, e.file)
		if edited[path] == "" {
			text, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			edited[path] = string(text)
		}
		if strings.Count(edited[path], e.old) != 1 {
			return fmt.Errorf("%s has changed: the simulation expects %q in it, once", e.file, e.old)
		}
		edited[path] = strings.Replace(edited[path], e.old, e.new, 1)
	}
	return nil
}

func writeOverlay(dir string, edited map[string]string) (string, error) {
	var overlay struct{ Replace map[string]string }
	overlay.Replace = map[string]string{}
	for path, text := range edited {
		overlay.Replace[path] = filepath.Join(dir, fmt.Sprint(len(overlay.Replace), ".go"))
		if err := os.WriteFile(overlay.Replace[path], []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	path := filepath.Join(dir, "overlay.json")
	encoded, err := json.Marshal(overlay)
	return path, errors.Join(err, os.WriteFile(path, encoded, 0o600))
}
