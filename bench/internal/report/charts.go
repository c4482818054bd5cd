package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Where charts.tmpl leaves room to plot.
const (
	barsWidth, barsTop       = 480, 4
	barHeight, headingHeight = 26, 36
	ratioHeight              = 20

	plotLeft, plotWidth, plotTop, plotHeight = 56, 410, 44, 150
)

// A barChart compares the contenders, with one scale for those that count the same thing.
type barChart struct {
	Headings []label
	Bars     []bar
	Ratios   []label
	Height   int
}

type label struct {
	Text string
	X, Y float64
}

type bar struct {
	Name, Figure, Summary string
	IsTill                bool
	Y                     int
	Width, Low, High      float64
}

func (r *Report) barChart() barChart {
	chart := barChart{Height: barsTop}
	var orders, others []Contender
	for _, c := range r.Contenders {
		if c.Unit == "orders" {
			orders = append(orders, c)
		} else {
			others = append(others, c)
		}
	}
	// The fastest first, so that the baseline next to till is the one that comes nearest to it.
	slices.SortStableFunc(orders, func(a, b Contender) int { return cmp.Compare(b.PerSecond.Median, a.PerSecond.Median) })
	chart.addGroup("Orders a second in the ledger, one hot item", orders)
	chart.addHeadline(r.Findings)
	chart.addGroup("Answers a second that sell nothing", others)
	chart.Height += headingHeight
	return chart
}

func (c *barChart) addHeadline(findings []Finding) {
	for _, f := range findings {
		if f.Headline {
			c.Height += ratioHeight
			c.Ratios = append(c.Ratios, label{Text: f.Name + ": " + figure(f.Value.Median) + f.Unit, Y: float64(c.Height - 4)})
		}
	}
}

func (c *barChart) addGroup(heading string, contenders []Contender) {
	if len(contenders) == 0 {
		return
	}
	c.Height += headingHeight
	c.Headings = append(c.Headings, label{Text: heading, Y: float64(c.Height - 12)})
	highest := 1.0
	for _, contender := range contenders {
		highest = max(highest, contender.PerSecond.Max)
	}
	for _, contender := range contenders {
		rate, scale := contender.PerSecond, barsWidth/highest
		c.Bars = append(c.Bars, bar{
			Name: contender.Name, Summary: contender.Summary, IsTill: contender.IsTill, Figure: figure(rate.Median),
			Y: c.Height, Width: rate.Median * scale, Low: rate.Min * scale, High: rate.Max * scale,
		})
		c.Height += barHeight
	}
}

// A lineChart shows some series over the time of a run.
type lineChart struct {
	Title          string
	Lines          []line
	XTicks, YTicks []label
}

type line struct {
	Name, Points string
	LegendX      int
}

func (r *Run) lineCharts() []lineChart {
	rates, latencies := map[string][]float64{}, map[string][]float64{}
	for _, moment := range r.Timeline {
		for _, outcome := range r.Outcomes {
			rates[outcome.Name] = append(rates[outcome.Name], moment.PerSecond[outcome.Name])
		}
		if moment.Asked > 0 {
			rates["asked"] = append(rates["asked"], moment.Asked)
		}
		latencies["p50"] = append(latencies["p50"], moment.Latency.P50)
		latencies["p99"] = append(latencies["p99"], moment.Latency.P99)
	}
	return []lineChart{r.lineChart("Answers a second", rates), r.lineChart("Latency, ms", latencies)}
}

func (r *Run) lineChart(title string, series map[string][]float64) lineChart {
	chart := lineChart{Title: title}
	highest := 0.001
	for _, values := range series {
		highest = max(highest, slices.Max(values))
	}
	yStep, last := roundStep(highest), r.Timeline[len(r.Timeline)-1].Second
	ySteps := math.Ceil(highest / yStep)
	x := func(second float64) float64 { return plotLeft + plotWidth*second/last }
	y := func(value float64) float64 { return plotTop + plotHeight*(1-value/(ySteps*yStep)) }
	for i := 0.0; i <= ySteps; i++ {
		chart.YTicks = append(chart.YTicks, label{Text: figure(i * yStep), Y: y(i * yStep)})
	}
	for second := 0.0; second <= last; second += roundStep(last) {
		chart.XTicks = append(chart.XTicks, label{Text: fmt.Sprintf("%.4g s", second), X: x(second)})
	}
	for i, name := range slices.Sorted(maps.Keys(series)) {
		var points strings.Builder
		for j, value := range series[name] {
			fmt.Fprintf(&points, "%.1f,%.1f ", x(r.Timeline[j].Second), y(value))
		}
		chart.Lines = append(chart.Lines, line{Name: name, Points: points.String(), LegendX: plotLeft + 85*i})
	}
	return chart
}

// roundStep returns 1, 2 or 5 times a power of ten that cuts span into at most five parts.
func roundStep(span float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(span/5)))
	for _, factor := range []float64{1, 2, 5} {
		if span <= 5*factor*power {
			return factor * power
		}
	}
	return 10 * power
}
