package bench

import (
	"context"
	"fmt"

	"till/bench/internal/load"
	"till/bench/internal/report"
	"till/bench/internal/scenario"
)

const maxLedgerOrders = 100_000_000

// LedgerSize measures one shop with a tenth of orders in its ledger, and again with all of them.
// It gets them by selling, so that indexes, vacuum and the remembered keys are those of a real shop.
func LedgerSize(ctx context.Context, o Options, orders int64) error {
	if orders < 1000 || orders > maxLedgerOrders {
		return fmt.Errorf("--orders must be from 1000 to %d", maxLedgerOrders)
	}
	small := orders / 10
	title := fmt.Sprintf("ledger size, %s: one hot item after %d orders and after %d", o.Durability, small, orders)
	return inSession(ctx, o, title, func(s *session) error {
		return s.withService(ctx, setup{}, func(v *service) error {
			return s.withSale(ctx, v, s.plan(scenario.HotItem), func(p *sale) error {
				sample := max(1, small/int64(s.Rounds)) // Sampling at most doubles the smaller ledger.
				before, err := s.ratesAt(ctx, p, small, sample)
				if err != nil {
					return err
				}
				after, err := s.ratesAt(ctx, p, orders, sample)
				if err != nil {
					return err
				}
				s.report.Find(fmt.Sprintf("after %d orders", small), "orders/s", before...)
				s.report.Find(fmt.Sprintf("after %d orders", orders), "orders/s", after...)
				s.report.Find("the larger ledger against the smaller", "%", 100*report.SpreadOf(after...).Median/report.SpreadOf(before...).Median)
				return nil
			})
		})
	})
}

// ratesAt fills the ledger to size, and then times a sample of orders in each round.
func (s *session) ratesAt(ctx context.Context, p *sale, size, sample int64) ([]float64, error) {
	sell := func(name string, orders int64) (*report.Run, error) {
		return s.measure(ctx, p, name, load.Schedule{Requests: orders, Duration: maxDuration}, s.Connections)
	}
	if _, err := sell(fmt.Sprintf("filling to %d", size), size-p.orders()); err != nil {
		return nil, err
	}
	if p.orders() < size {
		return nil, fmt.Errorf("the ledger did not reach %d orders within %v", size, maxDuration)
	}
	var rates []float64
	for round := 1; round <= s.Rounds; round++ {
		run, err := sell(fmt.Sprintf("after %d, round %d", size, round), sample)
		if err != nil {
			return nil, err
		}
		rates = append(rates, run.OrdersPerSecond)
	}
	return rates, nil
}
