package report

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// WriteJSON writes the whole report, timelines included.
func (r *Report) WriteJSON(w io.Writer) error {
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  ")), r, json.Deterministic(true))
}

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s\n%s\n\n", r.Title, r.Machine)
	for _, t := range r.tables() {
		fmt.Fprintln(out, t)
	}
	if len(r.Runs) == 1 {
		fmt.Fprintln(out, r.Runs[0].summary())
	}
	for _, notice := range r.notices() {
		fmt.Fprintln(out, "Note:", notice)
	}
	fmt.Fprintln(out, r.verdict())
	for _, difference := range r.Differences() {
		fmt.Fprintln(out, " ", difference)
	}
	return out.Flush()
}

// String aligns names to the left and figures to the right, a mix that text/tabwriter lacks.
func (t table) String() string {
	widths := make([]int, len(t[0]))
	for _, cells := range t {
		for i, cell := range cells {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var text strings.Builder
	for _, cells := range t {
		fmt.Fprintf(&text, "%-*s", widths[0], cells[0])
		for i := 1; i < len(cells); i++ {
			fmt.Fprintf(&text, "  %*s", widths[i], cells[i])
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// String is a line of live progress.
func (m Moment) String() string {
	parts := []string{fmt.Sprintf("%3.0f s", m.Second)}
	for _, outcome := range slices.Sorted(maps.Keys(m.PerSecond)) {
		parts = append(parts, outcome+" "+figure(m.PerSecond[outcome])+"/s")
	}
	return strings.Join(parts, "  ") + "  p99 " + number(m.Latency.P99) + " ms"
}
