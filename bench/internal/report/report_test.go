package report

import (
	"encoding/xml"
	"io"
	"strings"
	"testing"
)

func comparison() *Report {
	run := &Run{
		Name: "<script>alert(1)</script>", Seconds: 2, Outcomes: []Outcome{{Name: "accepted"}},
		Timeline:    []Moment{{Second: 1, PerSecond: map[string]float64{"accepted": 500}}, {Second: 2, PerSecond: map[string]float64{"accepted": 1000}}},
		Differences: []string{"an order is missing"},
	}
	return &Report{Runs: []*Run{run}, Contenders: []Contender{
		{Name: "fast & loose", Unit: "orders", IsTill: true, PerSecond: SpreadOf(24000, 12000, 18000), Typical: run},
		{Name: "slow", Unit: "orders", PerSecond: SpreadOf(500, 700), Typical: run},
	}}
}

func written(t *testing.T, write func(io.Writer) error, wants ...string) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	for _, want := range wants {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
	return out.String()
}

func TestTextShowsMediansSpreadsAndDifferences(t *testing.T) {
	written(t, comparison().WriteText,
		"fast & loose  orders      18,000  12,000   24,000",
		"slow          orders         600     500      700",
		"The books DIFFER", "an order is missing")
}

func TestThePageLoadsAndRunsNothing(t *testing.T) {
	page := written(t, comparison().WriteHTML, "an order is missing", `points="261.0,119.0 466.0,44.0 "`)
	page = strings.ReplaceAll(page, `xmlns="http://www.w3.org/2000/svg"`, "")
	for _, unwanted := range []string{"<script", "src=", "http", "url(", "NaN", "ZgotmplZ"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page has %q", unwanted)
		}
	}
}

func TestTheChartShowsOnlyTheHeadlineFindings(t *testing.T) {
	r := comparison()
	r.Find("fast against slow", "×", 30)
	r.Headline()
	r.Find("a lesser matter", "%", 5)
	if chart := written(t, r.WriteChart, "fast against slow: 30×"); strings.Contains(chart, "lesser") {
		t.Errorf("every finding is in the chart:\n%s", chart)
	}
}

func TestTheChartIsAnImageDrawnToScale(t *testing.T) {
	var image struct {
		Bars []struct {
			Width float64 `xml:"width,attr"`
		} `xml:"g>rect"`
	}
	if err := xml.Unmarshal([]byte(written(t, comparison().WriteChart)), &image); err != nil {
		t.Fatal(err)
	}
	if len(image.Bars) != 2 || image.Bars[0].Width != 30*image.Bars[1].Width {
		t.Errorf("bars for 18,000 and 600: %v", image.Bars)
	}
}
