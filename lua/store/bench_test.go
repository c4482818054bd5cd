package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/uuid"

	"till/internal/stack"
	"till/shop"
	"till/shop/plan"
	"till/shop/post"
	"till/shop/shoptest"
)

// A bulk drives Redis alone, since the model would be too slow at these sizes.
type bulk struct {
	*epoch
	redis *stack.Redis
	head  shop.Head
}

func newBulk(b *testing.B, redisArgs ...string) *bulk {
	redis := startRedis(b, redisArgs...)
	return &bulk{epoch: openShop(b, connect(b, redis), "shop"), redis: redis}
}

// send decides the commands in batches, and then whatever else is due.
func (k *bulk) send(batchSize int, commands ...plan.Command) {
	for part := range slices.Chunk(commands, batchSize) {
		for moreDue := false; len(part) > 0 || moreDue; {
			batch := k.Plan(k.t, k.store.Look(k.space, 0), shoptest.RoundOf(k.now, part...))
			call := k.callWith(batch.Batch)
			call.Committed = k.head.Seq
			step, err := k.try(call)
			must(k.t, err)
			outcomes := k.Desk.Answer(batch, &step)
			for _, outcome := range outcomes {
				if outcome.Refusal != nil {
					k.t.Fatal(outcome.Refusal)
				}
			}
			k.head, moreDue, part = step.Head, step.Due != (post.Due{}), part[len(outcomes):]
		}
	}
	_, err := k.store.Trim(k.t.Context(), k.space, k.head.Position)
	must(k.t, err)
}

func (k *bulk) command(args ...string) {
	_, err := k.redis.Do(k.t.Context(), args...)
	must(k.t, err)
}

// longestCall returns the longest time that Redis spent on one script call of the work, in milliseconds.
func (k *bulk) longestCall(work func()) (longest float64) {
	k.command("CONFIG", "SET", "slowlog-log-slower-than", "500", "slowlog-max-len", "100000")
	k.command("SLOWLOG", "RESET")
	work()
	reply, err := k.redis.Do(k.t.Context(), "SLOWLOG", "GET", "-1")
	must(k.t, err)
	entries, _ := reply.ToArray()
	for _, entry := range entries {
		fields, _ := entry.ToArray()
		microseconds, _ := fields[2].AsInt64()
		args, _ := fields[3].AsStrSlice()
		if strings.HasPrefix(args[0], "EVAL") { // Emptying a long log is slow too, and is logged.
			longest = max(longest, float64(microseconds)/1000)
		}
	}
	return longest
}

func (k *bulk) memory() float64 {
	k.command("CONFIG", "SET", "slowlog-max-len", "0")
	for {
		info, err := k.redis.Info(k.t.Context(), "memory")
		must(k.t, err)
		if info["lazyfree_pending_objects"] == "0" {
			used, _ := strconv.ParseFloat(info["used_memory"], 64)
			buffers, _ := strconv.ParseFloat(info["mem_clients_normal"], 64)
			return used - buffers
		}
	}
}

func repeat(count int, command func(i int) plan.Command) (commands []plan.Command) {
	for i := range count {
		commands = append(commands, command(i))
	}
	return commands
}

// holdAndEnd places holds of 100 lines that share no item, and ends them all in one batch. A queue
// limits a batch of carts by their lines, but cannot know how many lines an order id stands for.
func (k *bulk) holdAndEnd(holds int, skus []string) {
	var ends []plan.Command
	k.send(20, repeat(holds, func(i int) plan.Command {
		hold := order(1, skus[100*i:100*i+100]...)
		hold.HoldSeconds = 60
		target := plan.OrderTarget{ID: hold.ID}
		if i%2 == 0 {
			ends = append(ends, &plan.ConfirmOrder{OrderTarget: target})
		} else {
			ends = append(ends, &plan.CancelOrder{OrderTarget: target})
		}
		return hold
	})...)
	k.send(holds, ends...)
}

