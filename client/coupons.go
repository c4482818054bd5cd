package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// A CouponDefinition is what a seller says about a coupon. It has one of PercentOff, AmountOff and BasisPointsOff.
type CouponDefinition struct {
	// IdempotencyKey is for saving it. The client makes one if it is empty, as it is in an answer.
	IdempotencyKey string `json:"-"`

	PercentOff         int64      `json:"percent_off,omitzero"`
	AmountOff          int64      `json:"amount_off,omitzero"`
	SKUs               []string   `json:"skus,omitzero"`      // With Products, the items it covers. Both nil for all.
	MinTotal           *int64     `json:"min_total,omitzero"` // Of the lines it covers.
	MaxUses            *int64     `json:"max_uses,omitzero"`
	MaxUsesPerCustomer *int64     `json:"max_uses_per_customer,omitzero"`
	StartsAt           *time.Time `json:"starts_at,omitempty"`
	EndsAt             *time.Time `json:"ends_at,omitempty"`
	// Active is true if nil. It is never nil in an answer.
	Active *bool `json:"active,omitzero"`
	// BasisPointsOff is in hundredths of a percent.
	BasisPointsOff int64 `json:"basis_points_off,omitzero"`
	// If Products or Locations is nil, a coupon keeps its own: a patch can clear them.
	Products  []string `json:"products,omitzero"`
	Locations []string `json:"locations,omitzero"` // An order elsewhere, or with none, gets [ErrCouponNotValid].
}

// A Coupon is a discount that an order can ask for by its code.
type Coupon struct {
	Meta `json:"-"`

	Code string `json:"code"` // In capitals. In an event, it is empty for a key below [ScopeManage].
	CouponDefinition
	Uses int64 `json:"uses"`
}

// SaveCoupon creates a coupon, or replaces its whole definition. It keeps Uses.
func (s *ShopClient) SaveCoupon(ctx context.Context, code string, definition CouponDefinition) (*Coupon, error) {
	return fetch[Coupon](ctx, s.client, keyed(http.MethodPut, s.path("coupons", code), definition.IdempotencyKey, definition))
}

// CreateCoupon creates a coupon. If the code is taken, the error is [ErrAlreadyExists].
func (s *ShopClient) CreateCoupon(ctx context.Context, code string, definition CouponDefinition) (*Coupon, error) {
	return fetch[Coupon](ctx, s.client, putNew(s.path("coupons", code), definition.IdempotencyKey, definition))
}

// A CouponPatch has the fields of a [CouponDefinition] to change. Those that are nil stay.
type CouponPatch struct {
	IdempotencyKey string `json:"-"` // The client makes one if it is empty.

	PercentOff         *int64     `json:"percent_off,omitzero"`
	AmountOff          *int64     `json:"amount_off,omitzero"`
	SKUs               []string   `json:"skus,omitzero"`
	MinTotal           *int64     `json:"min_total,omitzero"`
	MaxUses            *int64     `json:"max_uses,omitzero"`
	MaxUsesPerCustomer *int64     `json:"max_uses_per_customer,omitzero"`
	StartsAt           *time.Time `json:"starts_at,omitempty"`
	EndsAt             *time.Time `json:"ends_at,omitempty"`
	Active             *bool      `json:"active,omitzero"`
	BasisPointsOff     *int64     `json:"basis_points_off,omitzero"`
	Products           []string   `json:"products,omitzero"`
	Locations          []string   `json:"locations,omitzero"`

	// Clear names the fields to reset, as the API spells them, such as "max_uses".
	Clear []string `json:"-"`
}

// PatchCoupon changes some fields of a coupon, atomically.
func (s *ShopClient) PatchCoupon(ctx context.Context, code string, patch CouponPatch) (*Coupon, error) {
	return sendPatch[Coupon](ctx, s.client, s.path("coupons", code), patch.IdempotencyKey, patch, patch.Clear)
}

// Coupon reads a coupon.
func (s *ShopClient) Coupon(ctx context.Context, code string) (*Coupon, error) {
	return fetch[Coupon](ctx, s.client, get(s.path("coupons", code), nil))
}

// Coupons yields the shop's coupons by code.
func (s *ShopClient) Coupons(ctx context.Context) iter.Seq2[*Coupon, error] {
	return paged[Coupon](ctx, s.client, s.path("coupons"), nil, 0)
}
