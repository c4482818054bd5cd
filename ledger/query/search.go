package query

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/ledger/record"
	"till/shop"
)

// notErased is a condition on an event that has a key. An erasure leaves the key used, but leading to nobody.
const notErased = `fingerprint <> -1`

// An OrderSearch picks orders. A zero field does not filter.
type OrderSearch struct {
	Customer         string
	Reference        string
	PaymentReference string
	Key, BranchKey   shop.Digest // Either may have placed it.
	Status           shop.Status
	Location, SKU    string
	// Waitlist goes with no other filter. Its orders come from the front.
	Waitlist string
	From, To *shop.Day
	Before   int64 // The cursor of the page before.
	Limit    int
}

// Orders returns a page of orders, newest first, and the cursor of the next page or 0.
func (q *Queries) Orders(ctx context.Context, number int32, search OrderSearch) (orders []*shop.Order, next int64, err error) {
	built := searchQuery{OrderSearch: search, args: []any{number}}
	if search.SKU != "" && search.walksAll() {
		if built.floor, err = q.floorBelow(ctx, number, search); err != nil {
			return nil, 0, err
		}
	}
	sql := built.sql()
	err = q.pools.Reads.Query(ctx, func(rows pgx.Rows) error {
		var placedSeq int64
		next = built.floor
		reader := record.NewReader(&placedSeq)
		for size := 0; rows.Next(); {
			if len(orders) == search.Limit || size >= MaxPageBytes {
				next = placedSeq
				return nil
			}
			order, err := reader.Order(rows)
			if err != nil {
				return err
			}
			orders, size = append(orders, order), size+order.RoughBytes()
		}
		return rows.Err()
	}, sql, built.args...)
	return orders, next, err
}

// walksAll reports whether no filter has an index that leaves few orders.
func (s OrderSearch) walksAll() bool {
	return s.PaymentReference == "" && s.Key == shop.Digest{} && s.Customer == "" && s.Reference == "" && s.Location == ""
}

// floorBelow returns the seq down to which a page looks for a SKU, which has no index, or 0 if that is all the rest.
func (q *Queries) floorBelow(ctx context.Context, number int32, search OrderSearch) (int64, error) {
	const eventsPerPage = 30_000
	from, to := *cmp.Or(search.From, new(shop.Day)), *cmp.Or(search.To, new(shop.LastDay))
	return pg.One(ctx, q.pools.Reads, pg.Scalar[int64], `
		SELECT CASE WHEN top - $5 > bottom THEN top - $5 ELSE 0 END
		FROM (SELECT least(max(last_seq), nullif($4::bigint, 0)) AS top, min(first_seq) AS bottom
			FROM till.order_days WHERE shop = $1 AND day BETWEEN $2 AND $3) placed`, number, from.Date(), to.Date(), search.Before, eventsPerPage)
}

// A searchQuery builds the SQL of a search. Its first parameter is the shop.
type searchQuery struct {
	OrderSearch
	args  []any
	floor int64 // The least seq.
}

// A source is a way to walk orders from the newest back, along one index.
type source struct {
	from  string
	where []string
	// These are expressions for an order's fields.
	seq, lastSeq, customer, reference, status, date, location, lines string
	// mayHave is a cheap condition that the lines, or any that a turn may give, have the text ?.
	mayHave string
	// leading is the index's first column, if the walk must name it to be sure of that index.
	leading string
}

func (q *searchQuery) arg(value any) string {
	q.args = append(q.args, value)
	return "$" + strconv.Itoa(len(q.args))
}

// sql starts from the most telling filter that has an index.
func (q *searchQuery) sql() string {
	from := placedIn(`till.records`)
	switch {
	case q.Waitlist != "":
		return record.Columns(`SELECT e.*, o.lot FROM (
			SELECT shop, seq AS last_seq, lot FROM till.waits WHERE shop = $1 AND waitlist = ` + q.arg(q.Waitlist) + `
				AND lot > ` + q.arg(q.Before) + ` ORDER BY lot, spot LIMIT ` + q.arg(q.Limit+1) + `) o, {last_event}`)
	case q.PaymentReference != "":
		from = q.byPayment()
	case q.Key != shop.Digest{}:
		from = placedIn(`(SELECT * FROM till.records WHERE shop = $1 AND ` + q.hasKey() + ` AND ` + notErased + `
			ORDER BY period DESC LIMIT 1000)`)
	case q.Customer != "" || q.Reference != "":
		from = q.byName()
	case q.Status != "" && q.Status != shop.Confirmed:
		from = unconfirmed
	case q.Location != "":
		from = q.byLocation()
	}
	return record.Columns(`SELECT e.*, o.seq FROM ` + q.walk(from) + ` o, {last_event}`)
}

