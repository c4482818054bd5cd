package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// A Balance is a customer's points.
type Balance struct {
	Meta `json:"-"`

	Customer string `json:"customer"`
	Points   int64  `json:"points"`
	// PointsOwed are what refunds could not take back. They come off the next points to arrive.
	PointsOwed int64 `json:"points_owed"`
}

// Balance reads a customer's points. A stranger has none.
func (s *ShopClient) Balance(ctx context.Context, customer string) (*Balance, error) {
	return fetch[Balance](ctx, s.client, get(s.path("customers", customer), nil))
}

// A PointsAdjustment is a top-up or a deduction.
type PointsAdjustment struct {
	IdempotencyKey string `json:"-"` // The client makes one if it is empty.

	Amount int64  `json:"amount"` // Negative to deduct.
	Reason string `json:"reason,omitzero"`
	// Expect has it refused with [ErrPointsChanged] if the balance is another.
	Expect *int64 `json:"expect,omitzero"`
}

// AdjustPoints tops a customer's balance up, or deducts from it.
func (s *ShopClient) AdjustPoints(ctx context.Context, customer string, adjustment PointsAdjustment) (*Balance, error) {
	return fetch[Balance](ctx, s.client, postKeyed(s.path("customers", customer, "points"), adjustment.IdempotencyKey, adjustment))
}

// A MovementKind says why a balance changed.
type MovementKind string

// The kinds of movement.
const (
	MovementAdjusted MovementKind = "adjusted"
	MovementSpent    MovementKind = "spent"
	MovementReleased MovementKind = "released" // A hold or a wait ended without a sale.
	MovementRefunded MovementKind = "refunded"
	MovementEarned   MovementKind = "earned"
	MovementUnearned MovementKind = "unearned"
)

// A Movement is one change to a customer's balance.
type Movement struct {
	Meta `json:"-"`

	Seq     int64        `json:"seq"` // Of its event, which may make several.
	At      time.Time    `json:"at"`
	Kind    MovementKind `json:"kind"`
	Amount  int64        `json:"amount"` // Negative if it took points.
	Points  int64        `json:"points"` // The balance after it.
	OrderID string       `json:"order_id,omitzero"`
	Reason  string       `json:"reason,omitzero"`
}

// A StatementQuery picks movements. Its zero value picks all.
type StatementQuery struct {
	Limit int // The most to yield, if above zero.
}

// Statement yields the changes to a customer's balance, newest first. Their amounts sum to it.
func (s *ShopClient) Statement(ctx context.Context, customer string, query StatementQuery) iter.Seq2[*Movement, error] {
	return paged[Movement](ctx, s.client, s.path("customers", customer, "statement"), nil, query.Limit)
}

// An Erasure says how to erase a customer.
type Erasure struct {
	IdempotencyKey string // The client makes one if it is empty.

	// Forfeit gives up their points, or what they owe. Without it, either gets [ErrInUse].
	Forfeit bool
	// Expect has it refused with [ErrPointsChanged] if the balance is another.
	Expect *int64
}

// An ErasedCustomer is what is left of a customer.
type ErasedCustomer struct {
	// Alias stands for them in orders and events. It is empty for a stranger.
	Alias string `json:"alias,omitzero"`
}

// EraseCustomer removes a customer's id, references and reasons from both stores, for good.
func (s *ShopClient) EraseCustomer(ctx context.Context, customer string, how Erasure) (*ErasedCustomer, error) {
	plan := keyed(http.MethodDelete, s.path("customers", customer), how.IdempotencyKey, nil)
	plan.Query = url.Values{}
	if how.Forfeit {
		plan.Query.Set("forfeit", "true")
	}
	if how.Expect != nil {
		plan.Query.Set("expect", strconv.FormatInt(*how.Expect, 10))
	}
	return fetch[ErasedCustomer](ctx, s.client, plan)
}
