package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"strings"

	"till/bench/internal/baseline"
	"till/bench/internal/load"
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

// A sale is what a run loads: new, stocked shops on a service, each with its crowd.
type sale struct {
	*service
	scenario scenario.Scenario
	target   load.Target
	stalls   []*stall
}

// A stall is one shop's part in a sale.
type stall struct {
	load.Audience
	id     string
	office backOffice // Nil for the ceiling, which sells nothing.
}

// A salePlan says what shops to open.
type salePlan struct {
	scenario    scenario.Scenario
	durability  string
	shops       int
	atRandom    bool
	customers   int   // Of all the shops together.
	buyers      int64 // For a finite scenario.
	redisDead   bool
	idleCoupons int // Saved beside any that the crowd uses.
}

func (s *session) plan(kind scenario.Scenario) salePlan {
	return salePlan{scenario: kind, durability: s.Durability, shops: 1, customers: s.Customers}
}

// withSale lends use shops under new ids, so that a run never touches anyone's real one.
func (s *session) withSale(ctx context.Context, v *service, plan salePlan, use func(*sale) error) error {
	p := &sale{service: v, scenario: plan.scenario, target: load.Target{Key: v.key, AtRandom: plan.atRandom}}
	for _, address := range v.urls {
		server, err := url.Parse(address)
		if err != nil {
			return err
		}
		p.target.Servers = append(p.target.Servers, server)
	}
	for range plan.shops {
		p.stalls = append(p.stalls, &stall{id: newShopID()})
	}
	defer p.close()
	err := p.atEachStall(ctx, func(ctx context.Context, st *stall) error { return st.open(ctx, v, plan) })
	for _, st := range p.stalls {
		if st.office != nil {
			v.opened = append(v.opened, st.id)
		}
	}
	if err != nil {
		return err
	}
	if plan.redisDead {
		v.redis.Kill()
		if err := p.drain(ctx); err != nil { // Asking for its status hands a shop to the ledger.
			return err
		}
	}
	if plan.scenario.Revisits {
		s.progress.update("placing the orders to come back to")
		if err := p.placeEarlierOrders(ctx, load.Schedule{Duration: s.Duration}, s.Connections); err != nil {
			return err
		}
	}
	return use(p)
}

func (st *stall) open(ctx context.Context, v *service, plan salePlan) error {
	items, customers := plan.scenario.Items(plan.buyers), max(1, plan.customers/plan.shops)
	if plan.scenario.ByCard {
		customers = 0 // Nobody needs points.
	}
	st.Path, st.Crowd = client.ShopPath(st.id), scenario.NewCrowd(plan.scenario, items, customers)
	if v.design == baseline.Ceiling {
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

func openOffice(ctx context.Context, v *service, id string, plan salePlan) (backOffice, error) {
	if v.design != "" {
		return baseline.Open(ctx, v.design, v.redis.URL(), v.postgres.URL())
	}
	return openAPIOffice(ctx, v, id, plan)
}

func (p *sale) placeEarlierOrders(ctx context.Context, schedule load.Schedule, connections int) error {
	if err := p.sendUntimed(ctx, schedule, connections); err != nil {
		return err
	}
	return p.atEachStall(ctx, func(_ context.Context, st *stall) error { return st.Crowd.Revisit() })
}

func (p *sale) close() {
	for _, st := range p.stalls {
		if st.office != nil {
			st.office.Close()
		}
	}
}

func (p *sale) atEachStall(ctx context.Context, do func(context.Context, *stall) error) error {
	return inParallel(ctx, parallelShops, len(p.stalls), func(ctx context.Context, n int) error { return do(ctx, p.stalls[n]) })
}

func (p *sale) keepsBooks() bool { return p.design != baseline.Ceiling }

// shopNames is how a report names the shops.
func (p *sale) shopNames() string {
	if len(p.stalls) == 1 {
		return p.stalls[0].id
	}
	return fmt.Sprintf("%s and %d more", p.stalls[0].id, len(p.stalls)-1)
}

// orders returns how many have been confirmed to the crowds.
func (p *sale) orders() (total int64) {
	for _, st := range p.stalls {
		total += st.Crowd.Orders()
	}
	return total
}

func (p *sale) drain(ctx context.Context) error {
	if !p.keepsBooks() {
		return nil
	}
	return p.atEachStall(ctx, func(ctx context.Context, st *stall) error { return st.office.Drain(ctx) })
}

func newShopID() string { return "bench-" + strings.ToLower(rand.Text()[:10]) }
