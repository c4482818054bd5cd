package ledger

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"till/shop"
)

// The add_ statements work out each new value before they insert it, because a CHECK also sees
// the row that an upsert proposes, and a difference may be negative.
var (
	saveDefinitions = statement("save_definitions")
	addStock        = statement("add_stock")
	addPoints       = statement("add_points")
	addCounts       = statement("add_counts")
	addUnits        = statement("add_units")
	addSales        = statement("add_sales")
)

// project queues the events' net effect on the projections: a thousand sales of one item are
// one update of its row.
func (t *Tx) project(batch *pgx.Batch, events []*shop.Event) error {
	change := shop.NewTally()
	for _, event := range events {
		change.AddEffects(event)
	}
	if err := t.projectDefinitions(batch, change.Definitions); err != nil {
		return err
	}
	t.projectStock(batch, change.Stock)
	t.projectCustomers(batch, change)
	t.projectDays(batch, change)
	return nil
}

func (t *Tx) projectDefinitions(batch *pgx.Batch, saved map[string]shop.Definition) error {
	var skus, definitions []string
	for sku, definition := range saved {
		encoded, err := json.Marshal(definition)
		if err != nil {
			return err
		}
		skus, definitions = append(skus, sku), append(definitions, string(encoded))
	}
	if len(skus) > 0 {
		batch.Queue(saveDefinitions, t.Shop.Number, skus, definitions)
	}
	return nil
}

func (t *Tx) projectStock(batch *pgx.Batch, change map[string]shop.Stock) {
	var (
		skus                                 []string
		available, held, heldUnlimited, sold []int64
	)
	for sku, add := range change {
		skus, available, sold = append(skus, sku), append(available, add.Available), append(sold, add.Sold)
		held, heldUnlimited = append(held, add.Held), append(heldUnlimited, add.HeldUnlimited)
	}
	if len(skus) == 0 {
		return
	}
	batch.Queue(addStock, t.Shop.Number, skus, available, held, heldUnlimited, sold).Exec(func(tag pgconn.CommandTag) error {
		if tag.RowsAffected() != int64(len(skus)) {
			return fmt.Errorf("%w: it moves the stock of an unknown item", ErrRejected)
		}
		return nil
	})
}

func (t *Tx) projectCustomers(batch *pgx.Batch, change *shop.Tally) {
	if n := len(change.Points); n > 0 {
		customers, amounts := make([]string, 0, n), make([]int64, 0, n)
		for customer, amount := range change.Points {
			customers, amounts = append(customers, customer), append(amounts, amount)
		}
		batch.Queue(addPoints, t.Shop.Number, customers, amounts)
	}
	if n := len(change.Counts); n > 0 {
		customers, groups, units := make([]string, 0, n), make([]string, 0, n), make([]int64, 0, n)
		for allowance, add := range change.Counts {
			customers, groups, units = append(customers, allowance.Customer), append(groups, allowance.Group), append(units, add)
		}
		batch.Queue(addCounts, t.Shop.Number, customers, groups, units)
	}
}

func (t *Tx) projectDays(batch *pgx.Batch, change *shop.Tally) {
	if n := len(change.Units); n > 0 {
		days, skus, units := make([]time.Time, 0, n), make([]string, 0, n), make([]int64, 0, n)
		for sale, add := range change.Units {
			days, skus, units = append(days, sale.Day.Date()), append(skus, sale.SKU), append(units, add)
		}
		batch.Queue(addUnits, t.Shop.Number, days, skus, units)
	}
	for key, add := range change.Sales {
		batch.Queue(addSales, t.Shop.Number, key.Day.Date(), string(key.Payment), add.Orders, add.Total, add.Refunded)
	}
}
