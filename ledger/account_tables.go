package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"till/ledger/pg"
	"till/shop/account"
)

// accountTables says where each kind of account is kept. A new kind needs a column with a CHECK, and a
// place here. Commits, rebuilds, audits, erasures and deletions then have it.
var accountTables = []*accountTable{
	{name: "stocks", view: "current_stocks", subject: "sku", defined: true, alsoSets: nextGeneration, columns: []column{
		{kind: account.Available, name: "available"}, {kind: account.Held, name: "held"}, {kind: account.HeldUnlimited, name: "held_unlimited"},
		{kind: account.Sold, name: "sold"}, {kind: account.Stocked, name: "stockings"},
	}},
	{name: "item_definitions", subject: "sku", defined: true, columns: []column{
		{kind: account.Turns, name: "turns"}, {kind: account.Waiting, name: "orders_waiting"}, {kind: account.Awaited, name: "awaited"},
	}},
	{name: "awaited_in", subject: "pair", columns: []column{{kind: account.AwaitedIn, name: "orders"}}},
	{name: "waitlists", subject: "name", columns: []column{{kind: account.Length, name: "orders"}}},
	{name: "waitlist_turns", subject: "name", columns: []column{{kind: account.ListTurns, name: "turns"}}},
	{name: "wants", subject: "pair", columns: []column{{kind: account.Wanting, name: "orders"}}},
	{name: "draw_sizes", subject: "commitment", columns: []column{{kind: account.Entries, name: "entries"}}},
	{name: "item_deletions", subject: "sku", columns: []column{{kind: account.Deletions, name: "times"}}},
	{name: "part_users", subject: "sku", columns: []column{{kind: account.Users, name: "items"}}},
	{name: "claims", subject: "hash", columns: []column{{kind: account.Claims, name: "orders"}}},
	{name: "coupon_uses", subject: "code", columns: []column{{kind: account.Uses, name: "uses"}}},
	{
		name: "balances", customer: "customer", settle: sqlFile("settle_balances"),
		columns: []column{{kind: account.Balance, name: "points", value: "points - owed"}},
	},
	{name: "allowances", customer: "customer", subject: "limit_group", columns: []column{{kind: account.Allowance, name: "units"}}},
	{name: "customer_uses", customer: "customer", subject: "code", columns: []column{{kind: account.OwnUses, name: "uses"}}},
	{name: "folded_units", view: "daily_units", day: "day", subject: "sku", columns: unitColumns},
	{name: "daily_sales", day: "day", subject: "payment", columns: salesColumns},
	{name: "location_units", day: "day", subject: "pair", columns: local(unitColumns)},
	{name: "location_sales", day: "day", subject: "pair", columns: local(salesColumns)},
}

// nextGeneration leaves seven updates in eight with no need of an index entry. The table's migration has the reason.
const nextGeneration = `, generation = t.generation + (random() < 0.125)::integer`

var (
	unitColumns = []column{
		{kind: account.Units, name: "units"}, {kind: account.ItemUnits, name: "units_sold"}, {kind: account.ItemTotal, name: "total"},
		{kind: account.ItemUnitsRefunded, name: "units_refunded"}, {kind: account.ItemRefunded, name: "refunded"},
	}
	salesColumns = []column{
		{kind: account.SalesOrders, name: "orders"}, {kind: account.SalesTotal, name: "total"}, {kind: account.SalesRefunded, name: "refunded"},
		{kind: account.SalesPoints, name: "points"}, {kind: account.SalesPointsRefunded, name: "points_refunded"},
	}
)

func local(columns []column) []column {
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].kind = columns[i].kind.Local()
	}
	return columns
}

// An accountTable has a row for each name, and a column for each kind.
type accountTable struct {
	name string
	// view is what is read in its place, if it lacks the recent sales.
	view string
	// These are the columns of its key, besides the shop.
	day, customer, subject string
	columns                []column
	// defined means that a definition makes each row, but for a location's.
	defined bool
	// alsoSets goes with each update.
	alsoSets string

	// Its statements are made from the rest.
	post, find, list string
	// settle is for postings to a balance that may pay a debt or make one.
	settle string
}

type column struct {
	kind  account.Kind
	name  string
	value string // An expression for the account, if that is not just the column.
}

func (t *accountTable) key() [3]string { return [...]string{t.day, t.customer, t.subject} }

// A place is a kind's in accountTables, and among the columns there.
type place struct{ table, column int }

var places [account.Kinds]place

func init() {
	for number, table := range accountTables {
		table.makeStatements()
		for i, column := range table.columns {
			places[column.kind] = place{number, i}
		}
	}
}

func (t *accountTable) makeStatements() {
	keys, types := []string{"shop"}, []string{"integer"}
	for part, sqlType := range []string{"date", "text", "text"} {
		if name := t.key()[part]; name != "" {
			keys, types = append(keys, name), append(types, sqlType)
		}
	}
	var names, values, arrays []string
	for _, column := range t.columns {
		names, values, types = append(names, column.name), append(values, cmp.Or(column.value, column.name)), append(types, "bigint")
	}
	for i, sqlType := range types {
		arrays = append(arrays, fmt.Sprintf("unnest($%d::%s[])", i+1, sqlType))
	}
	each := func(names []string, pattern, separator string) string {
		filled := make([]string, len(names))
		for i, name := range names {
			filled[i] = strings.ReplaceAll(pattern, "?", name)
		}
		return strings.Join(filled, separator)
	}
	const noDay = "date '1970-01-01'" // A shop.Day of zero.
	last := keys[len(keys)-1]
	unnest := func(columns []string) string {
		return fmt.Sprintf("(SELECT %s) AS asked (%s)", strings.Join(arrays[:len(columns)], ", "), strings.Join(columns, ", "))
	}
	newest := fmt.Sprintf("found WHERE %s AND %s", each(keys[:len(keys)-1], "found.? = asked.?", " AND "), pg.Newest("found."+last, "asked."+last))
	accounts := strings.Join(append([]string{cmp.Or(t.day, noDay), cmp.Or(t.customer, "''"), cmp.Or(t.subject, "''")}, values...), ", ")
	fill := strings.NewReplacer(
		"{table}", "till."+t.name, "{add_asked}", each(names, "? = t.? + asked.?", ", ")+t.alsoSets,
		"{placed}", fmt.Sprintf("(SELECT %s, %s, (SELECT ctid FROM till.%s %s) AS place FROM %s OFFSET 0) asked",
			strings.Join(keys, ", "), each(names, "coalesce(?, 0) AS ?", ", "), t.name, newest, unnest(slices.Concat(keys, names))),
	).Replace
	t.post, t.settle = fill(sqlFile("post_accounts")), fill(t.settle)
	if t.defined {
		t.post += "WHEN NOT MATCHED AND strpos(sku, E'\\x01') = 0 THEN INSERT (shop) VALUES (till.reject('it changes an item that the shop lacks'))\n"
	}
	t.post += fmt.Sprintf("WHEN NOT MATCHED THEN INSERT (%s) VALUES (%[1]s)", strings.Join(slices.Concat(keys, names), ", "))
	selected := fmt.Sprintf(`SELECT %s FROM till.%s`, accounts, cmp.Or(t.view, t.name))
	t.find = fmt.Sprintf(`SELECT found.* FROM %s, LATERAL (%s %s) found`, unnest(keys), selected, newest)
	t.list = selected + ` WHERE shop = $1`
}
