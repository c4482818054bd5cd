// Package shop is what till knows about selling: commands, events, refusals, the business
// calendar and the rules. It does no I/O. It is the service's own, and no API.
//
// The rules exist twice, here and in lua/rules. These decide for a sync shop while Redis is
// down, and a differential test holds the two equal, event for event.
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
	MaxCouponSKUs   = 100
	MaxBasisPoints  = 10_000
)

// maxRefundLines bounds an order's size, since each of its events repeats all its refunds.
const maxRefundLines = 1000

// Bounds on the work that one step does unasked. lua/lib/limits.lua has the same.
const (
	RefillsPerStep    = 256
	ExpiriesPerStep   = 256
	ClosedDayRanking  = 100
	TurnsPerStep      = 128
	FrontsPerStep     = 16
	DeparturesPerStep = 128
	expiryLineBudget  = 512
)
