package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"

	"till/ledger/trail"
	"till/shop"
)

// Trail returns the rows before a place, newest first: of one shop, or with a zero Ref all.
func (l *Ledger) Trail(ctx context.Context, of shop.Ref, before trail.Place, limit int) ([]trail.Row, error) {
	return trail.Rows(ctx, l.pools.Reads, of, before, limit)
}

type allSettings struct {
	shop.Settings
	Money
}

func (r *ShopRow) allSettings() *allSettings { return &allSettings{r.Settings, r.Money()} }

// settingsChange has nil for the settings of a shop that does not exist.
func settingsChange(action trail.Action, number int32, before, after *allSettings) trail.Change {
	return trail.Change{Action: action, Shop: number, Detail: struct {
		Before *allSettings `json:"before"`
		After  *allSettings `json:"after"`
	}{before, after}}
}

// A Rebuild is one that an operator has asked for, as the trail shows it.
type Rebuild struct {
	Accepted []string `json:"accepted"`
	Lost     *Lost    `json:"lost"`
}

// Lost is the events that were given up. To is nil if nothing that is left can tell.
type Lost struct {
	From int64  `json:"from"`
	To   *int64 `json:"to"`
}

// queueRateChanges leaves a row for each new rate of earning. An entry does not know its request's id.
func queueRateChanges(batch *pgx.Batch, extensions []extension) {
	for _, x := range extensions {
		rate := x.row.Head.EarnRate
		for _, entry := range x.entries {
			if entry.EarnRate != nil && *entry.EarnRate != rate {
				before, after := x.row.allSettings(), x.row.allSettings()
				before.EarnRate, after.EarnRate, rate = rate, *entry.EarnRate, *entry.EarnRate
				trail.Origin{Actor: entry.RateSetBy}.Queue(batch, settingsChange(trail.ShopChanged, x.row.Number, before, after))
			}
		}
	}
}
