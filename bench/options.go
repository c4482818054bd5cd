// Package bench is `till bench`: it puts a new shop under load, counts the orders that reach the
// ledger, and fails unless the shop's books agree with the answers that it gave.
//
// Each exported function is one subcommand. docs/internals/bench.md describes the method.
//
// The package is the service's own, and no API. Other programs use till/client.
package bench

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"till/bench/internal/scenario"
)

const (
	maxConnections = 50_000
	maxCustomers   = 1_000_000
	maxDuration    = time.Hour
	maxRounds      = 100
	maxRate        = 10_000_000
)

// Options are the settings that every subcommand shares.
type Options struct {
	Binary    string   // The till program to start. Empty means the running one.
	DataDir   string   // Where the stores keep their files meanwhile. Empty means the temporary folder.
	ServeArgs []string // Further arguments of `till serve`.
	Pin       bool     // Keep the generator and the service on different cores.

	Durability       string
	Connections      int
	BatchConnections int // In place of Connections, for requests that carry many orders.
	Customers        int
	Duration         time.Duration // Of each run.
	Rounds           int           // How often a comparison repeats each run.

	JSON        bool   // Write the report to Out as JSON, not as tables.
	ResultsFile string // Gets every request in vegeta's format, if set.
	ReportFile  string // Gets the report as HTML, if set.
	Out         io.Writer
	Progress    io.Writer
}

func (o Options) check() error {
	switch {
	case o.Durability != "async" && o.Durability != "sync":
		return errors.New("--durability must be async or sync")
	case o.Connections < 1 || o.Connections > maxConnections:
		return fmt.Errorf("--connections must be from 1 to %d", maxConnections)
	case o.BatchConnections < 1 || o.BatchConnections > maxConnections:
		return fmt.Errorf("--batch-connections must be from 1 to %d", maxConnections)
	case o.Customers < 1 || o.Customers > maxCustomers:
		return fmt.Errorf("--customers must be from 1 to %d", maxCustomers)
	case o.Duration < 100*time.Millisecond || o.Duration > maxDuration:
		return errors.New("--duration must be from 100ms to 1h")
	case o.Rounds < 1 || o.Rounds > maxRounds:
		return fmt.Errorf("--rounds must be from 1 to %d", maxRounds)
	}
	return nil
}

// checkBinary refuses a program that cannot be run, before any other has been measured.
func checkBinary(flag, path string) error {
	if path == "" {
		return nil
	}
	if _, err := exec.LookPath(path); err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	return nil
}

// A Test is what Run sends, and where. With no Rate and no P99, every connection sends its next
// request as soon as the last is answered.
type Test struct {
	Scenario string        // Empty means the hot item.
	Rate     float64       // Requests per second.
	RampTo   float64       // Moves the rate steadily to this by the end.
	P99      time.Duration // Searches for the highest rate that keeps this.

	URL      string // A running till. Empty starts one.
	AdminKey string
	Delete   bool // Deletes the run's shops from that till afterwards.
}

func (t Test) check(o Options) error {
	validRate := func(rate float64) bool { return rate == 0 || (rate >= 1 && rate <= maxRate) }
	switch {
	case !validRate(t.Rate) || !validRate(t.RampTo):
		return fmt.Errorf("--rate and --ramp-to must be from 1 to %d", maxRate)
	case t.RampTo > 0 && t.Rate == 0:
		return errors.New("--ramp-to needs a --rate to start from")
	case t.P99 < 0:
		return errors.New("--p99 must be positive")
	case t.P99 > 0 && t.Rate > 0:
		return errors.New("--p99 searches for the rate, so leave out --rate")
	case t.URL != "" && o.Binary != "":
		return errors.New("--binary is for a till that bench starts, but --url or TILL_URL names a running one")
	case t.URL != "" && t.AdminKey == "":
		return errors.New("no key: set TILL_ADMIN_KEY or pass --admin-key")
	case t.URL != "" && (len(o.ServeArgs) > 0 || o.DataDir != "" || o.Pin):
		return errors.New("--serve-arg, --data and --pin are for a till that bench starts, but --url or TILL_URL names a running one")
	case t.Scenario == scenario.Drop.Name:
		return t.checkDrop(o)
	}
	return nil
}

func (t Test) checkDrop(o Options) error {
	const longestRound = 300 // Seconds to poll everyone. The turns take several, which must fit maxDuration.
	switch lowestRate := (o.Customers + longestRound - 1) / longestRound; {
	case t.RampTo > 0 || t.P99 > 0:
		return errors.New("a drop lasts until it has sold out, so leave out --ramp-to and --p99")
	case o.Customers < scenario.SmallestDrop:
		return fmt.Errorf("a drop needs --customers of at least %d", scenario.SmallestDrop)
	case t.Rate > 0 && t.Rate < float64(lowestRate):
		return fmt.Errorf("a drop for %d customers needs a --rate of at least %d", o.Customers, lowestRate)
	}
	return nil
}

// Scenarios describes the scenarios, one to a line.
func Scenarios() string {
	var text strings.Builder
	for _, s := range scenario.All {
		fmt.Fprintf(&text, "  %-20s%s\n", s.Name, s.Summary)
	}
	return text.String()
}
