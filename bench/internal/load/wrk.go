package load

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"till/bench/internal/report"
	"till/bench/internal/scenario"
)

//go:embed wrk.lua
var wrkScript string

// Wrk is a run of wrk, a generator that shares no code with this one.
type Wrk struct {
	Target      Target
	ShopPath    string
	Route       scenario.Route // Order or ListItems.
	Customers   int
	Connections int
	Duration    time.Duration // Rounded up to whole seconds.
}

// WrkTotals is what wrk saw. It does not wait for the last request on each connection.
type WrkTotals struct {
	Answers      int64          `json:"answers"`
	NotSuccesses int64          `json:"not_successes"`
	Broken       int64          `json:"broken"`
	Latency      report.Latency `json:"latency"`
	CPU          time.Duration  `json:"-"`
}

// FindWrk fails unless wrk is installed.
func FindWrk() error {
	if _, err := exec.LookPath("wrk"); err != nil {
		return errors.New("wrk is not installed: run `apt-get install wrk` or `brew install wrk`")
	}
	return nil
}

// Run runs wrk to its end.
func (w Wrk) Run(ctx context.Context) (WrkTotals, error) {
	script, err := os.CreateTemp("", "till-wrk-*.lua")
	if err != nil {
		return WrkTotals{}, err
	}
	defer os.Remove(script.Name())
	_, err = script.WriteString(wrkScript)
	if err := errors.Join(err, script.Close()); err != nil {
		return WrkTotals{}, err
	}
	if w.Route != scenario.Order {
		w.Customers = 0
	}
	cmd := exec.CommandContext(ctx, "wrk", "--threads=1", "--script="+script.Name(),
		"--connections="+strconv.Itoa(w.Connections), fmt.Sprintf("--timeout=%.0f", answerTimeout.Seconds()),
		fmt.Sprintf("--duration=%.0f", math.Ceil(w.Duration.Seconds())),
		w.Target.Servers[0].String()+w.ShopPath+w.Route.Pattern(), "--", strconv.Itoa(w.Customers))
	cmd.Env = append(os.Environ(), "TILL_ADMIN_KEY="+w.Target.Key)
	var printed bytes.Buffer
	cmd.Stderr = &printed
	var totals WrkTotals
	if err = cmd.Run(); err == nil {
		err = json.Unmarshal(printed.Bytes(), &totals)
	}
	if err != nil {
		return WrkTotals{}, fmt.Errorf("wrk: %w: %s", err, strings.TrimSpace(printed.String()))
	}
	totals.CPU = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return totals, nil
}
