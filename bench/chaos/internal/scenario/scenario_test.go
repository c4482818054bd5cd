package scenario

import (
	"strings"
	"testing"

	"till/bench/chaos/internal/rig"
)

func TestFileAsAnEditorSavesIt(t *testing.T) {
	s, err := parse("\uFEFF# A title\r\n\r\nRedis  Cluster\r\n\tAT 0.5s Move-Slots for 1s # why\r\nat 2s kill-primary")
	want := "redis cluster\nat 500ms move-slots for 1s\nat 2s kill-primary\n"
	if err != nil || s.String() != want {
		t.Errorf("got %q and error %v, want %q", s, err, want)
	}
}

func TestBadFileNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing":               "this has 0",
		"\nkill-redis":            "line 2: \"kill-redis\" is not `at TIME",
		"at 1 flush-redis":        `"1" is not a time`,
		"at -1s flush-redis":      `"-1s" is not a time`,
		"at 1s kill-redis for 1h": `"1h" is not a time`,
		strings.Repeat("at 1s kill-redis for 3m\n", 2): "5m0s in all",
		"at 1s burn-redis":                         "not one of the faults: kill-redis,",
		"at 1s kill-redis":                         "needs a duration",
		"at 1s flush-redis for 1s":                 "takes no duration",
		"at 1s move-slots for 1s":                  "needs the line `redis cluster`",
		"a\x00t\x00":                               "not UTF-8",
		strings.Repeat("at 1s flush-redis\n", 101): "this has 101",
		strings.Repeat("#", maxFile+1):             "64 KiB",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: error %v, want %q", text, err, want)
		}
	}
	if _, err := Load("kill-rdis"); err == nil || !strings.Contains(err.Error(), "kill-redis") {
		t.Errorf("a misspelt name: error %v, want the list of names", err)
	}
}

func TestEveryFaultIsInABuiltInScenario(t *testing.T) {
	used := map[string]bool{}
	for _, name := range Names() {
		s, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, step := range s.Steps {
			used[step.Fault.Name] = true
		}
	}
	for _, fault := range rig.Faults() {
		if !used[fault.Name] {
			t.Errorf("no scenario has %s", fault.Name)
		}
	}
}

func TestRandomScenarioFollowsItsSeedAndCanBeSaved(t *testing.T) {
	seen, lossy := map[string]bool{}, 0
	for seed := range uint64(100) {
		text := Random(seed, false).String()
		saved, err := parse(text)
		if err != nil || saved.String() != text || Random(seed, false).String() != text {
			t.Fatalf("seed %d: %q came back as %q, error %v", seed, text, saved, err)
		}
		if seen[text] = true; saved.LosesData() {
			lossy++
		}
		if kept := Random(seed, true); kept.LosesData() {
			t.Errorf("seed %d should keep the data:\n%s", seed, kept)
		}
	}
	if len(seen) != 100 || lossy < 50 {
		t.Errorf("100 seeds gave %d scenarios, %d of which lose data", len(seen), lossy)
	}
}
