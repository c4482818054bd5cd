// Package baseline holds what till is compared with: four ways to sell without it, and a server
// that does nothing. Each takes till's order request, and answers once the order row is committed.
package baseline

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/rueidis"

	"till/bench/internal/scenario"
)

// The designs, by the names that Open and Serve take.
const (
	RowLock           = "row-lock"
	ConditionalUpdate = "conditional-update"
	LuaInsert         = "lua-insert"
	SQLCheckout       = "sql-checkout"
	Ceiling           = "ceiling"
)

// poolSizes suit each design. Waiters on one hot row only slow its holder down, whereas
// independent inserts share an fsync.
var poolSizes = map[string]int32{RowLock: 4, ConditionalUpdate: 4, LuaInsert: 64, SQLCheckout: 16}

// A Seller is one design on its stores.
type Seller struct {
	design   string
	postgres *pgxpool.Pool
	redis    rueidis.Client // Only for LuaInsert.
}

type order struct {
	id       uuid.UUID
	key      string
	customer string
	sku      string
	quantity int64
	total    int64
}

// A refusal is the code of a 409.
type refusal string

const (
	errSoldOut            refusal = "sold_out"
	errInsufficientPoints refusal = "insufficient_points"
)

func (r refusal) Error() string { return string(r) }

// Open connects to the stores of any design but Ceiling, which has none.
func Open(ctx context.Context, design, redisURL, postgresURL string) (*Seller, error) {
	if poolSizes[design] == 0 {
		return nil, fmt.Errorf("there is no baseline %q", design)
	}
	config, err := pgxpool.ParseConfig(postgresURL)
	if err != nil {
		return nil, err
	}
	config.MinConns, config.MaxConns = poolSizes[design], poolSizes[design]
	s := &Seller{design: design}
	if s.postgres, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	if design == LuaInsert {
		if s.redis, err = openRedis(redisURL); err != nil {
			s.postgres.Close()
			return nil, err
		}
	}
	return s, nil
}

// Close closes the connections.
func (s *Seller) Close() {
	s.postgres.Close()
	if s.redis != nil {
		s.redis.Close()
	}
}

// Stock creates the tables in an empty database, and opens the shop with these items and wallets.
func (s *Seller) Stock(ctx context.Context, items []scenario.Item, customers int) error {
	if _, err := s.postgres.Exec(ctx, schema); err != nil {
		return err
	}
	if s.design == LuaInsert {
		return s.stockRedis(ctx, items, customers)
	}
	return s.stockPostgres(ctx, items, customers)
}

// Drain has nothing to wait for, because every answer follows its commit.
func (s *Seller) Drain(context.Context) error { return nil }

// Books reads the shop's totals, with the order rows as its ledger.
func (s *Seller) Books(ctx context.Context) (scenario.Books, error) {
	books := scenario.Books{Items: map[string]*scenario.ItemBooks{}}
	countStock := s.countInPostgres
	if s.design == LuaInsert {
		countStock = s.countInRedis
	}
	if err := countStock(ctx, &books); err != nil {
		return books, err
	}
	countOrders := s.countOrders
	if s.design == SQLCheckout {
		countOrders = s.countCheckouts
	}
	err := countOrders(ctx, &books)
	return books, err
}

// sell places an order and fills in its total, or turns it into the earlier order under its key.
func (s *Seller) sell(ctx context.Context, o *order) error {
	switch s.design {
	case RowLock:
		return s.orReplay(ctx, o, s.sellUnderRowLocks(ctx, o))
	case ConditionalUpdate:
		return s.orReplay(ctx, o, s.sellInOneStatement(ctx, o))
	default:
		return s.sellInLuaThenInsert(ctx, o)
	}
}
