package ledger

import (
	"context"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"till/shop"
)

// lastEvent joins a row o that has an order's shop and last_seq to the event e that has it as it stands.
var lastEvent = withColumns.Replace(`LATERAL (
	(SELECT {record} FROM till.records e WHERE shop = o.shop AND seq = o.last_seq ORDER BY seq)
	UNION ALL
	(SELECT {format_1} FROM till.events_1 e WHERE shop = o.shop AND seq = o.last_seq ORDER BY seq)
	LIMIT 1
) e`)

// notErased is a condition on an event that has a key. An erasure leaves the key used, but leading to nobody.
const notErased = `fingerprint <> -1`

// An OrderSearch picks orders. A zero field does not filter.
type OrderSearch struct {
	Customer         string
	Reference        string
	PaymentReference string
	Key              shop.Digest
	Status           shop.Status
	From, To         *shop.Day
	Before           int64 // The cursor of the page before.
	Limit            int
}

// Orders returns a page of orders, newest first, and the cursor of the next page or 0.
func (l *Ledger) Orders(ctx context.Context, number int32, search OrderSearch) (orders []*shop.Order, next int64, err error) {
	q := searchQuery{OrderSearch: search, args: []any{number}}
	sql := q.sql()
	err = l.reads.query(ctx, func(rows pgx.Rows) error {
		var placedSeq int64
		reader := newRecordReader(&placedSeq)
		for size := 0; rows.Next(); {
			if len(orders) == search.Limit || size >= MaxPageBytes {
				next = placedSeq
				return nil
			}
			order, err := reader.order(rows)
			if err != nil {
				return err
			}
			orders, size = append(orders, order), size+order.RoughBytes()
		}
		return rows.Err()
	}, sql, q.args...)
	return orders, next, err
}

// A searchQuery builds the SQL of a search. Its first parameter is the shop.
type searchQuery struct {
	OrderSearch
	args []any
}

// A source is a way to walk orders from the newest back, along one index.
type source struct {
	from  string
	where []string
	// These are expressions for an order's fields.
	seq, lastSeq, customer, reference, status, date string
	// leading is the index's first column, if the walk must name it to be sure of that index.
	leading string
}

func (q *searchQuery) arg(value any) string {
	q.args = append(q.args, value)
	return "$" + strconv.Itoa(len(q.args))
}

// sql starts from the most telling filter that has an index. Orders that format 1 placed are all
// older than the rest, so they simply follow.
func (q *searchQuery) sql() string {
	var sources []source
	switch {
	case q.PaymentReference != "":
		sources = []source{q.byPayment()}
	case q.Key != shop.Digest{}:
		filter := ` WHERE shop = $1 AND key_digest = ` + q.arg([16]byte(q.Key)) + ` AND ` + notErased + ` ORDER BY period DESC LIMIT 1000)`
		sources = []source{placedIn(`(SELECT * FROM till.records` + filter), placedInFormat1(`(SELECT * FROM till.events_1` + filter)}
	case q.Customer != "" || q.Reference != "":
		sources = []source{q.byName(), format1States()}
	case q.Status != "" && q.Status != shop.Confirmed:
		sources = []source{states(`o.status <> 'confirmed'`)}
	default:
		sources = []source{placedIn(`till.records`), placedInFormat1(`till.events_1`)}
	}
	limit := q.arg(q.Limit + 1)
	var walks []string
	for _, each := range sources {
		walks = append(walks, q.walk(each, limit))
	}
	return `SELECT e.*, o.seq FROM (SELECT * FROM (` + strings.Join(walks, " UNION ALL ") + `) walks LIMIT ` + limit + `) o, ` + lastEvent
}

// placedIn walks the records that placed an order.
func placedIn(records string) source {
	return source{
		from:  records + ` placed LEFT JOIN LATERAL (SELECT * FROM till.order_states WHERE id = placed.order_id LIMIT 1) o ON true`,
		where: []string{`placed.shop = $1`, `placed.version = 1`},
		seq:   `placed.seq`, lastSeq: `coalesce(o.last_seq, placed.seq)`, customer: `placed.customer`, reference: `placed.reference`,
		status: `coalesce(o.status, 'confirmed')`, date: `coalesce(o.business_date, placed.day)`,
	}
}