// BenchmarkLongestCall has 100,000 items, all sold today and all to be refilled.
func BenchmarkLongestCall(b *testing.B) {
	const size = 100_000
	for b.Loop() {
		k, all := newBulk(b), skus(size)
		k.send(256, repeat(size, func(i int) plan.Command {
			save := item(all[i], 10)
			save.Definition.RestockTo = new(int64(10))
			return save
		})...)
		b.ReportMetric(k.longestCall(func() {
			k.send(20, repeat(size/100, func(i int) plan.Command { return order(1, all[100*i:100*i+100]...) })...)
		}), "ms/largest-batch")
		b.ReportMetric(k.longestCall(func() { k.holdAndEnd(512, all) }), "ms/512-holds-of-100-lines")

		k.send(256, repeat(size, func(i int) plan.Command {
			hold := order(1, all[i])
			hold.HoldSeconds = 60
			return hold
		})...)
		k.now += 60_000
		before := k.head.Seq
		b.ReportMetric(k.longestCall(func() { k.send(1, plan.Tick{}) }), "ms/expiry-step")

		k.now += 3 * day // The day closes, and leaves the window.
		b.ReportMetric(k.longestCall(func() { k.send(1, plan.Tick{}) }), "ms/day-close-step")
		if got := k.head.Seq - before; got != 2*size+3 {
			b.Fatalf("%d events, want every expiry, every refill and three closed days", got)
		}
	}
}

func BenchmarkMemoryPerOrder(b *testing.B) {
	const orders = 300_000
	for b.Loop() {
		k := newBulk(b, "--appendonly", "no")
		k.send(1, item("shoe", orders))
		empty := k.memory()
		k.send(256, repeat(orders, func(int) plan.Command { return order(1, "shoe") })...)
		b.ReportMetric((k.memory()-empty)/orders, "B/order")
		for range 2 {
			k.now += k.Model.Settings.PeriodLength()
			k.send(1, plan.Tick{})
		}
		b.ReportMetric((k.memory()-empty)/orders, "B/order-after-its-period")
	}
}

// BenchmarkScript reports Redis's own time for each order of one item, paid in points.
func BenchmarkScript(b *testing.B) {
	for _, size := range []int{1, 32, 128, 256} {
		b.Run(fmt.Sprint("batch of ", size), func(b *testing.B) {
			const customers = 10_000
			k := newBulk(b, "--appendfsync", "no")
			k.send(256, append(repeat(customers, func(i int) plan.Command {
				return &plan.AdjustPoints{Customer: fmt.Sprint("customer-", i), Amount: shop.MaxAmount}
			}), item("shoe", shop.MaxStock))...)
			orders := repeat(b.N, func(i int) plan.Command {
				paid := order(1, "shoe")
				paid.Customer, paid.Payment = fmt.Sprint("customer-", i%customers), shop.Points
				return paid
			})
			k.reportScriptTime(b, func() { k.send(size, orders...) })
		})
	}
}

// BenchmarkScriptInACheckout holds 1-5 of 5,000 limited items for each customer, and confirms that a batch later.
func BenchmarkScriptInACheckout(b *testing.B) {
	const atOnce = 32
	k, all, random := newBulk(b, "--appendfsync", "no"), skus(5000), rand.New(rand.NewPCG(1, 2))
	k.send(256, repeat(len(all), func(i int) plan.Command {
		save := item(all[i], shop.MaxStock)
		save.Definition.LimitPerCustomer = new(int64(10))
		return save
	})...)
	var commands, confirms []plan.Command
	for i := range b.N {
		hold := order(1)
		hold.Customer, hold.HoldSeconds = fmt.Sprint("customer-", i), 600
		for line := range 1 + random.IntN(5) {
			hold.Lines = append(hold.Lines, shop.Quantity{SKU: all[line*1000+random.IntN(1000)], Quantity: 1})
		}
		commands, confirms = append(commands, hold), append(confirms, &plan.ConfirmOrder{OrderTarget: plan.OrderTarget{ID: hold.ID}})
		if len(confirms) > atOnce {
			commands, confirms = append(commands, confirms[0]), confirms[1:]
		}
	}
	k.reportScriptTime(b, func() { k.send(atOnce, append(commands, confirms...)...) })
}

