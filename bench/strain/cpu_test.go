package strain_test

import (
	"flag"
	"testing"

	"github.com/shirou/gopsutil/v4/process"

	"till/internal/service/tilltest"
)

var otherBuild = flag.String("against", "", "the till command that BenchmarkCPUOfAnOrder compares with, in place of the released one")

// BenchmarkCPUOfAnOrder has this build and another sell a plain item in turns, each on stores of its own. It counts
// orders for each second of CPU that the server, Redis and Postgres use, which varies less than their rate.
func BenchmarkCPUOfAnOrder(b *testing.B) {
	other := *otherBuild
	if other == "" {
		other = tilltest.ReleasedBinary(b)
	}
	for _, durability := range []string{"async", "sync"} {
		b.Run(durability, func(b *testing.B) {
			ours, theirs := ordersPerCPUSecond(b, tilltest.Binary(b), durability), ordersPerCPUSecond(b, other, durability)
			for b.Loop() {
				rate, percent := inRounds(ours, theirs)
				show(b, 1e6/rate, "CPU-µs/order")
				show(b, percent, "orders-%-of-the-other")
			}
		})
	}
}

// ordersPerCPUSecond warms a server up, and returns a function that measures one round.
func ordersPerCPUSecond(b *testing.B, binary, durability string) func() float64 {
	orders, stores := int64(min(*size, 20_000)), tilltest.NewPrivateStores(b)
	m := startMarket(b, stores, binary)
	m.openShop(marketPath, durability)
	m.sell(orders)
	return func() float64 {
		pids := []int{m.Pid(), stores.Redis.Pid(), stores.Postgres.Pid()}
		before, used := cpuSeconds(pids), 0.0
		sold := m.sell(orders)
		for pid, seconds := range cpuSeconds(pids) {
			used += seconds - before[pid]
		}
		return float64(sold) / used
	}
}

// cpuSeconds returns what some processes and their children have used, by process id.
func cpuSeconds(pids []int) map[int32]float64 {
	seconds := map[int32]float64{}
	for _, pid := range pids {
		parent := &process.Process{Pid: int32(pid)}
		children, _ := parent.Children() // Having none is an error.
		for _, member := range append(children, parent) {
			if times, err := member.Times(); err == nil { // A child may have ended.
				seconds[member.Pid] = times.User + times.System
			}
		}
	}
	return seconds
}
