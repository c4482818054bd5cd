// Package scenario reads, writes and invents scripts of timed faults.
package scenario

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"till/bench/chaos/internal/rig"
)

const (
	maxFile      = 64 << 10
	maxSteps     = 100
	maxBusyShops = 500
	maxTime      = 5 * time.Minute
)

//go:embed builtin/*.txt
var builtin embed.FS

// A Scenario is a deployment and what happens to it.
type Scenario struct {
	Name      string
	Layout    rig.Layout
	PgBouncer bool
	BusyShops int // Sync shops that sell flat out, beside the usual ones, until the faults are over.
	Steps     []Step
}

// A Step is a fault, when it strikes after the traffic starts, and how long it lasts.
type Step struct {
	At    time.Duration
	Fault rig.Fault
	For   time.Duration
}

// Names lists the built-in scenarios.
func Names() []string {
	paths, _ := fs.Glob(builtin, "builtin/*.txt")
	for i, path := range paths {
		paths[i] = nameOf(path)
	}
	return paths
}

// Load returns the built-in scenario of that name, or else reads the file.
func Load(nameOrPath string) (Scenario, error) {
	file, err := builtin.Open("builtin/" + nameOrPath + ".txt")
	if err != nil {
		file, err = os.Open(nameOrPath)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Scenario{}, fmt.Errorf("%s is not a file, nor one of: random, %s", nameOrPath, strings.Join(Names(), ", "))
	} else if err != nil {
		return Scenario{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if err != nil {
		return Scenario{}, err
	}
	s, err := parse(string(text))
	if err != nil {
		return Scenario{}, fmt.Errorf("%s: %w", nameOrPath, err)
	}
	s.Name = nameOf(nameOrPath)
	return s, nil
}

func nameOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func parse(text string) (Scenario, error) {
	s := Scenario{Layout: rig.Single}
	if len(text) > maxFile {
		return s, fmt.Errorf("a scenario may be %d KiB at most", maxFile>>10)
	}
	if strings.ContainsRune(text, 0) {
		return s, errors.New("this is not UTF-8 text")
	}
	for i, line := range strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if err := s.parseLine(strings.Fields(strings.ToLower(line))); err != nil {
			return s, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if len(s.Steps) == 0 || len(s.Steps) > maxSteps {
		return s, fmt.Errorf("a scenario has 1 to %d faults, and this has %d", maxSteps, len(s.Steps))
	}
	var total time.Duration
	for _, step := range s.Steps {
		if total += step.For; total > maxTime {
			return s, fmt.Errorf("the faults may last %v in all", maxTime)
		}
		if !step.Fault.AppliesTo(s.Layout) {
			return s, fmt.Errorf("%s needs the line `redis %s`", step.Fault.Name, step.Fault.Layouts[0])
		}
	}
	return s, nil
}

func (s *Scenario) parseLine(words []string) error {
	switch line := strings.Join(words, " "); line {
	case "":
	case "redis single", "redis sentinel", "redis cluster":
		s.Layout = rig.Layout(words[1])
	case "postgres pgbouncer":
		s.PgBouncer = true
	default:
		if count, found := strings.CutPrefix(line, "busy shops "); found {
			if s.BusyShops, _ = strconv.Atoi(count); s.BusyShops < 1 || s.BusyShops > maxBusyShops {
				return fmt.Errorf("there may be 1 to %d busy shops", maxBusyShops)
			}
			return nil
		}
		if words[0] != "at" || len(words) < 3 {
			return fmt.Errorf("%q is not `at TIME FAULT [for TIME]`, `redis single|sentinel|cluster`, `postgres pgbouncer` or `busy shops COUNT`", line)
		}
		step, err := parseStep(words[1], words[2], words[3:])
		s.Steps = append(s.Steps, step)
		return err
	}
	return nil
}

func parseStep(at, fault string, rest []string) (step Step, err error) {
	if step.At, err = parseTime(at); err != nil {
		return step, err
	}
	var names []string
	for _, each := range rig.Faults() {
		if names = append(names, each.Name); each.Name == fault {
			step.Fault = each
		}
	}
	switch {
	case step.Fault.Name == "":
		err = fmt.Errorf("%q is not one of the faults: %s", fault, strings.Join(names, ", "))
	case !step.Fault.Lasts && len(rest) > 0:
		err = fmt.Errorf("%s takes no duration", fault)
	case step.Fault.Lasts && (len(rest) != 2 || rest[0] != "for"):
		err = fmt.Errorf("%s needs a duration, such as `for 1s`", fault)
	case step.Fault.Lasts:
		step.For, err = parseTime(rest[1])
	}
	return step, err
}

func parseTime(word string) (time.Duration, error) {
	d, err := time.ParseDuration(word)
	if err != nil || d < 0 || d > maxTime {
		return 0, fmt.Errorf("%q is not a time from 0s to %v, such as 500ms or 1.5s", word, maxTime)
	}
	return d, nil
}

// LosesData reports whether any of the faults can make Redis forget what it confirmed.
func (s Scenario) LosesData() bool {
	return slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Fault.LosesData })
}

// String returns the scenario as a file that Load reads.
func (s Scenario) String() string {
	lines := []string{"redis " + string(s.Layout)}
	if s.PgBouncer {
		lines = append(lines, "postgres pgbouncer")
	}
	if s.BusyShops > 0 {
		lines = append(lines, fmt.Sprint("busy shops ", s.BusyShops))
	}
	for _, step := range s.Steps {
		line := fmt.Sprintf("at %v %s", step.At, step.Fault.Name)
		if step.Fault.Lasts {
			line += fmt.Sprint(" for ", step.For)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n") + "\n"
}
