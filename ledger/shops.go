package ledger

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"till/shop"
)

// ErrNotFound means that the ledger has no such thing.
var ErrNotFound = errors.New("not in the ledger")

// A Shop is a shop's row.
type Shop struct {
	Number    int32 // Stands for the ID in the other tables.
	ID        string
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

	readAt time.Time // By Postgres's clock.
}

const shopColumns = `number, id, durability, time_zone, day_starts_at, ranking_days, key_retention_hours,
	epoch, decided_by, leased_until > clock_timestamp(), halted, lost_epoch, orphans, revision,
	entry, seq, token, clock, day, period, period_start, period_seq, last_period_seq, clock_timestamp()`

func scanShop(row pgx.Row) (Shop, error) {
	var (
		s                       Shop
		clock, day, periodStart time.Time
	)
	err := row.Scan(&s.Number, &s.ID, (*string)(&s.Settings.Durability), &s.Settings.TimeZone,
		(*int32)(&s.Settings.DayStartsAt), &s.Settings.RankingDays, &s.Settings.KeyRetentionHours,
		&s.Head.Epoch, (*string)(&s.DecidedBy), &s.Leased, &s.Halted, &s.LostEpoch, &s.Orphans, &s.Revision,
		&s.Head.Entry, &s.Head.Seq, &s.Head.Token, &clock, &day, &s.Head.Period, &periodStart,
		&s.Head.PeriodSeq, &s.Head.LastPeriodSeq, &s.readAt)
	s.Head.Clock, s.Head.Day, s.Head.PeriodStart = shop.InstantOf(clock), shop.DayOf(day), shop.InstantOf(periodStart)
	return s, orNotFound(err)
}

func orNotFound(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

// CreateShop adds a shop that Redis has yet to load, leased to the caller. If the id is taken,
// it returns the shop that has it.
func (l *Ledger) CreateShop(
	ctx context.Context, id string, settings shop.Settings, now shop.Instant, today shop.Day, lease time.Duration,
) (s Shop, created bool, err error) {
	// Looking first keeps a repeated request from using up shop numbers.
	if s, err = l.Shop(ctx, id); !errors.Is(err, ErrNotFound) {
		return s, false, err
	}
	s, err = scanShop(l.chain.QueryRow(ctx, `
		INSERT INTO till.shops (id, durability, time_zone, day_starts_at, ranking_days, key_retention_hours,
			decided_by, clock, period_start, day, leased_until)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $8, $9, clock_timestamp() + $10)
		ON CONFLICT (id) DO NOTHING RETURNING `+shopColumns,
		id, settings.Durability, settings.TimeZone, int32(settings.DayStartsAt), settings.RankingDays,
		settings.KeyRetentionHours, settings.Durability.WithoutRedis(), now.Time(), today.Date(), lease))
	if !errors.Is(err, ErrNotFound) {
		return s, err == nil, err
	}
	s, err = l.Shop(ctx, id)
	return s, false, err
}

// Shop reads a shop's row for the work of selling, which must not wait behind readers.
func (l *Ledger) Shop(ctx context.Context, id string) (Shop, error) {
	return readShop(ctx, l.chain, id)
}

// ShopForReader reads a shop's row because a client asked, as any number of them may.
func (l *Ledger) ShopForReader(ctx context.Context, id string) (Shop, error) {
	return readShop(ctx, l.reads, id)
}

func readShop(ctx context.Context, from querier, id string) (Shop, error) {
	return scanShop(from.QueryRow(ctx, `SELECT `+shopColumns+` FROM till.shops WHERE id = $1`, id))
}

// Shops reads the rows of the shops after the given id, in order.
func (l *Ledger) Shops(ctx context.Context, after string, limit int) ([]Shop, error) {
	return collect(ctx, l.reads, func(row pgx.CollectableRow) (Shop, error) { return scanShop(row) },
		`SELECT `+shopColumns+` FROM till.shops WHERE id > $1 ORDER BY id LIMIT $2`, after, limit)
}

// ShopsByID reads the rows of the given shops.
func (l *Ledger) ShopsByID(ctx context.Context, ids []string) ([]Shop, error) {
	return collect(ctx, l.chain, func(row pgx.CollectableRow) (Shop, error) { return scanShop(row) },
		`SELECT `+shopColumns+` FROM till.shops WHERE id = ANY ($1)`, ids)
}

// Revisions returns the revision of every shop's row, by id.
func (l *Ledger) Revisions(ctx context.Context) (map[string]int64, error) {
	var (
		ids       []string
		revisions []int64
	)
	err := l.chain.QueryRow(ctx, `SELECT array_agg(id), array_agg(revision) FROM till.shops`).Scan(&ids, &revisions)
	if err != nil {
		return nil, err
	}
	byID := make(map[string]int64, len(ids))
	for i, id := range ids {
		byID[id] = revisions[i]
	}
	return byID, nil
}

// Committed returns which of the positions are in a shop's chain, by token.
func (l *Ledger) Committed(ctx context.Context, number int32, positions ...shop.Position) (map[string]bool, error) {
	entries := make([]int64, len(positions))
	for i, position := range positions {
		entries[i] = position.Entry
	}
	tokens, err := collect(ctx, l.chain, pgx.RowTo[string], `
		SELECT coalesce((SELECT token FROM till.entries WHERE shop = $1 AND entry = asked), '')
		FROM unnest($2::bigint[]) AS asked`, number, entries)
	committed := map[string]bool{"": true} // Where every chain starts.
	for _, token := range tokens {
		committed[token] = true
	}
	return committed, err
}

// A Tx is a transaction on one shop.
type Tx struct {
	tx   pgx.Tx
	Shop Shop
}

// A server that freezes while it holds a shop's lock must not stop the others for long.
var beginLocked = pgx.TxOptions{BeginQuery: `BEGIN; SET LOCAL idle_in_transaction_session_timeout = '5s'; ` + walkIndexes}

// locked runs work under the shop's row lock. It returns the row as the work left it if that was
// committed, and otherwise as it was found.
func (l *Ledger) locked(ctx context.Context, id string, work func(*Tx) error) (Shop, error) {
	var found Shop
	t := &Tx{}
	err := pgx.BeginTxFunc(ctx, l.chain, beginLocked, func(tx pgx.Tx) (err error) {
		if found, err = scanShop(tx.QueryRow(ctx, `SELECT `+shopColumns+` FROM till.shops WHERE id = $1 FOR NO KEY UPDATE`, id)); err != nil {
			found = Shop{}
			return err
		}
		t.tx, t.Shop = tx, found
		return work(t)
	})
	if err != nil {
		return found, err
	}
	return t.Shop, nil
}

// Snapshot runs work on the ledger as it stood at one moment, without holding anyone up.
func (l *Ledger) Snapshot(ctx context.Context, id string, work func(*Tx) error) error {
	select {
	case l.snapshots <- struct{}{}:
		defer func() { <-l.snapshots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	options := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	return pgx.BeginTxFunc(ctx, l.reads, options, func(tx pgx.Tx) error {
		s, err := readShop(ctx, tx, id)
		if err != nil {
			return err
		}
		return work(&Tx{tx, s})
	})
}
