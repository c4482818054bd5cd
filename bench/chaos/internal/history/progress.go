package history

import (
	"fmt"
	"net/http"
	"time"
)

// Takeover is how long one stalled server may hold up the others.
const Takeover = 10 * time.Second

// LongestPause returns the longest part of the span in which no new write was confirmed.
func (h *History) LongestPause(span Span) time.Duration { return longestGap(h.confirmations(), span) }

// confirmations returns when new writes were confirmed.
func (h *History) confirmations() (confirmed []time.Time) {
	for _, call := range h.Calls {
		if (call.Request.Kind.Keyed() && call.Succeeded() || call.Status == http.StatusCreated) && !call.Replayed {
			confirmed = append(confirmed, call.Answered)
		}
	}
	return confirmed
}

// commits returns when the ledger was seen to have grown.
func (h *History) commits() (grown []time.Time) {
	var seq int64
	for _, look := range h.Looks {
		if look.Seq > seq {
			seq, grown = look.Seq, append(grown, look.To)
		}
	}
	return grown
}

// CheckTakeover judges a span in which one server was stalled and nothing else was wrong. An async
// shop sells without its ledger, so that must be seen to grow as well.
func (h *History) CheckTakeover(stalled Span) (problems []string) {
	note := func(what string, gap time.Duration) {
		if gap > Takeover {
			problems = append(problems, fmt.Sprintf("held up: %s for %.1f s while one server was stalled, from %s",
				what, gap.Seconds(), clock(stalled.From)))
		}
	}
	note("nothing was confirmed", h.LongestPause(stalled))
	note("nothing was committed", longestGap(h.commits(), stalled))
	return problems
}

func longestGap(moments []time.Time, span Span) (longest time.Duration) {
	last := span.From
	for _, moment := range moments {
		if span.Holds(moment) {
			longest, last = max(longest, moment.Sub(last)), moment
		}
	}
	return max(longest, span.To.Sub(last))
}
