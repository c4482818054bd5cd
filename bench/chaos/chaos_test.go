package chaos

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"till/bench/chaos/internal/history"
	"till/bench/chaos/internal/scenario"
	"till/internal/stack"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func testOptions(t *testing.T, scenarios ...string) Options {
	return Options{Scenarios: scenarios, Durability: "both", Seed: 1, Runs: 1, Rate: 100, Parallel: 1, SaveDir: t.TempDir()}
}

func wantSellingFromTheLedger(t *testing.T, dir string) {
	t.Helper()
	for _, log := range must(filepath.Glob(filepath.Join(dir, "*", "server-*.log")))(t) {
		if strings.Contains(string(must(os.ReadFile(log))(t)), `"decided_by":"ledger"`) {
			return
		}
	}
	t.Error("no server logged that the sync shop went to the ledger")
}

func wantBatches(t *testing.T, o *outcome) {
	t.Helper()
	for _, s := range o.subjects {
		if slices.ContainsFunc(s.History().Calls, func(c history.Call) bool { return c.Batch != 0 && c.Succeeded() }) {
			return
		}
	}
	t.Error("no order was placed in a batch")
}

// wantEverything is for a long run, which has time for each thing that the checks are about.
func wantEverything(t *testing.T, o *outcome) {
	t.Helper()
	var events []history.Event
	var calls []history.Call
	for _, s := range o.subjects {
		events, calls = append(events, s.History().Books.Events...), append(calls, s.History().Calls...)
	}
	for _, kind := range []string{"order.waiting", "order.left", "order.referenced", "order.refunded", "item.deleted", "customer.erased"} {
		if !slices.ContainsFunc(events, func(e history.Event) bool { return e.Type == kind }) {
			t.Errorf("no event was %s", kind)
		}
	}
	for what, shows := range map[string]func(history.Call) bool{
		"a place":          func(c history.Call) bool { return c.Request.Kind == history.Poll && c.Reply.Place > 0 },
		"a turn":           func(c history.Call) bool { return c.Request.Kind == history.Poll && c.Reply.Status == "held" },
		"a draw":           func(c history.Call) bool { return c.Reply.Entry != "" },
		"a waiting choice": func(c history.Call) bool { return c.Reply.Status == "waiting" && c.Request.Otherwise != nil },
		"a move":           func(c history.Call) bool { return c.Request.From != "" && c.Succeeded() },
		"a branch's order": func(c history.Call) bool { return c.Reply.Status == "confirmed" && c.Reply.Location != "" },
		"a split payment":  func(c history.Call) bool { return c.Reply.Points > 0 && c.Reply.Earned > 0 },
		"an exchange":      func(c history.Call) bool { return c.Reply.Replaces != "" },
		"coupon_used_up":   func(c history.Call) bool { return c.Code == "coupon_used_up" },
	} {
		if !slices.ContainsFunc(calls, shows) {
			t.Errorf("no answer showed %s", what)
		}
	}
}

func wantGrace(t *testing.T, h *history.History) {
	t.Helper()
	if !slices.ContainsFunc(h.Books.Events, func(e history.Event) bool { return e.Type == "order.extended" }) {
		t.Errorf("no hold of %s was extended", h.Shop)
	}
}

// underTheRaceDetector are the scenarios whose servers have it. It makes them too slow to do all so.
var underTheRaceDetector = []string{"worst-case", "drop-replies"}

// atFullLength are the scenarios that must outlast a wait: for Redis's reply, for a stalled server, or
// for an outage to be noticed.
var atFullLength = []string{"freeze-redis", "freeze-server", "lock-ledger"}

