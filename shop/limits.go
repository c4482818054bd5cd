// Package shop is the model: items, coupons, orders, refunds, waits, refusals and the business calendar.
// Neither it nor the packages below it do any I/O. It is the service's own, and no API.
package shop

// Limits of the API. Every amount stays far below 2^53, where Lua's numbers stop being exact.
const (
	MaxAmount       = 1_000_000_000_000 // A price, a total or a top-up.
	MaxBalance      = 10 * MaxAmount
	MaxStock        = 1_000_000_000_000
	MaxQuantity     = 1_000_000
	MaxLines        = 100
	MaxHoldSeconds  = 86_400
	MaxGraceSeconds = 60
	MaxRankingDays  = 31
	MaxWaitSeconds  = 2_592_000
	MaxWaitQuantity = 10
	MaxWants        = 50_000
	MaxKeepSeconds  = 2_592_000
	MaxLocations    = 1000
	MaxParts        = 10
	MaxPartQuantity = 1000
	MaxOtherChoices = 10
	MaxClaims       = 5
	MaxWaitingClaim = 10
	MaxBasisPoints  = 10_000
	// MaxRefundLines bounds an order's size, since it shows all its refunds.
	MaxRefundLines = 1000
)
