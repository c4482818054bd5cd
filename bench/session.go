package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"

	"till/bench/internal/load"
	"till/bench/internal/report"
	"till/bench/internal/rig"
	"till/bench/internal/sale"
	"till/bench/internal/scenario"
)

// The generator's heap is small, so memory is cheaper to it than collecting is.
const generatorGCPercent = 400

var errBooksDiffer = errors.New("the books differ from the answers")

// A session is one subcommand under way. Its runs add themselves to its report.
type session struct {
	Options
	report   *report.Report
	progress *report.Progress
	results  *load.ResultsFile // Nil unless asked for.
	files    []outputFile
}

type outputFile struct {
	path  string
	write func(io.Writer) error
}

// inSession runs measure, and then reports what it measured, even if it was cut short.
func inSession(ctx context.Context, o Options, title string, measure func(*session) error) (err error) {
	if err := o.check(); err != nil {
		return err
	}
	s := &session{
		Options: o, progress: report.NewProgress(o.Progress),
		report: &report.Report{Title: title, StartedAt: time.Now().Truncate(time.Second), Machine: thisMachine(ctx)},
	}
	s.report.Machine.Pinned = o.Pin
	defer func() { err = errors.Join(err, s.finish()) }()
	if err := s.saveAtEnd(o.ReportFile, s.report.WriteHTML); err != nil {
		return err
	}
	if o.ResultsFile != "" {
		if s.results, err = load.CreateResultsFile(o.ResultsFile); err != nil {
			return err
		}
	}
	defer debug.SetGCPercent(debug.SetGCPercent(generatorGCPercent))
	return measure(s)
}

// withService lends use a new service, as the options would have it.
func (s *session) withService(ctx context.Context, wanted rig.Setup, use func(*rig.Service) error) error {
	wanted.Binary, wanted.ServeArgs = cmp.Or(wanted.Binary, s.Binary), slices.Concat(s.ServeArgs, wanted.ServeArgs)
	wanted.DataDir, wanted.Pin = s.DataDir, s.Pin
	s.progress.Update("starting the servers")
	return rig.With(ctx, wanted, &s.report.Machine, use)
}

func (s *session) plan(kind scenario.Scenario) sale.Plan {
	return sale.Plan{Scenario: kind, Durability: s.Durability, Shops: 1, Customers: s.Customers}
}

// withSale lends use a sale that is ready for its run.
func (s *session) withSale(ctx context.Context, v *rig.Service, plan sale.Plan, use func(*sale.Sale) error) error {
	return sale.With(ctx, v, plan, func(p *sale.Sale) error {
		if plan.Scenario.Revisits {
			s.progress.Update("placing the orders to come back to")
			if err := p.PlaceEarlierOrders(ctx, load.Schedule{Duration: s.Duration}, s.Connections); err != nil {
				return err
			}
		}
		return use(p)
	})
}

// saveAtEnd tries the path now, so that a wrong one does not cost a whole run. What the file has
// stays until there is something to put in its place.
func (s *session) saveAtEnd(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	s.files = append(s.files, outputFile{path, write})
	return file.Close()
}

func (f outputFile) save() error {
	file, err := os.Create(f.path)
	if err != nil {
		return err
	}
	return errors.Join(f.write(file), file.Close())
}

func (s *session) finish() (err error) {
	s.progress.Clear()
	if s.results != nil {
		err = s.results.Close()
	}
	if len(s.report.Runs) == 0 {
		return err
	}
	for _, file := range s.files {
		err = errors.Join(err, file.save())
	}
	if s.JSON {
		return errors.Join(err, s.report.WriteJSON(s.Out))
	}
	return errors.Join(err, s.report.WriteText(s.Out))
}

func thisMachine(ctx context.Context) report.Machine {
	machine := report.Machine{
		CPU: "an unknown CPU", Cores: runtime.NumCPU(), Go: runtime.Version(),
		System: fmt.Sprintf("%s/%s", runtime.GOOS, runtime.GOARCH),
	}
	if cpus, _ := cpu.InfoWithContext(ctx); len(cpus) > 0 && cpus[0].ModelName != "" {
		machine.CPU = cpus[0].ModelName
	}
	return machine
}
