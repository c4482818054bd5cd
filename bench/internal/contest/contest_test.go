package contest

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"till/bench/internal/report"
)

func TestRatiosAreTakenWithinEachRound(t *testing.T) {
	results := map[string]series{}
	for name, rates := range map[string][]float64{
		"async": {1000, 3000, 2000}, "row-lock": {100, 100, 50}, "unbatched": {200, 300, 1000},
		"refusals": {50, 60, 70}, "ceiling": {100, 100, 100},
	} {
		chosen, err := Choose([]string{name}, "")
		if err != nil {
			t.Fatal(err)
		}
		s := series{Contender: chosen[0]}
		for _, rate := range rates {
			outcome := report.Outcome{Name: s.counts.String(), Count: int64(rate), PerSecond: rate}
			s.runs = append(s.runs, &report.Run{Seconds: 1, Orders: int64(rate), ScriptSeconds: 0.75, Outcomes: []report.Outcome{outcome}})
		}
		results[name] = s
	}
	r := &report.Report{}
	findRatios(r, furtherRatios, results)
	want := []report.Finding{
		{Name: "async against row-lock", Unit: "×", Value: report.Spread{Median: 30, Min: 10, Max: 40}},
		{Name: "refusals against ceiling", Unit: "%", Value: report.Spread{Median: 60, Min: 50, Max: 70}},
		{Name: "script time, async against unbatched", Unit: "%", Value: report.Spread{Median: 20, Min: 10, Max: 50}},
	}
	if diff := cmp.Diff(want, r.Findings); diff != "" {
		t.Error(diff)
	}
}

func TestAnotherBuildJoinsTheContendersThatAreHeldAgainstIt(t *testing.T) {
	for _, c := range []struct{ only, against, want string }{
		{"async,lua-insert", "", "async lua-insert"},
		{"async,lua-insert", "old", "other-async=old async lua-insert"},
		{"sync-batch,checkout", "old", "sync-batch other-sync-batch=old checkout other-checkout=old"},
		{"other-sync", "old", "other-sync=old"},
		{"other-sync", "", "other-sync needs --against"},
		{"row-lock", "old", "--only leaves nothing to hold against the other build: add async or sync"},
	} {
		chosen, err := Choose(strings.Split(c.only, ","), c.against)
		var got []string
		for _, contender := range chosen {
			got = append(got, strings.TrimSuffix(contender.Name+"="+contender.Setup.Binary, "="))
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("--only %s --against %q gives %q, want %q", c.only, c.against, got, c.want)
		}
	}
}
