package load

import (
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"till/bench/internal/report"
	"till/bench/internal/scenario"
)

const (
	timelinePoints   = 100
	shortestInterval = 250 * time.Millisecond
	longestLatency   = time.Hour
)

// A Recorder sums up hits in memory that does not grow with their number.
type Recorder struct {
	schedule Schedule
	began    time.Time
	inFlight time.Duration // Summed over all requests.

	all      histogram
	outcomes [scenario.Outcomes]struct{ fromSchedule, fromSend histogram }

	interval time.Duration
	timeline []report.Moment
	onMoment func(report.Moment)
	current  histogram
	counts   [scenario.Outcomes]int64
}

// NewRecorder starts the clock of a run. It calls onMoment as each interval ends.
func NewRecorder(schedule Schedule, onMoment func(report.Moment)) *Recorder {
	r := &Recorder{
		schedule: schedule, all: newHistogram(), current: newHistogram(), onMoment: onMoment,
		interval: max(shortestInterval, schedule.Duration/timelinePoints),
	}
	if schedule.endsSooner() {
		r.interval = min(r.interval, time.Second)
	}
	for i := range r.outcomes {
		r.outcomes[i].fromSchedule, r.outcomes[i].fromSend = newHistogram(), newHistogram()
	}
	r.began = time.Now()
	return r
}

// Add records a hit.
func (r *Recorder) Add(hit Hit) {
	for hit.End().Sub(r.began) >= r.intervalEnd() {
		r.endInterval(r.intervalEnd())
	}
	r.inFlight += hit.Latency - hit.Late
	r.all.add(hit.Latency)
	r.outcomes[hit.Outcome].fromSchedule.add(hit.Latency)
	r.outcomes[hit.Outcome].fromSend.add(hit.Latency - hit.Late)
	r.current.add(hit.Latency)
	r.counts[hit.Outcome]++
}

// Finish stops the clock, and fills in what the generator saw of the run.
func (r *Recorder) Finish(run *report.Run) {
	elapsed := time.Since(r.began)
	if r.intervalEnd()-elapsed < r.interval/2 { // The rate over a sliver would be noise.
		r.endInterval(elapsed)
	}
	run.Requests, run.Latency, run.Timeline = r.all.TotalCount(), r.all.summary(), r.timeline
	run.RequestedRate = r.schedule.MeanRate()
	run.AchievedRate = float64(run.Requests) / elapsed.Seconds()
	if r.schedule.Paced() && !r.schedule.endsSooner() { // Neither the last gap nor the last answers count.
		run.AchievedRate = float64(run.Requests) / r.schedule.Duration.Seconds()
	}
	run.MeanInFlight = r.inFlight.Seconds() / elapsed.Seconds()
	for outcome, timings := range r.outcomes {
		if count := timings.fromSend.TotalCount(); count > 0 {
			run.Outcomes = append(run.Outcomes, report.Outcome{
				Name: scenario.Outcome(outcome).String(), Count: count,
				Latency: timings.fromSchedule.summary(), LatencyFromSend: timings.fromSend.summary(),
			})
		}
	}
}

func (r *Recorder) intervalEnd() time.Duration { return time.Duration(len(r.timeline)+1) * r.interval }

func (r *Recorder) endInterval(end time.Duration) {
	seconds := (end - r.intervalEnd() + r.interval).Seconds()
	moment := report.Moment{Second: end.Seconds(), PerSecond: map[string]float64{}, Latency: r.current.summary()}
	if r.schedule.RampTo > 0 {
		middle := end.Seconds() - seconds/2
		moment.Asked = r.schedule.rateAt(min(time.Duration(middle*float64(time.Second)), r.schedule.Duration))
	}
	for outcome, count := range r.counts {
		if count > 0 {
			moment.PerSecond[scenario.Outcome(outcome).String()] = float64(count) / seconds
		}
	}
	r.timeline = append(r.timeline, moment)
	r.onMoment(moment)
	r.current.Reset()
	clear(r.counts[:])
}

// A histogram keeps microseconds to three digits.
type histogram struct{ *hdrhistogram.Histogram }

func newHistogram() histogram {
	return histogram{hdrhistogram.New(1, longestLatency.Microseconds(), 3)}
}

func (h histogram) add(latency time.Duration) {
	_ = h.RecordValue(min(latency, longestLatency).Microseconds()) // Fails only out of range.
}

func (h histogram) summary() report.Latency {
	at := func(percentile float64) float64 { return float64(h.ValueAtPercentile(percentile)) / 1000 }
	return report.Latency{P50: at(50), P90: at(90), P99: at(99), P999: at(99.9), Max: at(100)}
}
