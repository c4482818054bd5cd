// Package webhook delivers committed events to HTTP endpoints: signed, at least once, and in
// order for each endpoint.
//
// A webhook with events to deliver is leased by one server, which gives it a courier of its own
// for a turn. Once a second, one statement saves the progress of all the server's couriers and
// renews their leases, and another claims what is due. A webhook that is idle, or waiting long
// for a retry, is only a row.
package webhook

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"

	"till/internal/engine/feed"
	"till/ledger"
	"till/ledger/webhooks"
)

const (
	roundEvery   = time.Second
	roundTimeout = 4 * time.Second
	// leaseTerm, and a round, is how long the webhooks of a dead server wait for another.
	leaseTerm = 8 * time.Second
	// leaseMargin is how long before its lease ends a courier that could not renew it gives up.
	leaseMargin   = time.Second
	shutdownGrace = 2 * time.Second
)

// A Feed returns a shop's committed events after a seq.
type Feed func(ctx context.Context, shop string, query feed.Query) (feed.Page, error)

// A Dispatcher runs this server's share of all webhooks.
type Dispatcher struct {
	ledger       *ledger.Ledger
	feed         Feed
	sender       *sender
	allowPrivate bool
	maxCouriers  int
	log          *slog.Logger

	stop     context.CancelFunc
	running  sync.WaitGroup
	wake     chan struct{}
	couriers map[uuid.UUID]*courier // By lease token. Only run touches it.
	working  sync.WaitGroup
}

// Start returns a running dispatcher. It delivers to at most maxCouriers webhooks at once, and keeps
// as many connections idle.
func Start(l *ledger.Ledger, events Feed, allowPrivate bool, maxCouriers int, log *slog.Logger) *Dispatcher {
	d := &Dispatcher{
		ledger: l, feed: events, sender: newSender(allowPrivate, maxCouriers), log: log,
		allowPrivate: allowPrivate, maxCouriers: maxCouriers,
		wake: make(chan struct{}, 1), couriers: map[uuid.UUID]*courier{},
	}
	ctx, stop := context.WithCancel(context.Background())
	d.stop = stop
	d.running.Go(func() { d.run(ctx) })
	return d
}

// Close stops delivering, and hands this server's webhooks back for others to take.
func (d *Dispatcher) Close() {
	d.stop()
	d.running.Wait()
}

// CheckURL says why a destination would be refused, as far as that is known without connecting.
func (d *Dispatcher) CheckURL(url string) error { return checkURL(url, d.allowPrivate) }

// Wake brings the next round forward, so that a change to a webhook takes effect sooner.
func (d *Dispatcher) Wake() {
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

func (d *Dispatcher) run(ctx context.Context) {
	defer d.handBack()
	ticker := time.NewTicker(roundEvery)
	defer ticker.Stop()
	for failing := false; ctx.Err() == nil; {
		err := d.round()
		if err != nil && !failing {
			d.log.Warn("webhooks wait for Postgres", "error", err)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
		case <-ticker.C:
		case <-d.wake:
		}
	}
}

// round is not cut short by a shutdown, which could leave leases claimed and unknown.
func (d *Dispatcher) round() error {
	ctx, cancel := context.WithTimeout(context.Background(), roundTimeout)
	defer cancel()
	if err := d.report(ctx); err != nil {
		return err
	}
	deadline := leaseDeadline()
	leases, err := d.ledger.ClaimWebhooks(ctx, d.maxCouriers-len(d.couriers), leaseTerm)
	for _, lease := range leases {
		c := newCourier(lease, deadline, d.feed, d.sender, d.log)
		d.couriers[lease.Token] = c
		d.working.Go(func() {
			c.run()
			d.Wake()
		})
	}
	return err
}

// leaseDeadline is taken before Postgres is asked for a lease, so it comes before the lease
// ends however slow the answer is, and whatever the two clocks say.
func leaseDeadline() time.Time { return time.Now().Add(leaseTerm - leaseMargin) }

func (d *Dispatcher) report(ctx context.Context) error {
	if len(d.couriers) == 0 {
		return nil
	}
	reports := make([]webhooks.WebhookReport, 0, len(d.couriers))
	for _, c := range d.couriers {
		reports = append(reports, c.report())
	}
	deadline := leaseDeadline()
	edited, err := d.ledger.ReportWebhooks(ctx, reports, leaseTerm)
	if err != nil {
		return err
	}
	for _, report := range reports {
		c := d.couriers[report.Token]
		if edited, held := edited[report.Token]; report.Finished || !held {
			c.abort()
			delete(d.couriers, report.Token)
		} else {
			c.expiry.Reset(time.Until(deadline))
			if edited {
				c.endTurn()
			}
		}
	}
	return nil
}

func (d *Dispatcher) handBack() {
	for _, c := range d.couriers {
		c.endTurn()
		defer time.AfterFunc(shutdownGrace, c.abort).Stop()
	}
	d.working.Wait()
	d.sender.closeIdle()
	ctx, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if err := d.report(ctx); err != nil {
		d.log.Warn("webhooks not handed back: their leases will run out", "error", err)
	}
}
