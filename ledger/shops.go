package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/ledger/trail"
	"till/shop"
)

// Format is the version of what this release stores.
const Format = 3

// ErrBeingDeleted means that a shop's id is not free yet.
var ErrBeingDeleted = errors.New("the shop is being deleted")

// Money is the settings that change without a rebuild.
type Money struct {
	EarnRate int64   `json:"earn_basis_points"`
	Currency *string `json:"currency"`
	// Decimals is how many digits of an amount come after the point. It is nil if that is not known.
	Decimals *int `json:"currency_decimals"`
}

// A ShopRow is a shop's row.
type ShopRow struct {
	shop.Ref
	Currency  *string
	Decimals  *int
	Settings  shop.Settings
	Head      shop.Head // With the current epoch.
	DecidedBy shop.Decider
	// Leased means that recovery is in some server's hands, or is being put off.
	Leased bool
	// Halted means that the ledger has lost commits, of LostEpoch or before, and that no operator
	// has accepted it yet.
	Halted    bool
	LostEpoch int64
	Orphans   int64
	Revision  int64
	// Rewrites counts the erasures that have finished. Events that were read before one are out of date.
	Rewrites int64
	// History changes when a seq may come to mean another event.
	History string

	format int32
	readAt time.Time // By Postgres's clock.
}

// Money returns the settings that change without a rebuild.
func (r *ShopRow) Money() Money { return Money{r.Head.EarnRate, r.Currency, r.Decimals} }

// CheckFormat fails with a shop.NewerError if a later release has stored what this one must not touch.
func (r *ShopRow) CheckFormat() error {
	if r.format > Format {
		return shop.NewerError(fmt.Sprint("format ", r.format))
	}
	return nil
}

const shopColumns = `number, id, durability, time_zone, day_starts_at, ranking_days, key_retention_hours,
	epoch, decided_by, leased_until > clock_timestamp(), halted, last_lost_epoch, orphans, revision, format, history::text,
	entry, seq, token, clock, day, period, period_start, period_seq, last_period_seq,
	earn_basis_points, last_erasure, currency, currency_decimals, decimals_of, rewrites, clock_timestamp()`

func scanShop(row pgx.Row) (ShopRow, error) {
	var (
		s                       ShopRow
		clock, day, periodStart time.Time
		decimalsOf              *string
	)
	err := row.Scan(&s.Number, &s.ID, (*string)(&s.Settings.Durability), &s.Settings.TimeZone,
		(*int32)(&s.Settings.DayStartsAt), &s.Settings.RankingDays, &s.Settings.KeyRetentionHours,
		&s.Head.Epoch, (*string)(&s.DecidedBy), &s.Leased, &s.Halted, &s.LostEpoch, &s.Orphans, &s.Revision,
		&s.format, &s.History,
		&s.Head.Entry, &s.Head.Seq, &s.Head.Token, &clock, &day, &s.Head.Period, &periodStart,
		&s.Head.PeriodSeq, &s.Head.LastPeriodSeq, &s.Head.EarnRate, &s.Head.LastErasure,
		&s.Currency, &s.Decimals, &decimalsOf, &s.Rewrites, &s.readAt)
	if s.Currency != nil && (decimalsOf == nil || *decimalsOf != *s.Currency) {
		s.Decimals = shop.PresumedDecimals(*s.Currency)
	}
	s.Head.Clock, s.Head.Day, s.Head.PeriodStart = shop.InstantOf(clock), shop.DayOf(day), shop.InstantOf(periodStart)
	return s, err
}

// CreateShop adds a shop that Redis has yet to load, leased to the caller. If the id is taken,
// it returns the shop that has it.
func (l *Ledger) CreateShop(
	ctx context.Context, id string, settings shop.Settings, money Money, now shop.Instant, today shop.Day, lease time.Duration,
) (row ShopRow, created bool, err error) {
	// Looking first keeps a repeated request from using up shop numbers.
	taken, err := pg.One(ctx, l.pools.Chain, pg.Scalar[bool], `SELECT EXISTS (SELECT FROM till.shops WHERE id = $1)`, id)
	if err != nil {
		return row, false, err
	}
	if !taken {
		row, err = l.addShop(ctx, `
			INSERT INTO till.shops (id, durability, time_zone, day_starts_at, ranking_days, key_retention_hours,
				decided_by, clock, period_start, day, leased_until, format,
				earn_basis_points, currency, decimals_of, currency_decimals)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $8, $9, clock_timestamp() + $10, $11, $12, $13, $13, $14)
			ON CONFLICT (id) DO NOTHING RETURNING `+shopColumns,
			id, settings.Durability, settings.TimeZone, int32(settings.DayStartsAt), settings.RankingDays, settings.KeyRetentionHours,
			settings.Durability.WithoutRedis(), now.Time(), today.Date(), lease, Format, money.EarnRate, money.Currency, money.Decimals)
		if !errors.Is(err, ErrNotFound) {
			return row, err == nil, err
		}
	}
	if row, err = l.Shop(ctx, shop.Ref{ID: id}); errors.Is(err, ErrNotFound) {
		err = ErrBeingDeleted
	}
	return row, false, err
}

