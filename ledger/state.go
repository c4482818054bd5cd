package ledger

import (
	"context"

	"github.com/jackc/pgx/v5"

	"till/ledger/record"
	"till/shop"
	"till/shop/account"
	"till/shop/event"
)

// A stateReader streams a shop's projections in chunks. The chunks add up to its state.
type stateReader struct {
	tx    *Tx
	size  int
	visit func(*event.Effects) error
	chunk *event.Effects
}

// ReadWorking visits all that Redis needs to decide, but for the queues, in effects of the given Size.
func (t *Tx) ReadWorking(ctx context.Context, size int, visit func(*event.Effects) error) error {
	r := &stateReader{t, size, visit, event.NewEffects()}
	return r.read(ctx, r.definitions, r.accounts(t.Shop.Settings.WindowStart(t.Shop.Head.Day), account.Ranking), r.openOrders, r.keys)
}

// ReadTotals does the same for every projection that is a sum over events.
func (t *Tx) ReadTotals(ctx context.Context, size int, visit func(*event.Effects) error) error {
	r := &stateReader{t, size, visit, event.NewEffects()}
	return r.read(ctx, r.definitions, r.accounts(0, account.Report))
}

func (r *stateReader) read(ctx context.Context, parts ...func(context.Context) error) error {
	for _, part := range parts {
		if err := part(ctx); err != nil {
			return err
		}
	}
	return r.visit(r.chunk)
}

func (r *stateReader) visitIfFull() error {
	if r.chunk.Size() < r.size {
		return nil
	}
	full := r.chunk
	r.chunk = event.NewEffects()
	return r.visit(full)
}

func (r *stateReader) definitions(ctx context.Context) error {
	for kind, table := range definitionTables {
		err := r.tx.Query(ctx, eachDefinition(kind, func(topic shop.Topic, value any) error {
			r.chunk.Definitions[topic] = value
			return r.visitIfFull()
		}), table.list, r.tx.Shop.Number)
		if err != nil {
			return err
		}
	}
	return nil
}

// accounts reads those from a day on, and of each use up to one.
func (r *stateReader) accounts(from shop.Day, upTo account.Use) func(context.Context) error {
	return func(ctx context.Context) error {
		for _, table := range accountTables {
			sql, args := table.list, []any{r.tx.Shop.Number}
			if table.columns[0].kind.Use() > upTo {
				continue
			} else if table.day != "" {
				sql, args = sql+" AND "+table.day+" >= $2", append(args, from.Date())
			}
			err := r.tx.Query(ctx, table.eachAccount(func(name account.Name, value int64) error {
				r.chunk.Post(name, value)
				return r.visitIfFull()
			}), sql, args...)
			if err != nil {
				return err
			}
		}
		return nil
	}
}

func (r *stateReader) openOrders(ctx context.Context) error {
	reader := record.NewReader()
	return r.tx.each(ctx, func(row pgx.Row) error {
		e, err := reader.Event(row)
		if err != nil {
			return err
		}
		r.chunk.Open[e.Order.ID] = e
		return r.visitIfFull()
	}, record.Columns(`SELECT e.* FROM (
		SELECT shop, last_seq FROM till.unconfirmed_orders WHERE shop = $1 AND status = 'held'
		UNION ALL
		SELECT shop, seq FROM till.waits WHERE shop = $1
	) o, {last_event}`))
}

func (r *stateReader) keys(ctx context.Context) error {
	var (
		digest [16]byte
		period int64
	)
	return r.tx.each(ctx, func(row pgx.Row) error {
		if err := row.Scan(&digest, &period); err != nil {
			return err
		}
		r.chunk.Keys[digest] = period
		return r.visitIfFull()
	}, `SELECT key_digest, period FROM till.records WHERE shop = $1 AND seq > $2 AND key_digest IS NOT NULL`, r.tx.Shop.Head.LastPeriodSeq)
}

// Replay visits the shop's events after one seq and up to another, in order. Each has no refund but its own.
func (t *Tx) Replay(ctx context.Context, after, upTo int64, visit func(*event.Event) error) error {
	const page = 10_000 // Sorting a page is cheap, whatever plan Postgres picks.
	reader := record.NewReader()
	for ; after < upTo; after += page {
		err := t.each(ctx, func(row pgx.Row) error {
			event, err := reader.Event(row)
			if err != nil {
				return err
			}
			return visit(event)
		}, record.Columns(`SELECT {bare_record} FROM till.records e WHERE shop = $1 AND seq > $2 AND seq <= $3 ORDER BY seq`), after, min(after+page, upTo))
		if err != nil {
			return err
		}
	}
	return nil
}
