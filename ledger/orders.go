package ledger

import (
	"context"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/shop"
)

// lastEvent joins an order o to the event e that has it as it stands.
const lastEvent = `LATERAL (SELECT * FROM till.events WHERE shop = o.shop AND seq = o.last_seq LIMIT 1) e`

func scanOrder(row pgx.CollectableRow) (*shop.Order, error) {
	event, err := scanEvent(row)
	if err != nil {
		return nil, err
	}
	return event.Order, nil
}

func ordersByID(ctx context.Context, q querier, number int32, ids []uuid.UUID) ([]*shop.Order, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	return collect(ctx, q, scanOrder, `
		SELECT `+eventColumns+` FROM unnest($2::uuid[]) AS asked,
		LATERAL (SELECT * FROM till.orders WHERE id = asked LIMIT 1) o, `+lastEvent+` WHERE o.shop = $1`, number, ids)
}

// Order returns an order, with the epoch and period that the shop was in at that moment.
func (l *Ledger) Order(ctx context.Context, number int32, id uuid.UUID) (*shop.OrderRead, error) {
	var read shop.OrderRead
	event, err := scanEvent(l.reads.QueryRow(ctx, `
		SELECT `+eventColumns+`, s.epoch, s.period
		FROM (SELECT * FROM till.orders WHERE id = $2 LIMIT 1) o, till.shops s, `+lastEvent+`
		WHERE o.shop = $1 AND s.number = $1`, number, id), &read.Epoch, &read.Period)
	if err != nil {
		return nil, err
	}
	read.Order = event.Order
	return &read, nil
}

// An OrderSearch picks orders. A zero field does not filter.
type OrderSearch struct {
	Customer  string
	Reference string
	Key       shop.Digest
	Status    shop.Status
	From, To  *shop.Day
	Before    int64 // The cursor of the page before.
	Limit     int
}

// Orders returns a page of orders as JSON, newest first, and the cursor of the next page or 0.
func (l *Ledger) Orders(ctx context.Context, number int32, search OrderSearch) (orders []jsontext.Value, next int64, err error) {
	sql, args := search.query(number)
	err = l.queryPage(ctx, sql, []any{args}, func(rows pgx.Rows) error {
		var seq int64
		for size := 0; rows.Next(); {
			if len(orders) == search.Limit || size >= MaxPageBytes {
				next = seq
				return nil
			}
			var order []byte
			if err := rows.Scan(&seq, &order); err != nil {
				return err
			}
			orders, size = append(orders, order), size+len(order)
		}
		return rows.Err()
	})
	return orders, next, err
}

// query starts from the most telling filter that has an index. With none, it walks back through
// the events and keeps those that placed an order.
func (s OrderSearch) query(number int32) (string, pgx.NamedArgs) {
	const placedBy = `LATERAL (SELECT * FROM till.orders WHERE id = placed.order_id LIMIT 1) o`
	args := pgx.NamedArgs{"shop": number, "limit": s.Limit + 1}
	from, seq, where := `till.orders o`, `o.seq`, []string{`o.shop = @shop`}
	switch {
	case s.Key != shop.Digest{}:
		args["key"] = [16]byte(s.Key)
		from = `(SELECT * FROM till.events WHERE shop = @shop AND key_digest = @key ORDER BY period DESC LIMIT 1000) placed, ` + placedBy
		where = []string{`o.seq = placed.seq`}
	case s.Customer == "" && s.Reference == "" && (s.Status == "" || s.Status == shop.Confirmed):
		from, seq = `till.events placed, `+placedBy, `placed.seq`
		where = []string{`placed.shop = @shop`, `placed.order_id IS NOT NULL`, `o.seq = placed.seq`}
	}
	filter := func(set bool, condition, name string, value any) {
		if set {
			where, args[name] = append(where, condition), value
		}
	}
	filter(s.Customer != "", `o.customer = @customer`, "customer", s.Customer)
	filter(s.Reference != "", `o.reference = @reference`, "reference", s.Reference)
	filter(s.Status != "", `o.status = @status`, "status", string(s.Status))
	filter(s.Before > 0, seq+` < @before`, "before", s.Before)
	if s.From != nil {
		filter(true, `o.business_date >= @from AND `+seq+` >=
			(SELECT min(first_seq) FROM till.order_days WHERE shop = @shop AND day >= @from)`, "from", s.From.Date())
	}
	if s.To != nil {
		filter(true, `o.business_date <= @to AND `+seq+` <=
			(SELECT max(last_seq) FROM till.order_days WHERE shop = @shop AND day <= @to)`, "to", s.To.Date())
	}
	return `SELECT o.seq, e.data FROM (
		SELECT o.shop, ` + seq + `, o.last_seq FROM ` + from + ` WHERE ` + strings.Join(where, " AND ") + `
		ORDER BY ` + seq + ` DESC LIMIT @limit
	) o, ` + lastEvent + ` ORDER BY o.seq DESC`, args
}

// WithHoldsDue returns those of the shops that have a hold which has run out.
func (l *Ledger) WithHoldsDue(ctx context.Context, numbers []int32, now shop.Instant) ([]int32, error) {
	return collect(ctx, l.chain, pgx.RowTo[int32], `
		SELECT asked FROM unnest($1::integer[]) AS asked
		WHERE (SELECT min(expires_at) FROM till.orders WHERE shop = asked AND status = 'held') <= $2`, numbers, now.Time())
}
