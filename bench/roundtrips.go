package bench

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"till/bench/internal/delay"
	"till/bench/internal/load"
	"till/bench/internal/report"
	"till/bench/internal/rig"
	"till/bench/internal/sale"
	"till/bench/internal/scenario"
)

const (
	maxDelay      = 100 * time.Millisecond
	pings         = 21
	warmUpOrders  = 500 // Enough for the server to open its connections and prepare its statements.
	loneCustomers = 100
)

// A loneOrder is the median times, in milliseconds, with and without the delay.
type loneOrder struct {
	near, far float64
	roundTrip float64 // What the delay adds to one exchange with a store.
}

func (l loneOrder) roundTrips() float64 { return (l.far - l.near) / l.roundTrip }

// RoundTrips counts how often a lone order waits for a store, from how much slower it gets when
// both stores are eachWay away. It does the same for the build at against, if that is set.
func RoundTrips(ctx context.Context, o Options, eachWay time.Duration, against string) error {
	if eachWay < time.Millisecond || eachWay > maxDelay {
		return fmt.Errorf("--delay must be from 1ms to %v", maxDelay)
	}
	if err := checkBinary("--against", against); err != nil {
		return err
	}
	type build struct{ name, binary string }
	builds := []build{{"this build", ""}}
	if against != "" {
		builds = append(builds, build{"the other build", against})
	}
	title := fmt.Sprintf("round trips, %s: one order at a time, with both stores %v away", o.Durability, eachWay)
	return inSession(ctx, o, title, func(s *session) error {
		timings := map[build][]loneOrder{}
		for round := range s.Rounds {
			for _, b := range inTurn(builds, round) {
				timing, err := s.timeLoneOrder(ctx, fmt.Sprintf("%s, round %d", b.name, round+1), b.binary, eachWay)
				if err != nil {
					return err
				}
				timings[b] = append(timings[b], timing)
			}
		}
		for _, b := range builds {
			s.report.Find("a lone order, "+b.name, "round trips", report.Each(timings[b], loneOrder.roundTrips)...)
			s.report.Find("a round trip, "+b.name, "ms", report.Each(timings[b], func(l loneOrder) float64 { return l.roundTrip })...)
		}
		return nil
	})
}

func (s *session) timeLoneOrder(ctx context.Context, name, binary string, eachWay time.Duration) (timing loneOrder, err error) {
	plan := s.plan(scenario.HotItem)
	plan.Customers = min(plan.Customers, loneCustomers)
	err = s.withService(ctx, rig.Setup{Binary: binary, Proxied: true}, func(v *rig.Service) error {
		return s.withSale(ctx, v, plan, func(p *sale.Sale) error {
			if err := p.SendUntimed(ctx, load.Schedule{Requests: warmUpOrders, Duration: s.Duration}, s.Connections); err != nil {
				return err
			}
			near, nearPing, err := s.timeAtDistance(ctx, p, name+", near", 0)
			if err != nil {
				return err
			}
			far, farPing, err := s.timeAtDistance(ctx, p, name+", far", eachWay)
			timing = loneOrder{near: near, far: far, roundTrip: farPing - nearPing}
			return err
		})
	})
	return timing, err
}

// timeAtDistance returns the median milliseconds of an order and of a bare round trip.
func (s *session) timeAtDistance(ctx context.Context, p *sale.Sale, name string, eachWay time.Duration) (order, ping float64, err error) {
	p.ToRedis.Set(eachWay)
	p.ToPostgres.Set(eachWay)
	if ping, err = pingRedis(ctx, p.ToRedis); err != nil {
		return 0, 0, fmt.Errorf("time a round trip: %w", err)
	}
	run, err := s.measure(ctx, p, name, load.Schedule{Duration: s.Duration}, 1)
	if err != nil {
		return 0, 0, err
	}
	accepted := run.Outcome(scenario.Accepted.String())
	if accepted.Count == 0 {
		return 0, 0, errors.New(name + ": no order was accepted")
	}
	return accepted.LatencyFromSend.P50, ping, nil
}

// pingRedis measures the round trip, which timers make longer than twice the delay.
func pingRedis(ctx context.Context, through *delay.Proxy) (milliseconds float64, err error) {
	conn, err := (&net.Dialer{}).DialContext(ctx, "tcp", through.Addr())
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	if err := conn.SetDeadline(time.Now().Add(time.Minute)); err != nil {
		return 0, err
	}
	var took []float64
	replies := bufio.NewReader(conn) // Redis asks for its password, which takes as long as a PONG.
	for range pings {
		began := time.Now()
		if _, err := io.WriteString(conn, "PING\r\n"); err != nil {
			return 0, err
		}
		if _, err := replies.ReadString('\n'); err != nil {
			return 0, err
		}
		took = append(took, 1000*time.Since(began).Seconds())
	}
	return report.SpreadOf(took...).Median, nil
}
