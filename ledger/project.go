package ledger

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"till/shop"
)

var (
	saveDefinitions = statement("save_definitions")
	saveCoupons     = statement("save_coupons")
	deleteItem      = statement("delete_item")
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
	for i, effect := range effects {
		for _, sku := range effect.Deleted {
			batch.Queue(deleteItem, effect.shop, sku)
		}
		for _, e := range effect.Erased {
			batch.Queue(beginErasure, effect.shop, e.Erasure.Customer, e.Erasure.Alias, extensions[i].row.Head.Epoch, e.Seq, e.At.Time())
		}
	}
	err := errors.Join(
		queueSaves(batch, saveDefinitions, effects, func(t *shop.Tally) map[string]shop.Definition { return t.Definitions }),
		queueSaves(batch, saveCoupons, effects, func(t *shop.Tally) map[string]shop.Coupon { return t.Coupons }),
	)
	queueStock(batch, effects)
	queueWaiting(batch, effects)
	queueCounterChanges(batch, effects)
	queueSales(batch, effects)
	return err
}

// queueSaves stores what sellers have said of items or coupons, as JSON.
func queueSaves[T any](batch *pgx.Batch, sql string, effects []effect, saved func(*shop.Tally) map[string]T) error {
	var (
		shops         []int32
		names, values []string
	)
	for _, effect := range effects {
		for name, value := range saved(effect.Tally) {
			encoded, err := json.Marshal(value)
			if err != nil {
				return err
			}
			shops, names, values = append(shops, effect.shop), append(names, name), append(values, string(encoded))
		}
	}
	if len(shops) > 0 {
		batch.Queue(sql, shops, names, values)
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
		points, pointsRefunded   []int64
	)
	for _, effect := range effects {
		for key, add := range effect.Sales {
			shops, days, payments = append(shops, effect.shop), append(days, key.Day.Date()), append(payments, string(key.Payment))
			orders, totals, refunded = append(orders, add.Orders), append(totals, add.Total), append(refunded, add.Refunded)
			points, pointsRefunded = append(points, add.Points), append(pointsRefunded, add.PointsRefunded)
		}
	}
	if len(shops) > 0 {
		batch.Queue(addSales, shops, days, payments, orders, totals, refunded, points, pointsRefunded)
	}
}
