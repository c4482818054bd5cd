package load

import (
	"math"
	"time"
)

// A Schedule says when requests are sent. With no Rate, each connection sends its next request
// as soon as the last is answered.
type Schedule struct {
	Rate     float64 // Requests per second at the start.
	RampTo   float64 // And at the end; 0 keeps the rate fixed.
	Duration time.Duration
	Requests int64       // Ends the run sooner, unless 0.
	Until    func() bool // Ends it sooner by returning true, unless nil.
}

// endsSooner reports whether the duration is only a limit.
func (s Schedule) endsSooner() bool { return s.Requests > 0 || s.Until != nil }

// Paced reports whether requests have set times.
func (s Schedule) Paced() bool { return s.Rate > 0 }

// MeanRate returns the requests per second that the schedule asks for overall.
func (s Schedule) MeanRate() float64 { return s.rateAt(s.Duration / 2) }

func (s Schedule) rateAt(elapsed time.Duration) float64 { return s.Rate + s.slope()*elapsed.Seconds() }

func (s Schedule) slope() float64 {
	if s.RampTo == 0 {
		return 0
	}
	return (s.RampTo - s.Rate) / s.Duration.Seconds()
}

// due returns when request n is to be sent, by solving n = rate·t + slope·t²/2.
func (s Schedule) due(n uint64) time.Duration {
	rateThen := math.Sqrt(max(0, s.Rate*s.Rate+2*s.slope()*float64(n)))
	return time.Duration(2 * float64(n) / (s.Rate + rateThen) * float64(time.Second))
}

// pacer is a Schedule as vegeta sees it.
type pacer struct {
	Schedule
	began time.Time // vegeta's own start, known from before the first request.
}

func (p *pacer) Rate(elapsed time.Duration) float64 { return p.rateAt(elapsed) }

func (p *pacer) Pace(elapsed time.Duration, sent uint64) (wait time.Duration, stop bool) {
	if sent == 0 {
		p.began = time.Now().Add(-elapsed)
	}
	if p.Requests > 0 && sent >= uint64(p.Requests) || p.Until != nil && p.Until() {
		return 0, true
	}
	if !p.Paced() {
		return 0, false
	}
	due := p.due(sent)
	return due - elapsed, due >= p.Duration
}
