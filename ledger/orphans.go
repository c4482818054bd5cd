package ledger

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"till/ledger/erase"
	"till/ledger/pg"
	"till/ledger/record"
	"till/shop"
	"till/shop/event"
)

// An Orphan is an event that Redis decided and that never joined the chain.
type Orphan struct {
	Number int64 `json:"-"`
	Epoch  int64 `json:"epoch"`
	// Durability is the shop's when the orphan was found. A sync shop never confirmed it.
	Durability shop.Durability `json:"durability"`
	record.FeedEvent
}

// KeepOrphans saves those of the entries that are not in the chain. The caller must know that
// they can no longer join it: their numbers are taken, or their epoch is fenced.
func (l *Ledger) KeepOrphans(ctx context.Context, ref shop.Ref, entries []*event.Entry) (ShopRow, error) {
	return l.locked(ctx, ref, func(t *Tx) error {
		orphans := t.Shop.Orphans
		for _, entry := range entries {
			kept, err := t.keepOrphan(ctx, entry, orphans)
			if err != nil {
				return err
			}
			orphans += kept
		}
		if orphans == t.Shop.Orphans {
			return nil
		}
		if err := erase.RewriteOrphans(ctx, t.Tx, t.Shop.Number, t.Shop.Orphans, orphans); err != nil {
			return err
		}
		return t.update(ctx, `orphans = $2`, orphans)
	})
}

func (t *Tx) keepOrphan(ctx context.Context, entry *event.Entry, before int64) (int64, error) {
	var (
		seqs         []int64
		types, datas []string
	)
	for i := range entry.Events {
		e := &entry.Events[i]
		data, err := e.AppendData(nil)
		if err != nil {
			return 0, err
		}
		seqs, types, datas = append(seqs, e.Seq), append(types, string(e.Type)), append(datas, string(data))
	}
	tag, err := t.Connection.Exec(ctx, `
		INSERT INTO till.orphans (shop, number, epoch, token, durability, at, seq, type, data)
		SELECT $1, $2 + place, $3, $5, $6, $7, seq, type, data::json
		FROM unnest($8::bigint[], $9::text[], $10::text[]) WITH ORDINALITY AS e (seq, type, data, place)
		WHERE NOT EXISTS (SELECT FROM till.entries WHERE shop = $1 AND entry = $4 AND token = $5)
		ON CONFLICT (token, seq) DO NOTHING`,
		t.Shop.Number, before, entry.Epoch, entry.Entry, entry.Token, t.Shop.Settings.Durability, entry.At.Time(),
		seqs, types, datas)
	return tag.RowsAffected(), err
}

// Orphans returns a shop's orphans in the order they were found, after the given number.
func (l *Ledger) Orphans(ctx context.Context, number int32, after int64, limit int) ([]Orphan, error) {
	return pg.Collect(ctx, l.pools.Reads, func(row pgx.Row) (o Orphan, err error) {
		var at time.Time
		err = row.Scan(&o.Number, &o.Epoch, &o.Durability, &o.Seq, &o.Type, &at, (*[]byte)(&o.Data))
		o.At = shop.InstantOf(at)
		return o, err
	}, `SELECT number, epoch, durability, seq, type, at, data FROM till.orphans
		WHERE shop = $1 AND number > $2 ORDER BY number LIMIT $3`, number, after, limit)
}
