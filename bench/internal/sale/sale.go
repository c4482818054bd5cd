// Package sale opens and stocks the shops of a load test, sends their crowds, and holds their books to the answers.
package sale

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"strings"

	"till/bench/internal/baseline"
	"till/bench/internal/load"
	"till/bench/internal/rig"
	"till/bench/internal/scenario"
	"till/client"
)

const parallelShops = 16

// A backOffice is how a load test stocks a shop and reads its books.
type backOffice interface {
	Stock(ctx context.Context, items []scenario.Item, customers int) error
	// Drain returns once everything that was answered is in the ledger.
	Drain(ctx context.Context) error
	Books(ctx context.Context) (scenario.Books, error)
	Close()
}

// A Sale is what a run loads: new, stocked shops on a service, each with its crowd.
type Sale struct {
	*rig.Service
	Scenario scenario.Scenario
	target   load.Target
	stalls   []*stall
}

// A stall is one shop's part in a sale.
type stall struct {
	load.Audience
	id     string
	office backOffice // Nil for the ceiling, which sells nothing.
}

// A Plan says what shops to open.
type Plan struct {
	Scenario    scenario.Scenario
	Durability  string
	Shops       int
	Customers   int   // Of all the shops together.
	Buyers      int64 // For a finite scenario.
	RedisDead   bool
	IdleCoupons int // Saved beside any that the crowd uses.
}

// With lends use shops under new ids, so that a run never touches anyone's real one.
func With(ctx context.Context, v *rig.Service, plan Plan, use func(*Sale) error) error {
	p := &Sale{Service: v, Scenario: plan.Scenario, target: load.Target{Key: v.Key}}
	for _, address := range v.URLs {
		server, err := url.Parse(address)
		if err != nil {
			return err
		}
		p.target.Servers = append(p.target.Servers, server)
	}
	for range plan.Shops {
		p.stalls = append(p.stalls, &stall{id: newShopID()})
	}
	defer p.close()
	err := p.atEachStall(ctx, func(ctx context.Context, st *stall) error { return st.open(ctx, v, plan) })
	for _, st := range p.stalls {
		if st.office != nil {
			v.Opened = append(v.Opened, st.id)
		}
	}
	if err != nil {
		return err
	}
	if plan.RedisDead {
		v.Redis.Kill()
		if err := p.drain(ctx); err != nil { // Asking for its status hands a shop to the ledger.
			return err
		}
	}
	return use(p)
}

func (st *stall) open(ctx context.Context, v *rig.Service, plan Plan) error {
	items, customers := plan.Scenario.Items(plan.Buyers), max(1, plan.Customers/plan.Shops)
	if plan.Scenario.ByCard {
		customers = 0 // Nobody needs points.
	}
	st.Path, st.Crowd = client.ShopPath(st.id), scenario.NewCrowd(plan.Scenario, items, customers)
	if v.Design == baseline.Ceiling {
		return nil
	}
	office, err := openOffice(ctx, v, st.id, plan)
	if err != nil {
		return fmt.Errorf("open a shop: %w", err)
	}
	st.office = office
	if err := office.Stock(ctx, items, customers); err != nil {
		return fmt.Errorf("stock the shop: %w", err)
	}
	return nil
}

func openOffice(ctx context.Context, v *rig.Service, id string, plan Plan) (backOffice, error) {
	if v.Design != "" {
		return baseline.Open(ctx, v.Design, v.Redis.URL(), v.Postgres.URL())
	}
	return openAPIOffice(ctx, v, id, plan)
}

// PlaceEarlierOrders gives the crowds some orders to come back to.
func (p *Sale) PlaceEarlierOrders(ctx context.Context, schedule load.Schedule, connections int) error {
	if err := p.SendUntimed(ctx, schedule, connections); err != nil {
		return err
	}
	return p.atEachStall(ctx, func(_ context.Context, st *stall) error { return st.Crowd.Revisit() })
}

func (p *Sale) close() {
	for _, st := range p.stalls {
		if st.office != nil {
			st.office.Close()
		}
	}
}

func (p *Sale) atEachStall(ctx context.Context, do func(context.Context, *stall) error) error {
	return inParallel(ctx, parallelShops, len(p.stalls), func(ctx context.Context, n int) error { return do(ctx, p.stalls[n]) })
}

// First returns the first shop, and its crowd.
func (p *Sale) First() (*client.ShopClient, *scenario.Crowd) {
	return p.Client.Shop(p.stalls[0].id), p.stalls[0].Crowd
}

// KeepsBooks reports whether the service sells anything.
func (p *Sale) KeepsBooks() bool { return p.Design != baseline.Ceiling }

// ShopNames is how a report names the shops.
func (p *Sale) ShopNames() string {
	if len(p.stalls) == 1 {
		return p.stalls[0].id
	}
	return fmt.Sprintf("%s and %d more", p.stalls[0].id, len(p.stalls)-1)
}

// Orders returns how many have been confirmed to the crowds.
func (p *Sale) Orders() (total int64) {
	for _, st := range p.stalls {
		total += st.Crowd.Orders()
	}
	return total
}

func (p *Sale) drain(ctx context.Context) error {
	if !p.KeepsBooks() {
		return nil
	}
	return p.atEachStall(ctx, func(ctx context.Context, st *stall) error { return st.office.Drain(ctx) })
}

func newShopID() string { return "bench-" + strings.ToLower(rand.Text()[:10]) }
