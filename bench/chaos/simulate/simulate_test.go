package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func mustBuild(t *testing.T) string {
	t.Helper()
	program, err := build(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestTheFixedSeedsPass(t *testing.T) {
	seeds := seedsFrom(1, 500)
	for _, b := range found {
		seeds = append(seeds, b.seed)
	}
	failures, played := explore(t.Context(), mustBuild(t), seeds, shownFailures)
	for _, f := range failures {
		t.Errorf("%v\nto see it: make simulate ARGS='-trace -seed %d'", f, f.seed)
	}
	if played != len(seeds) {
		t.Errorf("%d of %d were played", played, len(seeds))
	}
}

func TestTheSteeredRacesEndWell(t *testing.T) {
	said, err := exec.CommandContext(t.Context(), mustBuild(t), "-test.v", "-test.skip=TestSeeds").CombinedOutput()
	if err != nil || !strings.Contains(string(said), "--- PASS") {
		t.Errorf("%v\n%s", err, said)
	}
}

// A seed is played alone, and then after others in a process that has to share its core.
func TestASeedReplaysExactly(t *testing.T) {
	program, seeds := mustBuild(t), seedsFrom(1, 12)
	trace := func(seeds ...uint64) string {
		said, err := play(t.Context(), program, seeds, "-trace", "-routine")
		if err != nil {
			t.Fatalf("%v\n%s", err, said)
		}
		return said
	}
	var apart strings.Builder
	for _, seed := range seeds {
		apart.WriteString(trace(seed))
	}
	go explore(t.Context(), program, seedsFrom(100, 200), 1)
	first, second := strings.Split(apart.String(), "\n"), strings.Split(trace(seeds...), "\n")
	for i := range min(len(first), len(second)) {
		if first[i] != second[i] {
			t.Fatalf("the traces part at line %d:\n%s\n%s", i+1, first[i], second[i])
		}
	}
	if len(first) != len(second) || len(first) < 1000*len(seeds) {
		t.Errorf("the traces have %d and %d lines", len(first), len(second))
	}
}

// Each bug takes a build, so only the quickest is hunted here. `make simulate ARGS=-bugs` does all.
func TestPlantedBugsAreCaught(t *testing.T) {
	for _, b := range slices.Concat(planted, misruled, found) {
		if err := apply(map[string]string{}, "../../..", []edit{b.edit}); err != nil {
			t.Errorf("%s: %v", b.name, err)
		}
	}
	for _, b := range rare {
		if err := apply(map[string]string{}, "../../..", []edit{b.edit}); err != nil {
			t.Errorf("%s: %v", b.name, err)
		}
	}
	early := planted[slices.IndexFunc(planted, func(b bug) bool { return b.name == "a sync answer before the commit" })]
	if shown, _, err := early.hunt(t.Context(), t.TempDir()); err != nil || !strings.Contains(shown.problems, "FAILED") {
		t.Errorf("the hunt ends with %v, and %v", shown, err)
	}
}
