package ledger

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"till/shop"
)

var (
	keyPeriods = statement("key_periods")
	holdsDue   = `SELECT e.* FROM (
		SELECT shop, last_seq FROM till.order_states WHERE shop = $1 AND status = 'held' AND expires_at <= $2
		ORDER BY expires_at, id LIMIT $3
	) o, ` + lastEvent
	turnIsDue = statement("turn_is_due")
	turnsDue  = selectItems + ` AND ` + turnIsDue + ` ORDER BY greatest(till.time_in(definition, 'starts_at'), 'epoch'), sku LIMIT $3`
	lineFront = statement("line_front")
	leaving   = statement("leaving")
	upkeepDue = strings.ReplaceAll(statement("upkeep_due"), "{turn_is_due}", turnIsDue)
)

// WithUpkeepDue returns those of the shops that have a turn to give, or a hold or a wait to end.
func (l *Ledger) WithUpkeepDue(ctx context.Context, numbers []int32, now shop.Instant) ([]int32, error) {
	return collect(ctx, l.chain, scalar[int32], upkeepDue, numbers, now.Time())
}

// A viewReader queues the queries that fill a view.
type viewReader struct {
	*shop.View
	number  int32
	needs   *shop.Needs
	queries *pgx.Batch
	// dueLines are the items whose fronts have yet to be asked for.
	dueLines []shop.Item
}

// view reads what the batch can touch, in a round trip for each level of what it needs.
func (t *Tx) view(ctx context.Context, batch shop.Batch) (*shop.View, error) {
	view := &shop.View{
		Settings: t.Shop.Settings, Head: t.Shop.Head, State: shop.NewTally(),
		Orders: map[uuid.UUID]*shop.Order{}, Customers: map[string]shop.CustomerRead{},
	}
	if batch.Today > view.Head.Day {
		return view, t.viewClosingDay(ctx, view)
	}
	r := viewReader{View: view, number: t.Shop.Number, needs: shop.NeedsOf(batch), queries: &pgx.Batch{}}
	r.queueUpkeep(view.Head.Time(batch))
	for r.queueNext(); r.queries.Len() > 0; r.queueNext() {
		if err := t.send(ctx, r.queries); err != nil {
			return nil, err
		}
		r.queries = &pgx.Batch{}
	}
	return view, nil
}

func (t *Tx) viewClosingDay(ctx context.Context, view *shop.View) error {
	low, err := collect(ctx, t, scanItem, selectItems+` AND low ORDER BY sku LIMIT $2`, t.Shop.Number, shop.RefillsPerStep)
	if err != nil {
		return err
	}
	for _, item := range low {
		view.Low = append(view.Low, item.SKU)
		view.State.Definitions[item.SKU], view.State.Stock[item.SKU] = item.Definition, item.Stock
	}
	if len(low) < shop.RefillsPerStep {
		view.Ranking, err = ranking(ctx, t, t.Shop.Number, view.Head.Day, view.Head.Day, shop.ClosedDayRanking)
	}
	return err
}

func (r *viewReader) queueUpkeep(now shop.Instant) {
	r.queueOrderList(&r.Due, holdsDue, r.number, now.Time(), shop.ExpiriesPerStep)
	r.queueOrderList(&r.Leaving, leaving, r.number, now.Time(), shop.DeparturesPerStep)
	r.queries.Queue(turnsDue, r.number, now.Time(), shop.FrontsPerStep).Query(eachRow(func(row pgx.Row) error {
		item, err := scanItem(row)
		r.State.Definitions[item.SKU], r.State.Stock[item.SKU] = item.Definition, item.Stock
		r.dueLines = append(r.dueLines, item)
		return err
	}))
}

func (r *viewReader) queueOrderList(into *[]uuid.UUID, sql string, args ...any) {
	reader := newRecordReader()
	r.queries.Queue(sql, args...).Query(eachRow(func(row pgx.Row) error {
		order, err := reader.order(row)
		if err == nil {
			*into, r.Orders[order.ID] = append(*into, order.ID), order
		}
		return err
	}))
}

