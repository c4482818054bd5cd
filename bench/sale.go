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
	"till/internal/client"
)

// A backOffice is how a load test stocks a shop and reads its books.
type backOffice interface {
	Stock(ctx context.Context, items []scenario.Item, customers int) error
	// Drain returns once everything that was answered is in the ledger.
	Drain(ctx context.Context) error
	Books(ctx context.Context) (scenario.Books, error)
	Close()
}

// A sale is a new, stocked shop and its crowd.
type sale struct {
	*service
	id       string
	scenario string
	target   load.Target
	crowd    *scenario.Crowd
	office   backOffice // Nil for the ceiling, which sells nothing.
}

// A salePlan says what shop to open.
type salePlan struct {
	scenario   scenario.Scenario
	durability string
	customers  int
	buyers     int64 // For a finite scenario.
	redisDead  bool
}

func (s *session) plan(kind scenario.Scenario) salePlan {
	return salePlan{scenario: kind, durability: s.Durability, customers: s.Customers}
}

// withSale lends use a shop under a new id, so that a run never touches anyone's real one.
func (v *service) withSale(ctx context.Context, plan salePlan, use func(*sale) error) error {
	items := plan.scenario.Items(plan.buyers)
	p := &sale{
		service: v, id: newShopID(), scenario: plan.scenario.Name,
		crowd: scenario.NewCrowd(plan.scenario, items, plan.customers),
	}
	var err error
	switch v.design {
	case "":
		p.office, err = openAPIOffice(ctx, v, p.id, plan.durability)
	case baseline.Ceiling:
	default:
		p.office, err = baseline.Open(ctx, v.design, v.redis.URL(), v.postgres.URL())
	}
	if err != nil {
		return fmt.Errorf("open a shop: %w", err)
	}
	if p.office != nil {
		defer p.office.Close()
		if err := p.office.Stock(ctx, items, plan.customers); err != nil {
			return fmt.Errorf("stock the shop: %w", err)
		}
	}
	if plan.redisDead {
		v.redis.Kill()
		if err := p.office.Drain(ctx); err != nil {
			return err
		}
	}
	address, err := url.Parse(v.urls[0] + client.ShopPath(p.id))
	if err != nil {
		return err
	}
	p.target = load.Target{Shop: address, Key: v.key}
	return use(p)
}

func newShopID() string { return "bench-" + strings.ToLower(rand.Text()[:10]) }
