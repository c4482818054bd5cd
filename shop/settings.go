package shop

// Durability says when a shop may answer a request.
type Durability string

// The durabilities.
const (
	Async Durability = "async" // Once Redis has decided.
	Sync  Durability = "sync"  // Once the ledger has committed.
)

// A Decider is the store that decides a shop's commands at present.
type Decider string

// The deciders.
const (
	ByRedis  Decider = "redis"
	ByLedger Decider = "ledger"
	ByNone   Decider = "none"
)

// WithoutRedis returns who decides between a fence and the next opening.
func (d Durability) WithoutRedis() Decider {
	if d == Sync {
		return ByLedger
	}
	return ByNone
}

// Settings are chosen when a shop is created. Only Durability and RankingDays can change.
type Settings struct {
	Durability        Durability `json:"durability"`
	TimeZone          string     `json:"time_zone"`
	DayStartsAt       TimeOfDay  `json:"day_starts_at"`
	RankingDays       int        `json:"ranking_days"`
	KeyRetentionHours int        `json:"key_retention_hours"`
}

// DefaultSettings returns the settings of a shop created with none.
func DefaultSettings() Settings {
	return Settings{Durability: Sync, TimeZone: "UTC", RankingDays: 7, KeyRetentionHours: 24}
}

// PeriodLength is how long each dedup set takes new keys, in the unit of an Instant.
func (s Settings) PeriodLength() Instant { return Instant(s.KeyRetentionHours) * 3_600_000 }

// WindowStart returns the first day of the rolling window that ends today.
func (s Settings) WindowStart(today Day) Day { return today - Day(s.RankingDays) + 1 }

// Paused is the upkeep that an outage holds up, because buyers could not pay.
type Paused struct{ Holds, Turns bool }