// queueNext asks for what the answers so far have shown to be needed.
func (r *viewReader) queueNext() {
	if len(r.dueLines) > 0 {
		r.queueFronts()
	}
	wanted := r.needs.Take()
	r.queueKeys(wanted.Keys)
	r.queueOrders(wanted.Orders)
	r.queueItems(wanted.SKUs)
	r.queueCoupons(wanted.Coupons)
	r.queueSpots(wanted.Spots)
	queueCounters(r.queries, r.number, wanted.Counters, r.State.Counters)
	for _, customer := range wanted.Customers {
		r.queries.Queue(readCustomer, r.number, customer).QueryRow(func(row pgx.Row) (err error) {
			r.Customers[customer], err = scanCustomer(customer)(row)
			return err
		})
	}
}

func (r *viewReader) queueFronts() {
	r.Fronts = make([][]uuid.UUID, len(r.dueLines))
	for i, item := range r.dueLines {
		largest := int64(shop.MaxWaitQuantity)
		if !item.Definition.Unlimited {
			largest = min(largest, item.Stock.Available)
		}
		r.queueOrderList(&r.Fronts[i], lineFront, r.number, item.SKU, largest, item.FrontLength(len(r.dueLines)))
	}
	r.dueLines = nil
}

func (r *viewReader) queueKeys(digests []shop.Digest) {
	if len(digests) == 0 {
		return
	}
	var (
		digest [16]byte
		period int64
	)
	r.queries.Queue(keyPeriods, r.number, asUUIDs(digests)).Query(eachRow(func(row pgx.Row) error {
		err := row.Scan(&digest, &period)
		r.State.Keys[digest] = period
		return err
	}))
}

func (r *viewReader) queueOrders(ids []uuid.UUID) {
	if len(ids) == 0 {
		return
	}
	shops := slices.Repeat([]int32{r.number}, len(ids))
	r.queries.Queue(ordersByID, shops, asUUIDs(ids)).Query(eachOrderRead(func(_ int, read *shop.OrderRead) {
		r.Orders[read.Order.ID] = read.Order
		r.needs.Found(read.Order)
	}))
}

func (r *viewReader) queueItems(skus []string) {
	if len(skus) == 0 {
		return
	}
	r.queries.Queue(itemsBySKU, r.number, skus).Query(eachRow(func(row pgx.Row) error {
		item, err := scanItem(row)
		r.State.Definitions[item.SKU], r.State.Stock[item.SKU] = item.Definition, item.Stock
		r.needs.Define(item.SKU, &item.Definition)
		return err
	}))
}

func (r *viewReader) queueCoupons(codes []string) {
	if len(codes) == 0 {
		return
	}
	r.queries.Queue(couponsByCode, r.number, codes).Query(eachRow(func(row pgx.Row) error {
		coupon, err := scanCoupon(row)
		r.State.Coupons[coupon.Code] = coupon.Coupon
		return err
	}))
}

// queueSpots finds which are taken. The rules ask no more than that, so any order will do for each.
func (r *viewReader) queueSpots(spots []shop.Spot) {
	if len(spots) == 0 {
		return
	}
	asked := make([][]byte, len(spots))
	for i := range spots {
		asked[i] = spots[i][:]
	}
	const taken = `SELECT asked FROM unnest($2::bytea[]) AS asked WHERE (SELECT true FROM till.waits WHERE shop = $1 AND spot = asked)`
	r.queries.Queue(taken, r.number, asked).Query(eachRow(func(row pgx.Row) error {
		spot, err := scalar[[]byte](row)
		if err == nil {
			r.State.Waits[shop.Spot(spot)] = &shop.Order{}
		}
		return err
	}))
}

// asUUIDs gives pgx the one type that it sends without going through text.
func asUUIDs[T ~[16]byte](values []T) [][16]byte {
	uuids := make([][16]byte, len(values))
	for i, value := range values {
		uuids[i] = value
	}
	return uuids
}
