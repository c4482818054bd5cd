package baseline

import (
	"context"
	_ "embed"
	"errors"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/redis/rueidis"

	"till/bench/internal/scenario"
)

const pricesKey, stockKey, pointsKey, ordersKey = "{shop}:prices", "{shop}:stock", "{shop}:points", "{shop}:orders"

var (
	//go:embed sell.lua
	sellSource string
	sellScript = rueidis.NewLuaScript(sellSource)
	sellKeys   = []string{pricesKey, stockKey, pointsKey, ordersKey}
)

// openRedis returns a client that pipelines concurrent calls, so that they share an fsync.
func openRedis(url string) (rueidis.Client, error) {
	options, err := rueidis.ParseURL(url)
	if err != nil {
		return nil, err
	}
	options.AlwaysPipelining = true
	return rueidis.NewClient(options)
}

// sellInLuaThenInsert inserts on a retry too, in case the first attempt died between the stores.
func (s *Seller) sellInLuaThenInsert(ctx context.Context, o *order) error {
	args := []string{o.id.String(), o.key, o.customer, o.sku, strconv.FormatInt(o.quantity, 10)}
	reply, err := sellScript.Exec(ctx, s.redis, sellKeys, args).ToString()
	if err != nil {
		if code, refused := strings.CutPrefix(err.Error(), "REFUSED "); refused {
			return refusal(code)
		}
		return err
	}
	id, total, _ := strings.Cut(reply, " ")
	var idErr, totalErr error
	o.id, idErr = uuid.Parse(id)
	o.total, totalErr = strconv.ParseInt(total, 10, 64)
	if err := errors.Join(idErr, totalErr); err != nil {
		return err
	}
	_, err = s.postgres.Exec(ctx, insertOrder+` ON CONFLICT DO NOTHING`, o.id, o.key, o.customer, o.sku, o.quantity, o.total)
	return err
}

func (s *Seller) stockRedis(ctx context.Context, items []scenario.Item, customers int) error {
	var commands rueidis.Commands
	set := func(key, field string, value int64) {
		commands = append(commands, s.redis.B().Hset().Key(key).FieldValue().FieldValue(field, strconv.FormatInt(value, 10)).Build())
	}
	for _, item := range items {
		set(pricesKey, item.SKU, item.Price)
		set(stockKey, item.SKU, item.Stock)
	}
	for n := range customers {
		set(pointsKey, scenario.Customer(n), scenario.OpeningPoints)
	}
	for _, reply := range s.redis.DoMulti(ctx, commands...) {
		if err := reply.Error(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Seller) countInRedis(ctx context.Context, books *scenario.Books) error {
	stock, stockErr := s.redis.Do(ctx, s.redis.B().Hgetall().Key(stockKey).Build()).AsIntMap()
	for sku, available := range stock {
		books.Items[sku] = &scenario.ItemBooks{Available: available}
	}
	balances, pointsErr := s.redis.Do(ctx, s.redis.B().Hvals().Key(pointsKey).Build()).AsIntSlice()
	for _, points := range balances {
		books.Points += points
	}
	return errors.Join(stockErr, pointsErr)
}