func (k *bulk) reportScriptTime(b *testing.B, work func()) {
	k.command("CONFIG", "RESETSTAT")
	b.ResetTimer()
	work()
	info, err := k.redis.Info(b.Context(), "commandstats")
	must(b, err)
	var inCommands float64
	for name, stats := range info {
		var calls, microseconds float64
		if _, err := fmt.Sscanf(stats, "calls=%g,usec=%g", &calls, &microseconds); err == nil && name == "cmdstat_evalsha" {
			b.ReportMetric(microseconds/float64(b.N), "script-µs/order")
		} else {
			inCommands += microseconds
		}
	}
	b.ReportMetric(inCommands/float64(b.N), "commands-µs/order")
}

// BenchmarkLongestCallInALine has Redis to itself, with 1,000,000 waiting.
func BenchmarkLongestCallInALine(b *testing.B) {
	const size, units, queueBatch = 1_000_000, 10_000, 128
	for b.Loop() {
		k, drop := newBulk(b, "--appendonly", "no"), item("shoe", units)
		opens, starts, ends := k.now, k.now+1000, k.now+2000
		drop.Definition.LineOpensAt, drop.Definition.StartsAt, drop.Definition.EndsAt = &opens, &starts, &ends
		k.send(1, drop)
		b.ReportMetric(k.longestCall(func() {
			for first := 0; first < size; first += units {
				k.send(queueBatch, repeat(units, func(i int) plan.Command {
					join := joiner(first+i, "shoe")
					join.Chance = shop.Chance(uuid.New())
					return join
				})...)
			}
		}), "ms/joining")
		before := k.head.Seq
		k.now = starts
		b.ReportMetric(k.longestCall(func() { k.send(1, plan.Tick{}) }), "ms/turns")
		k.now = ends
		b.ReportMetric(k.longestCall(func() { k.send(1, plan.Tick{}) }), "ms/ending")
		if got := k.head.Seq - before; got != size {
			b.Fatalf("%d events, want a turn or an end for each", got)
		}
	}
}

// BenchmarkLongestCallInAChain has Redis to itself, with 1,000 items stocked in each of 1,000 locations.
func BenchmarkLongestCallInAChain(b *testing.B) {
	const size, queueWeight = 1000, 1024
	for b.Loop() {
		k, names := newBulk(b, "--appendonly", "no"), skus(size)
		k.send(64, repeat(size, func(i int) plan.Command {
			return &plan.SaveLocation{Location: shop.Location{ID: names[i], Name: "Branch", Active: true}}
		})...)
		k.send(256, repeat(size, func(i int) plan.Command {
			save := item(names[i], 0)
			save.Definition.ByLocation, save.Definition.RestockTo = true, new(int64(100))
			return save
		})...)
		longestOfAll := func(rounds int, command func(round, i int) plan.Command) float64 {
			return k.longestCall(func() {
				for round := range rounds {
					commands := repeat(size, func(i int) plan.Command { return command(round, i) })
					k.send(queueWeight/commands[0].Describe().Weight, commands...)
				}
			})
		}
		b.ReportMetric(longestOfAll(size, func(location, i int) plan.Command {
			return &plan.AdjustStock{SKU: names[i], Location: names[location], Add: 50}
		}), "ms/stocking")
		b.ReportMetric(longestOfAll(100, func(int, int) plan.Command {
			sale := order(1, names[rand.N(size)])
			sale.Location = names[rand.N(size)]
			return sale
		}), "ms/selling")

		before, reached := k.head.Seq, shop.Refill{Day: k.head.Day}
		k.now += day
		b.ReportMetric(k.longestCall(func() {
			k.send(1, plan.Tick{})
			for _, sku := range names {
				for locations := range slices.Chunk(names, plan.RefillsPerStep) {
					refill := &plan.RefillStocks{From: reached, Epoch: k.head.Epoch}
					for _, location := range locations {
						reached.After = shop.Pair(sku, location)
						refill.Low = append(refill.Low, reached.After)
					}
					k.send(1, refill)
				}
			}
		}), "ms/refilling")
		if got := k.head.Seq - before; got != size*size+1 {
			b.Fatalf("%d events, want the close and a refill for each pair", got)
		}
	}
}