// placedIn walks the records that placed an order.
func placedIn(records string) source {
	return source{
		from:  records + ` placed, LATERAL (SELECT * FROM till.records WHERE order_id = placed.order_id ORDER BY version DESC LIMIT 1) last`,
		where: []string{`placed.shop = $1`, `placed.version = 1`},
		seq:   `placed.seq`, lastSeq: `last.seq`, customer: `placed.customer`, reference: `placed.reference`,
		status:   `coalesce((SELECT status FROM till.unconfirmed_orders WHERE id = placed.order_id), 'confirmed')`,
		date:     `coalesce((last.data ->> 'business_date')::date, last.day)`,
		location: `last.location`, lines: `last.lines`, mayHave: `(strpos(placed.lines::text, ?) > 0 OR placed.type = 'order.waiting')`,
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

// byLocation walks that index. An order that a turn has brought to the location stands where it came.
func (q *searchQuery) byLocation() source {
	walk := placedIn(`till.records`)
	walk.leading, walk.where = `placed.location`, []string{
		`placed.location = ANY (ARRAY[` + q.arg(q.Location) + `::text])`, `placed.shop = $1`,
		`(placed.version = 1 OR placed.version = 2 AND placed.type = 'order.held')`,
		`(placed.version = 1 OR placed.location IS DISTINCT FROM (SELECT location FROM till.records WHERE order_id = placed.order_id AND version = 1))`,
	}
	return walk
}

func (q *searchQuery) hasKey() string {
	return `key_digest IN (` + q.arg([16]byte(q.Key)) + `, ` + q.arg([16]byte(q.BranchKey)) + `)`
}

// byPayment finds the confirmations under a reference. There are few, so they can be sorted.
func (q *searchQuery) byPayment() source {
	walk := placedIn(`(SELECT * FROM till.records WHERE payment_reference = ` + q.arg(q.PaymentReference) + ` OFFSET 0)`)
	walk.where = []string{`placed.shop = $1`, `placed.type IN ('order.confirmed', 'order.referenced')`}
	walk.seq = `(SELECT seq FROM till.records WHERE order_id = placed.order_id ORDER BY version LIMIT 1)`
	if q.Key != (shop.Digest{}) {
		walk.where = append(walk.where, walk.seq+` IN (SELECT seq FROM till.records WHERE shop = $1 AND `+q.hasKey()+`)`)
	}
	return walk
}

var unconfirmed = source{
	from: `till.unconfirmed_orders o`, where: []string{`o.shop = $1`},
	seq: `o.seq`, lastSeq: `o.last_seq`, status: `o.status`, date: `o.business_date`,
	location: `(SELECT location FROM till.records WHERE shop = $1 AND seq = o.last_seq)`,
	lines:    `(SELECT lines FROM till.records WHERE shop = $1 AND seq = o.last_seq)`, mayHave: `true`,
}

// walk returns a subquery for the shop, seq and last_seq of the orders that pass the filters.
func (q *searchQuery) walk(s source) string {
	where := slices.Clone(s.where)
	equal := func(expression, value string) {
		if expression != "" && value != "" {
			where = append(where, expression+` = `+q.arg(value))
		}
	}
	equal(s.customer, q.Customer)
	equal(s.reference, q.Reference)
	equal(s.status, string(q.Status))
	if equal(s.location, q.Location); q.SKU != "" {
		quoted, _ := jsontext.AppendQuote([]byte("["), q.SKU) // As a record has the start of a line. It is valid UTF-8.
		line := q.arg(string(quoted) + ",")
		where = append(where, strings.ReplaceAll(s.mayHave, "?", line), `strpos(`+s.lines+`::text, `+line+`) > 0`, s.seq+` >= `+q.arg(q.floor))
	}
	if q.Before > 0 {
		where = append(where, s.seq+` < `+q.arg(q.Before))
	}
	if q.From != nil {
		day := q.arg(q.From.Date())
		where = append(where, s.date+` >= `+day, s.seq+` >= (SELECT min(first_seq) FROM till.order_days WHERE shop = $1 AND day >= `+day+`)`)
	}
	if q.To != nil {
		day := q.arg(q.To.Date())
		if where = append(where, s.date+` <= `+day); s.leading != `placed.location` { // A turn may come days later.
			where = append(where, s.seq+` <= (SELECT max(last_seq) FROM till.order_days WHERE shop = $1 AND day <= `+day+`)`)
		}
	}
	order := s.seq + ` DESC`
	if s.leading != "" {
		order = s.leading + ` DESC, ` + order
	}
	return `(SELECT $1::integer AS shop, ` + s.seq + ` AS seq, ` + s.lastSeq + ` AS last_seq FROM ` + s.from +
		` WHERE ` + strings.Join(where, " AND ") + ` ORDER BY ` + order + ` LIMIT ` + q.arg(q.Limit+1) + `)`
}
