package simulation

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"time"

	"till/bench/chaos/internal/memory"
)

// A Trace tells what happens in a world. The zero value tells nobody.
type Trace struct {
	Out io.Writer
	// Routine adds the calls that go well and change nothing, which are most.
	Routine bool
}

func (t *Trace) say(who, format string, args ...any) {
	if t.Out != nil {
		fmt.Fprintf(t.Out, "%s  %-8s  %s\n", time.Now().UTC().Format("15:04:05.000000"), who, fmt.Sprintf(format, args...))
	}
}

func (t *Trace) teller(who string) memory.Teller {
	return func(format string, args ...any) { t.say(who, format, args...) }
}

// logOf returns a server's log, as a part of the trace.
func (t *Trace) logOf(who string) *slog.Logger { return slog.New(logHandler{t, who, ""}) }

type logHandler struct {
	trace      *Trace
	who, about string
}

func (h logHandler) Enabled(context.Context, slog.Level) bool { return h.trace.Out != nil }

func (h logHandler) WithGroup(string) slog.Handler { return h }

func (h logHandler) WithAttrs(attributes []slog.Attr) slog.Handler {
	for _, attribute := range attributes {
		h.about += " " + attribute.String()
	}
	return h
}

func (h logHandler) Handle(_ context.Context, entry slog.Record) error {
	for attribute := range entry.Attrs {
		if attribute.Key != "request_id" { // It names the process, which no seed fixes.
			h.about += " " + attribute.String()
		}
	}
	h.trace.say(h.who, "logs: %s%s", entry.Message, h.about)
	return nil
}