// byName walks the index of references or customers. Given a plain equality, the planner could
// as well walk all the shop's records, which are in the same order.
func (q *searchQuery) byName() source {
	walk := placedIn(`till.records`)
	if q.Reference != "" {
		walk.leading, walk.reference = `placed.reference`, ""
		walk.where = append(walk.where, `placed.reference = ANY (ARRAY[`+q.arg(q.Reference)+`::text])`)
	} else {
		walk.leading, walk.customer = `placed.customer`, ""
		walk.where = append(walk.where, `placed.customer = ANY (ARRAY[`+q.arg(q.Customer)+`::text])`)
	}
	return walk
}

// byPayment finds the confirmations under a reference. There are few, so they can be sorted.
func (q *searchQuery) byPayment() source {
	reference := q.arg(q.PaymentReference) + `::text`
	walk := placedIn(`(
		SELECT shop, order_id, seq, day, customer, reference, type::text FROM till.records WHERE payment_reference = ` + reference + `
		UNION ALL
		SELECT shop, order_id, seq, day, (data ->> 'customer') COLLATE "C", (data ->> 'reference') COLLATE "C", type FROM till.events_1
		WHERE data ->> 'payment_reference' IS NOT NULL AND (data ->> 'payment_reference') COLLATE "C" = ` + reference + `
		OFFSET 0)`)
	walk.where, walk.seq = []string{`placed.shop = $1`, `placed.type IN ('order.confirmed', 'order.referenced')`}, `coalesce(o.seq, placed.seq)`
	if q.Key != (shop.Digest{}) {
		walk.where = append(walk.where, walk.seq+` IN (SELECT seq FROM till.events WHERE shop = $1 AND key_digest = `+q.arg([16]byte(q.Key))+`)`)
	}
	return walk
}

func states(condition string) source {
	return source{
		from: `till.order_states o`, where: []string{`o.shop = $1`, condition},
		seq: `o.seq`, lastSeq: `o.last_seq`, customer: `o.customer`, reference: `o.reference`, status: `o.status`, date: `o.business_date`,
	}
}

func format1States() source {
	return states(`o.seq <= (SELECT seq FROM till.events_1 WHERE shop = $1 ORDER BY seq DESC LIMIT 1)`)
}

func placedInFormat1(events string) source {
	walk := states("")
	walk.from = events + ` placed, LATERAL (SELECT * FROM till.order_states WHERE id = placed.order_id LIMIT 1) o`
	walk.where, walk.seq = []string{`placed.shop = $1`, `o.seq = placed.seq`}, `placed.seq`
	return walk
}

// walk returns a subquery for the shop, seq and last_seq of the orders that pass the filters.
func (q *searchQuery) walk(s source, limit string) string {
	where := s.where
	equal := func(expression, value string) {
		if expression != "" && value != "" {
			where = append(where, expression+` = `+q.arg(value))
		}
	}
	equal(s.customer, q.Customer)
	equal(s.reference, q.Reference)
	equal(s.status, string(q.Status))
	if q.Before > 0 {
		where = append(where, s.seq+` < `+q.arg(q.Before))
	}
	if q.From != nil {
		day := q.arg(q.From.Date())
		where = append(where, s.date+` >= `+day, s.seq+` >= (SELECT min(first_seq) FROM till.order_days WHERE shop = $1 AND day >= `+day+`)`)
	}
	if q.To != nil {
		day := q.arg(q.To.Date())
		where = append(where, s.date+` <= `+day, s.seq+` <= (SELECT max(last_seq) FROM till.order_days WHERE shop = $1 AND day <= `+day+`)`)
	}
	order := s.seq + ` DESC`
	if s.leading != "" {
		order = s.leading + ` DESC, ` + order
	}
	return `(SELECT $1::integer AS shop, ` + s.seq + ` AS seq, ` + s.lastSeq + ` AS last_seq FROM ` + s.from +
		` WHERE ` + strings.Join(where, " AND ") + ` ORDER BY ` + order + ` LIMIT ` + limit + `)`
}
