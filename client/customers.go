package client

import "context"

// A Balance is a customer's points.
type Balance struct {
	Meta `json:"-"`

	Customer string `json:"customer"`
	Points   int64  `json:"points"`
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
}

// AdjustPoints tops a customer's balance up, or deducts from it.
func (s *ShopClient) AdjustPoints(ctx context.Context, customer string, adjustment PointsAdjustment) (*Balance, error) {
	return fetch[Balance](ctx, s.client, postKeyed(s.path("customers", customer, "points"), adjustment.IdempotencyKey, adjustment))
}