func TestOnRealProcesses(t *testing.T) {
	binary := must(stack.BuildTill(t.Context(), t.TempDir()))(t)
	raceDir := t.TempDir()
	buildWithDetector := sync.OnceValues(func() (string, error) { return stack.BuildTill(t.Context(), raceDir, "-race") })

	// play runs a scenario with its faults cut short. A failure is saved where `make chaos` saves them.
	play := func(t *testing.T, name string) (trial, *outcome, string) {
		options, dir := testOptions(t, name), t.TempDir()
		options.binary, options.SaveDir = binary, filepath.Join("..", "..", "chaos-failures")
		if slices.Contains(underTheRaceDetector, name) {
			options.binary = must(buildWithDetector())(t)
		}
		if slices.Contains(atFullLength, name) {
			options.Seed = remakeEvery
		}
		trial := must(options.plan())(t)[0]
		trial.scenario.BusyShops = min(trial.scenario.BusyShops, 12)
		for i, step := range trial.scenario.Steps {
			if !slices.Contains(atFullLength, name) {
				trial.scenario.Steps[i].For = min(step.For, 1500*time.Millisecond)
			}
		}
		postgres := must(startPostgres(t.Context(), dir))(t)
		defer postgres.Crash()

		o := trial.run(t.Context(), dir, postgres)
		if problems := o.problems(); len(problems) > 0 {
			saved := must(trial.save(o, dir))(t)
			t.Fatalf("%s\nsaved in %s", strings.Join(problems[:min(len(problems), shownProblems)], "\n"), saved)
		}
		return trial, o, dir
	}

	for _, name := range append(scenario.Names(), "testdata/pgbouncer.txt") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, o, dir := play(t, name)
			wantBatches(t, o)
			switch name {
			case "freeze-server":
				wantEverything(t, o)
			case "lock-ledger":
				wantGrace(t, o.subjects[0].History())
			case "freeze-redis", "kill-redis":
				wantSellingFromTheLedger(t, dir)
			}
		})
	}

	t.Run("Run prints a table", func(t *testing.T) {
		t.Parallel()
		options := testOptions(t, "random")
		options.binary, options.Runs = binary, 2
		var out strings.Builder
		if err := Run(t.Context(), options, &out); err != nil {
			t.Fatalf("%v\n%s", err, &out)
		}
		rows := strings.Count(out.String(), " ok")
		if !strings.HasPrefix(out.String(), "scenario ") || !strings.Contains(out.String(), "\n2 runs ") || rows != 6 {
			t.Errorf("want a heading, a row for each run and shop, and totals:\n%s", &out)
		}
	})

	t.Run("a race in a server fails the run", func(t *testing.T) {
		t.Parallel()
		options, dir := testOptions(t, "flush-scripts"), t.TempDir()
		racy := filepath.Join(dir, "racy")
		must(exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-race", "-o", racy, "./testdata/racy").Output())(t)
		options.binary = filepath.Join(dir, "race-then-serve")
		if err := os.WriteFile(options.binary, fmt.Appendf(nil, "#!/bin/sh\n%q\nexec %q \"$@\"\n", racy, binary), 0o700); err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		if err := Run(t.Context(), options, &out); err == nil || !strings.Contains(out.String(), "server 1 has a data race") {
			t.Errorf("error %v, want a failure that shows the race:\n%s", err, &out)
		}
	})

	t.Run("a real history with an order taken out fails and is saved", func(t *testing.T) {
		t.Parallel()
		trial, o, dir := play(t, "flush-scripts")
		spoilt := o.subjects[0]
		books := &spoilt.History().Books
		i := slices.IndexFunc(books.Events, func(e history.Event) bool {
			touched := slices.ContainsFunc(spoilt.History().Calls, func(c history.Call) bool { return c.Request.Order == e.Data.ID })
			return e.Type == "order.confirmed" && !touched
		})
		books.Events = slices.Delete(books.Events, i, i+1)
		if spoilt.verdict = spoilt.History().Check(false); spoilt.verdict.Lost != 1 || !o.failed() {
			t.Fatalf("verdict %+v, want one request lost", spoilt.verdict)
		}

		trial.options.SaveDir = t.TempDir()
		saved := must(trial.save(o, dir))(t)
		var reread history.History
		if err := json.Unmarshal(must(os.ReadFile(filepath.Join(saved, "history-sync.json")))(t), &reread); err != nil {
			t.Fatal(err)
		}
		if lost := reread.Check(false).Lost; lost != 1 {
			t.Errorf("the saved history shows %d lost, want 1", lost)
		}
		if again := must(scenario.Load(filepath.Join(saved, savedScenario)))(t); again.String() != trial.scenario.String() {
			t.Errorf("saved the scenario as:\n%s", again)
		}
		for _, log := range []string{"server-0.log", "server-1.log", "redis-0.log", "postgres.log", "timeline.txt"} {
			if len(must(os.ReadFile(filepath.Join(saved, log)))(t)) == 0 {
				t.Errorf("%s is empty", log)
			}
		}
	})
}

func TestRunFailsWhenTheServersDo(t *testing.T) {
	options := testOptions(t, "flush-scripts")
	options.binary = "false"
	var out strings.Builder
	err := Run(t.Context(), options, &out)
	if err == nil || !strings.Contains(out.String(), "FAILED") || !strings.Contains(out.String(), "scenario.txt --seed 1 ") {
		t.Errorf("error %v, want a failure with the command that repeats it:\n%s", err, &out)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*Options){
		"--durability": func(o *Options) { o.Durability = "fast" },
		"--runs":       func(o *Options) { o.Runs = 0 },
		"--rate":       func(o *Options) { o.Rate = maxRate + 1 },
		"--parallel":   func(o *Options) { o.Parallel = -1 },
		"--keep-data":  func(o *Options) { o.KeepData = true },
		"not a file":   func(o *Options) { o.Scenarios = append(o.Scenarios, "nonesuch") },
	} {
		options := testOptions(t, "wipe-redis")
		spoil(&options)
		if _, err := options.plan(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one about %s", err, want)
		}
	}
}
