package traffic

import (
	"context"
	"slices"
	"sync"
	"time"

	"till/bench/chaos/internal/history"
	"till/client"
)

const (
	watchEvery = 50 * time.Millisecond
	// simulatedWatchEvery keeps looks from being most of the work of a seed.
	simulatedWatchEvery = 400 * time.Millisecond
	auditEvery          = 500 * time.Millisecond
)

// view is what one server last said of the shop.
type view struct {
	client.ShopStatus
	asked   time.Time
	inRedis time.Time // Since when it has named Redis and one epoch. Zero if it does not.
}

func (d *Driver) status(ctx context.Context, server int) (client.ShopStatus, error) {
	shop, err := d.askOnce(server).Get(ctx)
	if err != nil {
		return client.ShopStatus{}, err
	}
	return shop.Status, nil
}

// Watch follows which store decides, as each server sees it, until ctx ends.
func (d *Driver) Watch(ctx context.Context) {
	pause := watchEvery
	if d.service.Simulated != nil {
		pause = simulatedWatchEvery
	}
	var watchers sync.WaitGroup
	for server := range d.clients {
		watchers.Go(func() { every(ctx, pause, func() { d.look(ctx, server) }) })
	}
	watchers.Wait()
}

func (d *Driver) look(ctx context.Context, server int) {
	asked := time.Now()
	now, err := d.status(ctx, server)
	if err != nil {
		return // The next answer is compared with the last, so no changeover is missed.
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.record.Looks = append(d.record.Looks, history.Look{Span: history.Span{From: asked, To: time.Now()}, Server: server, Seq: now.Seq})
	was := d.watched[server]
	changed := now.Epoch != was.Epoch || now.DecidedBy != was.DecidedBy
	if changed && !was.asked.IsZero() {
		d.record.Changeovers = append(d.record.Changeovers, history.Span{From: was.asked, To: time.Now()})
	}
	if changed {
		if was.inRedis = (time.Time{}); now.DecidedBy == client.DecidedByRedis {
			was.inRedis = time.Now()
		}
	}
	d.watched[server] = view{ShopStatus: now, asked: asked, inRedis: was.inRedis}
}

// BackInRedis returns the moment, not before healed, from which every server has sold from
// Redis. It reports false if there is none yet. A server may name Redis only because it has not
// noticed a fault, so it must also confirm a new write, and name Redis again after that.
func (d *Driver) BackInRedis(healed time.Time) (time.Time, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	back := healed
	for server, view := range d.watched {
		i := slices.IndexFunc(d.record.Calls, func(c history.Call) bool {
			return c.Server == server && c.Sent.After(healed) && c.Request.Kind.Keyed() && c.Succeeded() && !c.Replayed
		})
		if i < 0 || view.inRedis.IsZero() || view.asked.Before(d.record.Calls[i].Answered) {
			return time.Time{}, false
		}
		back = slices.MaxFunc([]time.Time{back, view.inRedis, d.record.Calls[i].Answered}, time.Time.Compare)
	}
	return back, true
}

// AuditLive runs till's audit again and again until ctx ends. An audit may fail while a store is
// down, but one that finishes must find nothing.
func (d *Driver) AuditLive(ctx context.Context) {
	server := 0
	every(ctx, auditEvery, func() {
		server = (server + 1) % len(d.clients)
		if found, err := d.askOnce(server).Audit(ctx); err == nil {
			d.mu.Lock()
			defer d.mu.Unlock()
			for _, difference := range found.Differences {
				d.record.Books.Differences = append(d.record.Books.Differences, "under traffic: "+difference)
			}
		}
	})
}

func every(ctx context.Context, pause time.Duration, do func()) {
	for ctx.Err() == nil {
		do()
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}
