package chaos

import (
	"fmt"
	"io"
	"strconv"
	"sync"
	"time"
)

const shownProblems = 10

// table prints a row for each durability of each trial, as the trials finish.
type table struct {
	mu           sync.Mutex
	out          io.Writer
	nameWidth    int
	durabilities []string
	totals       map[string]*row // By durability.
	runs, failed int
}

type row struct {
	confirmed, lost, doubled, orphans int
	oversold                          int64
	pause, back                       time.Duration
	failed                            bool
}

func newTable(out io.Writer, trials []trial) *table {
	t := &table{out: out, nameWidth: len("scenario"), durabilities: trials[0].durabilities(), totals: map[string]*row{"sync": {}, "async": {}}}
	for _, each := range trials {
		t.nameWidth = max(t.nameWidth, len(each.scenario.Name))
	}
	t.print("scenario", "seed", "shop", "confirmed", "lost", "doubled", "oversold", "orphans", "longest pause", "back to Redis", "result")
	return t
}

func (t *table) add(trial trial, o *outcome) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, durability := range t.durabilities {
		r := row{failed: o.err != nil || len(o.side.Problems()) > 0}
		for _, s := range o.subjects {
			if v := s.verdict; s.durability == durability {
				r.add(row{v.Confirmed, v.Lost, v.Doubled, len(s.History().Books.Orphans), v.Oversold, s.pause, max(0, s.back), len(v.Problems) > 0})
			}
		}
		t.totals[durability].add(r)
		if seed := strconv.FormatUint(trial.seed, 10); o.err != nil && r.confirmed == 0 {
			t.print(trial.scenario.Name, seed, durability, "-", "-", "-", "-", "-", "-", "-", "FAILED") // It never got to the checks.
		} else {
			t.printRow(trial.scenario.Name, seed, durability, r)
		}
	}
	if o.busy != nil && trial.scenario.BusyShops > 0 {
		busy := row{confirmed: o.busy.Confirmed(), pause: o.busy.LongestPause(), failed: o.err != nil}
		t.print(trial.scenario.Name, trial.seed, "busy", busy.confirmed, "-", "-", "-", "-", seconds(busy.pause), "-", busy.result())
	}
	t.runs++
	if problems := o.problems(); len(problems) > 0 {
		t.failed++
		for _, problem := range problems[:min(len(problems), shownProblems)] {
			fmt.Fprintln(t.out, "  "+problem)
		}
		fmt.Fprintf(t.out, "  All problems (%d), the history and the logs are in %s\n  To run it again: %s\n", len(problems), o.saved, trial.command(o.saved))
	}
}

// finish prints the totals, and returns an error if any trial failed.
func (t *table) finish() error {
	if t.runs > 1 {
		fmt.Fprintln(t.out)
		for _, durability := range t.durabilities {
			t.printRow(fmt.Sprint(t.runs, " runs"), "", durability, *t.totals[durability])
		}
	}
	if t.failed > 0 {
		return fmt.Errorf("%d of %d runs failed", t.failed, t.runs)
	}
	return nil
}

// add sums the counts and keeps the worse of the times.
func (r *row) add(other row) {
	*r = row{
		r.confirmed + other.confirmed, r.lost + other.lost, r.doubled + other.doubled, r.orphans + other.orphans,
		r.oversold + other.oversold, max(r.pause, other.pause), max(r.back, other.back), r.failed || other.failed,
	}
}

func (r row) result() string {
	switch {
	case r.failed:
		return "FAILED"
	case r.lost > 0:
		return "ok: async may lose here"
	default:
		return "ok"
	}
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }

func (t *table) printRow(name, seed, durability string, r row) {
	t.print(name, seed, durability, r.confirmed, r.lost, r.doubled, r.oversold, r.orphans, seconds(r.pause), seconds(r.back), r.result())
}

func (t *table) print(cells ...any) {
	fmt.Fprintf(t.out, "%-*v  %6v  %-5v  %9v  %4v  %7v  %8v  %7v  %13v  %13v  %v\n", append([]any{t.nameWidth}, cells...)...)
}