// addShop runs an insert that may find the id taken.
func (l *Ledger) addShop(ctx context.Context, insert string, args ...any) (row ShopRow, err error) {
	var added []ShopRow
	err = l.pools.Chain.Transact(ctx, pg.Brief, func(batch *pgx.Batch) { queueShops(batch, &added, insert, args...) }, func(t pg.Tx) error {
		if len(added) == 0 {
			return ErrNotFound
		}
		row = added[0]
		if err := trail.Leave(ctx, t, settingsChange(trail.ShopCreated, row.Number, nil, row.allSettings())); err != nil {
			return err
		}
		return t.Commit(ctx)
	})
	return row, err
}

// SetCurrency changes those of the two settings that are given. A new currency resets the decimals.
func (l *Ledger) SetCurrency(ctx context.Context, ref shop.Ref, currency *string, decimals *int) (ShopRow, error) {
	return l.locked(ctx, ref, func(t *Tx) error {
		otherwise := t.Shop.Decimals
		if currency != nil && (t.Shop.Currency == nil || *t.Shop.Currency != *currency) {
			otherwise = shop.MinorUnit(*currency)
		}
		before := t.Shop.allSettings()
		err := t.update(ctx, `currency = $2, decimals_of = $2, currency_decimals = $3`, cmp.Or(currency, t.Shop.Currency), cmp.Or(decimals, otherwise))
		if err != nil || reflect.DeepEqual(before, t.Shop.allSettings()) {
			return err
		}
		return trail.Leave(ctx, t.Tx, settingsChange(trail.ShopChanged, t.Shop.Number, before, t.Shop.allSettings()))
	})
}

// Shop reads a shop's row for the work of selling, which must not wait behind readers.
func (l *Ledger) Shop(ctx context.Context, ref shop.Ref) (ShopRow, error) {
	return pg.One(ctx, l.pools.Chain, scanShop, selectShop, ref.ID, ref.Number)
}

// ShopForReader reads a shop's row because a client asked, as any number of them may.
func (l *Ledger) ShopForReader(ctx context.Context, ref shop.Ref) (ShopRow, error) {
	return pg.One(ctx, l.pools.Reads, scanShop, selectShop, ref.ID, ref.Number)
}

const selectShops = `SELECT ` + shopColumns + ` FROM till.shops WHERE deleted_at IS NULL`

// ShopByNumber is ShopForReader, for one who has no id.
func (l *Ledger) ShopByNumber(ctx context.Context, number int32) (ShopRow, error) {
	return pg.One(ctx, l.pools.Reads, scanShop, selectShops+` AND number = $1`, number)
}

// Shops reads the rows of the shops after the given id, in order.
func (l *Ledger) Shops(ctx context.Context, after string, limit int) ([]ShopRow, error) {
	return pg.Collect(ctx, l.pools.Reads, scanShop, selectShops+` AND id > $1 ORDER BY id LIMIT $2`, after, limit)
}

// ShopsByID reads the rows of the given shops.
func (l *Ledger) ShopsByID(ctx context.Context, ids []string) ([]ShopRow, error) {
	return pg.Collect(ctx, l.pools.Chain, scanShop, selectShops+` AND id = ANY ($1)`, ids)
}

// Committed returns which of the positions are in a shop's chain, by token.
func (l *Ledger) Committed(ctx context.Context, number int32, positions ...shop.Position) (map[string]bool, error) {
	entries := make([]int64, len(positions))
	for i, position := range positions {
		entries[i] = position.Entry
	}
	tokens, err := pg.Collect(ctx, l.pools.Chain, pg.Scalar[string], `
		SELECT coalesce((SELECT token FROM till.entries WHERE shop = $1 AND entry = asked), '')
		FROM unnest($2::bigint[]) AS asked`, number, entries)
	committed := map[string]bool{"": true} // Where every chain starts.
	for _, token := range tokens {
		committed[token] = true
	}
	return committed, err
}
