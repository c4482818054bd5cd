package ledger

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"till/shop"
)

var (
	saveDefinitions = statement("save_definitions")
	addStock        = statement("add_stock")
	addSales        = statement("add_sales")
)

// An effect is the sum of some events of one shop.
type effect struct {
	shop int32
	*shop.Tally
}

// queueProjections queues the events' net effect on the projections: a thousand sales of one item
// are one update of its row.
func queueProjections(batch *pgx.Batch, extensions []extension) error {
	effects := make([]effect, len(extensions))
	for i, x := range extensions {
		effects[i] = effect{x.row.Number, shop.NewTally()}
		for event := range x.events {
			effects[i].AddEffects(event)
		}
	}
	if err := queueDefinitions(batch, effects); err != nil {
		return err
	}
	queueStock(batch, effects)
	queueCounterChanges(batch, effects)
	queueSales(batch, effects)
	return nil
}

func queueDefinitions(batch *pgx.Batch, effects []effect) error {
	var (
		shops             []int32
		skus, definitions []string
	)
	for _, effect := range effects {
		for sku, definition := range effect.Definitions {
			encoded, err := json.Marshal(definition)
			if err != nil {
				return err
			}
			shops, skus, definitions = append(shops, effect.shop), append(skus, sku), append(definitions, string(encoded))
		}
	}
	if len(shops) > 0 {
		batch.Queue(saveDefinitions, shops, skus, definitions)
	}
	return nil
}

func queueStock(batch *pgx.Batch, effects []effect) {
	var (
		shops                                []int32
		skus                                 []string
		available, held, heldUnlimited, sold []int64
	)
	for _, effect := range effects {
		for sku, add := range effect.Stock {
			shops, skus = append(shops, effect.shop), append(skus, sku)
			available, sold = append(available, add.Available), append(sold, add.Sold)
			held, heldUnlimited = append(held, add.Held), append(heldUnlimited, add.HeldUnlimited)
		}
	}
	if len(shops) == 0 {
		return
	}
	batch.Queue(addStock, shops, skus, available, held, heldUnlimited, sold).Exec(func(tag pgconn.CommandTag) error {
		if tag.RowsAffected() != int64(len(skus)) {
			return fmt.Errorf("%w: it moves the stock of an unknown item", ErrRejected)
		}
		return nil
	})
}

func queueSales(batch *pgx.Batch, effects []effect) {
	var (
		shops                    []int32
		days                     []time.Time
		payments                 []string
		orders, totals, refunded []int64
	)
	for _, effect := range effects {
		for key, add := range effect.Sales {
			shops, days, payments = append(shops, effect.shop), append(days, key.Day.Date()), append(payments, string(key.Payment))
			orders, totals, refunded = append(orders, add.Orders), append(totals, add.Total), append(refunded, add.Refunded)
		}
	}
	if len(shops) > 0 {
		batch.Queue(addSales, shops, days, payments, orders, totals, refunded)
	}
}
