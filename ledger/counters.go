package ledger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"till/shop"
)

// counterTables says where each family of counters is kept. A new family needs a table with a
// CHECK on its value, and a line here.
var counterTables = [...]counterTable{
	shop.Balances:     counterTable{name: "till.balances", value: "points", net: "points - owed", customer: "customer", add: statement("add_balances")}.withSQL(),
	shop.Allowances:   counterTable{name: "till.allowances", value: "units", customer: "customer", subject: "limit_group"}.withSQL(),
	shop.UnitsSold:    counterTable{name: "till.daily_units", value: "units", day: "day", subject: "sku"}.withSQL(),
	shop.CouponUses:   counterTable{name: "till.coupon_uses", value: "uses", subject: "code"}.withSQL(),
	shop.CustomerUses: counterTable{name: "till.customer_uses", value: "uses", customer: "customer", subject: "code"}.withSQL(),
	shop.Deletions:    counterTable{name: "till.item_deletions", value: "times", subject: "sku"}.withSQL(),
}

// A counterTable names a table's columns. Those for the parts that its family does not use are empty.
type counterTable struct {
	name, value            string
	net                    string // An expression for the counter, if that is not just the value.
	day, customer, subject string

	add, lower, find, list string
}

func (t counterTable) withSQL() counterTable {
	var keys, arrays, match []string
	for _, column := range []struct{ name, sqlType string }{{t.day, "date"}, {t.customer, "text"}, {t.subject, "text"}} {
		if column.name != "" {
			keys = append(keys, column.name)
			arrays = append(arrays, fmt.Sprintf("$%d::%s[]", len(arrays)+3, column.sqlType))
			match = append(match, fmt.Sprintf("t.%s = asked.%[1]s", column.name))
		}
	}
	t.net = cmp.Or(t.net, t.value)
	fill := strings.NewReplacer("{table}", t.name, "{value}", t.value, "{net}", t.net,
		"{keys}", strings.Join(keys, ", "), "{arrays}", strings.Join(arrays, ", "), "{match}", strings.Join(match, " AND "))
	t.add, t.lower = cmp.Or(t.add, fill.Replace(statement("add_counters"))), fill.Replace(statement("lower_counters"))
	t.find = fill.Replace(statement("find_counters"))
	day := cmp.Or(t.day, "date '1970-01-01'") // A shop.Day of zero.
	t.list = fmt.Sprintf(`SELECT %s, %s, %s, %s FROM %s WHERE shop = $1 AND %[4]s <> 0`,
		day, cmp.Or(t.customer, "''"), cmp.Or(t.subject, "''"), t.net, t.name)
	return t
}

// counterColumns are some counters of one family, as the arguments of its statements.
type counterColumns struct {
	amounts             []int64
	shops               []int32
	days                []time.Time
	customers, subjects []string
}

// counterSet sorts counters by family.
type counterSet [len(counterTables)]counterColumns

func (s *counterSet) add(number int32, counter shop.Counter, amount int64) {
	c, table := &s[counter.Family], &counterTables[counter.Family]
	c.amounts, c.shops = append(c.amounts, amount), append(c.shops, number)
	if table.day != "" {
		c.days = append(c.days, counter.Day.Date())
	}
	if table.customer != "" {
		c.customers = append(c.customers, counter.Customer)
	}
	if table.subject != "" {
		c.subjects = append(c.subjects, counter.Subject)
	}
}

func (c *counterColumns) args() []any {
	args := []any{c.amounts, c.shops}
	if c.days != nil {
		args = append(args, c.days)
	}
	if c.customers != nil {
		args = append(args, c.customers)
	}
	if c.subjects != nil {
		args = append(args, c.subjects)
	}
	return args
}

// queueCounterChanges adds the effects' amounts to the counters, by customer, as their indexes run.
func queueCounterChanges(batch *pgx.Batch, effects []effect) {
	var raised, lowered counterSet
	byCustomer := func(a, b shop.Counter) int { return strings.Compare(a.Customer, b.Customer) }
	for _, effect := range effects {
		for _, counter := range slices.SortedFunc(maps.Keys(effect.Counters), byCustomer) {
			mayOwe := counter.Family == shop.Balances && effect.Debtors[counter.Customer]
			if amount := effect.Counters[counter]; amount < 0 && !mayOwe {
				lowered.add(effect.shop, counter, amount)
			} else {
				raised.add(effect.shop, counter, amount)
			}
		}
	}
	for family, table := range counterTables {
		if c := &raised[family]; len(c.shops) > 0 {
			batch.Queue(table.add, c.args()...)
		}
		if c := &lowered[family]; len(c.shops) > 0 {
			batch.Queue(table.lower, c.args()...).Exec(func(tag pgconn.CommandTag) error {
				if tag.RowsAffected() != int64(len(c.shops)) {
					return fmt.Errorf("%w: it takes from a row that %s lacks", ErrRejected, table.name)
				}
				return nil
			})
		}
	}
}

// queueCounters reads counters into a map.
func queueCounters(batch *pgx.Batch, number int32, counters []shop.Counter, into map[shop.Counter]int64) {
	var (
		set   counterSet
		asked [len(counterTables)][]shop.Counter
	)
	for _, counter := range counters {
		set.add(number, counter, 0)
		asked[counter.Family] = append(asked[counter.Family], counter)
	}
	for family, unread := range asked {
		if len(unread) == 0 {
			continue
		}
		batch.Queue(counterTables[family].find, set[family].args()...).Query(eachRow(func(row pgx.Row) (err error) {
			into[unread[0]], err = scalar[int64](row)
			unread = unread[1:]
			return err
		}))
	}
}

// eachCounter visits the counters that are not zero, leaving out those of days before the given one.
func (t *Tx) eachCounter(ctx context.Context, from shop.Day, visit func(shop.Counter, int64) error) error {
	for family, table := range counterTables {
		var (
			counter = shop.Counter{Family: shop.Family(family)}
			day     time.Time
			value   int64
			sql     = table.list
			args    []any
		)
		if table.day != "" {
			sql, args = sql+" AND "+table.day+" >= $2", []any{from.Date()}
		}
		err := t.each(ctx, func(row pgx.Row) error {
			if err := row.Scan(&day, &counter.Customer, &counter.Subject, &value); err != nil {
				return err
			}
			counter.Day = shop.DayOf(day)
			return visit(counter, value)
		}, sql, args...)
		if err != nil {
			return err
		}
	}
	return nil
}

// Points returns a customer's balance, which is below zero if they owe points.
func (l *Ledger) Points(ctx context.Context, number int32, customer string) (int64, error) {
	var set counterSet
	set.add(number, shop.BalanceOf(customer), 0)
	return one(ctx, l.reads, scalar[int64], counterTables[shop.Balances].find, set[shop.Balances].args()...)
}
