package contest

import (
	"slices"

	"till/bench/internal/baseline"
	"till/bench/internal/report"
)

// A quantity is something that each run of a contender yields.
type quantity struct {
	name string // Empty for the rate.
	of   func(series, *report.Run) float64
}

var (
	rate          = quantity{"", series.rate}
	scriptTime    = quantity{"script time", series.scriptMicros}
	postgresBytes = quantity{"Postgres bytes", series.postgresBytes}
	serverCPU     = cpuOf("server CPU", report.Server)
	redisCPU      = cpuOf("Redis CPU", report.Redis)
	postgresCPU   = cpuOf("Postgres CPU", report.Postgres)
	serviceCPU    = cpuOf("CPU of all three", report.Server, report.Redis, report.Postgres)
)

func cpuOf(name string, processes ...string) quantity {
	return quantity{name, func(s series, run *report.Run) float64 { return s.cpuMicros(run, processes...) }}
}

// The units of ratios.
const (
	times   = "×"
	percent = "%"
)

// A ratio divides one contender's quantity by another's.
type ratio struct {
	quantity quantity
	of, to   string
	unit     string
}

// headline holds till against the best baseline, which waits for CPU as till does. The ratios to
// the other baselines follow the disk.
var headline = []ratio{
	{rate, "checkout", baseline.SQLCheckout, times},
	{rate, "async", baseline.LuaInsert, times},
	{rate, "sync", baseline.LuaInsert, times},
}

// furtherRatios are reported in this order.
var furtherRatios = slices.Concat(
	betweenBuilds("async", otherAsync),
	betweenBuilds("sync", otherSync),
	betweenBuilds("sync-batch", otherSyncBatch),
	betweenBuilds("checkout", otherCheckout),
	[]ratio{
		{rate, "async-batch", otherAsync, times},
		{rate, "async-batch", "async", times},
		{rate, "sync-batch", "sync", times},
		{rate, "sync-no-redis", "sync", times},
		{rate, "split-payment", "async", percent},
		{serviceCPU, "split-payment", "async", percent},
		{rate, "async-among-100k", "async", percent},
		{serviceCPU, "async-among-100k", "async", percent},
		{rate, "coupon-among-100k", "coupon", percent},
		{serviceCPU, "coupon-among-100k", "coupon", percent},
		{rate, "repeats", "async", percent},
		{rate, "order-reads", "async", percent},
		{rate, "sync-200-shops", "sync", percent},
		{serviceCPU, "async-5-servers", "async", times},
		{serviceCPU, "sync-5-servers", "sync", times},
		{rate, "async", baseline.ConditionalUpdate, times},
		{rate, "sync", baseline.ConditionalUpdate, times},
		{rate, "async", baseline.RowLock, times},
		{rate, "sync", baseline.RowLock, times},
		{rate, "refusals", "ceiling", percent},
		{rate, "item-list", "read-ceiling", percent},
		{scriptTime, "async", "unbatched", percent},
	},
)

func betweenBuilds(of, to string) []ratio {
	all := []ratio{{rate, of, to, times}}
	for _, cost := range []quantity{serverCPU, redisCPU, postgresCPU, serviceCPU, postgresBytes} {
		all = append(all, ratio{cost, of, to, percent})
	}
	return all
}

func (r ratio) name() string {
	if r.quantity.name == "" {
		return r.of + " against " + r.to
	}
	return r.quantity.name + ", " + r.of + " against " + r.to
}

func findRatios(into *report.Report, ratios []ratio, results Results) {
	for _, r := range ratios {
		scale := 1.0
		if r.unit == percent {
			scale = 100
		}
		into.Find(r.name(), r.unit, report.Divide(results[r.of].each(r.quantity), results[r.to].each(r.quantity), scale)...)
	}
}
