package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
)

// A Durability says when a shop answers a write.
type Durability string

// The durabilities.
const (
	Async Durability = "async" // Once Redis has decided.
	Sync  Durability = "sync"  // Once the ledger has committed.
)

// A Decider is the store that decides a shop's requests.
type Decider string

// The deciders.
const (
	DecidedByRedis  Decider = "redis"
	DecidedByLedger Decider = "ledger"
	DecidedByNone   Decider = "none"
)

// ShopSettings are what a shop is created with.
type ShopSettings struct {
	Durability        Durability `json:"durability,omitzero"`    // [Sync] if empty.
	TimeZone          string     `json:"time_zone,omitzero"`     // An IANA name. UTC if empty.
	DayStartsAt       string     `json:"day_starts_at,omitzero"` // Such as "02:00". Midnight if empty.
	RankingDays       int        `json:"ranking_days,omitzero"`
	KeyRetentionHours int        `json:"key_retention_hours,omitzero"`
	// EarnBasisPoints is how many points 10,000 of money earn.
	EarnBasisPoints int64 `json:"earn_basis_points,omitzero"`
	// Currency is an ISO 4217 code. It is only for displays.
	Currency string `json:"currency,omitzero"`
	// CurrencyDecimals is how many digits of an amount come after the decimal point, from 0 to 4. If
	// nil, it is the Currency's minor unit. In an answer, it is nil where that is not known.
	CurrencyDecimals *int `json:"currency_decimals,omitzero"`
}

// A Shop is a shop's settings and status.
type Shop struct {
	Meta `json:"-"`

	ID string `json:"id"`
	ShopSettings
	Status ShopStatus `json:"status"`
}

// A ShopStatus is how a shop is doing.
type ShopStatus struct {
	DecidedBy Decider `json:"decided_by"`
	Epoch     int64   `json:"epoch"`      // Rises with every rebuild.
	Seq       int64   `json:"seq"`        // The last committed event.
	OutboxLag int64   `json:"outbox_lag"` // Events decided and not yet committed.
	Orphans   int64   `json:"orphans"`    // Events that never joined the ledger.
	Halted    bool    `json:"halted"`     // The ledger is behind what it once committed.
	// Selling is false while a good order would get [ErrUnavailable].
	Selling bool `json:"selling"`
	// Reason says in words why it is not selling, or not as its settings ask.
	Reason string `json:"reason,omitzero"`
}

// Create creates the shop. If it exists with other settings, the error is [ErrSettingsDiffer].
func (s *ShopClient) Create(ctx context.Context, settings ShopSettings) (*Shop, error) {
	return fetch[Shop](ctx, s.client, write(http.MethodPut, s.path(), settings))
}

// Get reads the shop's settings and status.
func (s *ShopClient) Get(ctx context.Context) (*Shop, error) {
	return fetch[Shop](ctx, s.client, get(s.path(), nil))
}

// A ShopChange has the settings to change. The others stay.
type ShopChange struct {
	Durability       Durability `json:"durability,omitzero"`
	RankingDays      int        `json:"ranking_days,omitzero"`
	EarnBasisPoints  *int64     `json:"earn_basis_points,omitzero"`
	Currency         string     `json:"currency,omitzero"` // A new one resets CurrencyDecimals.
	CurrencyDecimals *int       `json:"currency_decimals,omitzero"`
}

// Change changes the shop's settings, and returns after any rebuild that this takes.
func (s *ShopClient) Change(ctx context.Context, change ShopChange) (*Shop, error) {
	plan := write(http.MethodPatch, s.path(), change)
	plan.slow = true
	return fetch[Shop](ctx, s.client, plan)
}

// Delete removes the shop and all its data, for good. It needs an admin's key. Until the data has
// left both stores, [ShopClient.Create] gets [ErrInUse].
func (s *ShopClient) Delete(ctx context.Context) error {
	plan := remove(s.path(), ErrShopNotFound)
	plan.Query = url.Values{"confirm": {s.id}}
	return s.client.run(ctx, plan, nil)
}

// Shops yields the shops that the key may see, by id.
func (c *Client) Shops(ctx context.Context) iter.Seq2[*Shop, error] {
	return paged[Shop](ctx, c, "/v1/shops", nil, 0)
}
