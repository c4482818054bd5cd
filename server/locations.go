package server

import (
	"cmp"
	"context"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fasthttp"

	"till/internal/engine"
	"till/ledger"
	"till/shop"
	"till/shop/plan"
	"till/shop/post"
)

func (s *Server) saveLocation(c *call) error {
	var body struct {
		Name   string         `json:"name"`
		Active *bool          `json:"active"`
		ID     jsontext.Value `json:"id"` // Ignored, so that a location can be read, edited and saved.
	}
	id := c.pathLocation()
	c.decode(&body)
	location := shop.Location{ID: id, Name: c.text("name", body.Name, maxName), Active: body.Active == nil || *body.Active}
	result, err := c.do(c.maybeKeyed(&plan.SaveLocation{Location: location}))
	if err != nil {
		return err
	}
	s.items.forget(c.shop)
	return c.reply(createdOrOK(result.Event.Created), result.Event.Location)
}

// fromLedgerAt is engine.FromLedger, for a call that is ok and names a location that exists, or none.
func fromLedgerAt[T any](s *Server, c *call, location string, run func(context.Context, int32) (T, error)) (none T, _ error) {
	if !c.ok() {
		return none, c.invalid
	}
	found, err := engine.FromLedger(c.ctx, c.shop, func(ctx context.Context, number int32) (T, error) {
		if location != "" {
			if err := post.CheckLocation(ctx, s.Ledger.Reading(number), location); err != nil {
				return none, err
			}
		}
		return run(ctx, number)
	})
	c.markStale(found.Stale)
	return found.Value, err
}

func (s *Server) getLocation(c *call) error {
	id := c.pathLocation()
	found, err := fromLedgerAt(s, c, id, func(ctx context.Context, number int32) ([]shop.Location, error) {
		return s.Ledger.Locations(ctx, number, id, "", 1)
	})
	if err != nil {
		return err
	} else if len(found) == 0 { // The shop has been deleted meanwhile.
		return refusals[shop.LocationNotFound]
	}
	return c.reply(fasthttp.StatusOK, found[0])
}

func (s *Server) listLocations(c *call) error {
	after, limit := c.cursor(), c.limit(defaultLimit)
	found, err := fromLedgerAt(s, c, "", func(ctx context.Context, number int32) ([]shop.Location, error) {
		return s.Ledger.Locations(ctx, number, c.branch(), after, limit+1)
	})
	if err != nil {
		return err
	}
	return c.reply(fasthttp.StatusOK, pageOf(found, limit, func(each shop.Location) string { return each.ID }))
}

func (s *Server) overrideItem(c *call) error {
	var body shop.Override
	sku, location := c.sku(), c.pathLocation()
	c.decode(&body)
	c.optionalNumber("price", body.Price, 0, shop.MaxAmount)
	c.optionalNumber("restock_to", body.RestockTo, 0, shop.MaxStock)
	result, err := c.do(c.maybeKeyed(&plan.OverrideItem{SKU: sku, Location: location, Override: body}))
	if err != nil {
		return err
	}
	s.items.forget(c.shop)
	return c.reply(fasthttp.StatusOK, result.Event.Item.Listing(result.Event.At))
}

// An itemThere is an item at one location.
type itemThere struct {
	Location  string        `json:"location"`
	Price     int64         `json:"price"`
	Active    bool          `json:"active"`
	Available *int64        `json:"available"`
	Held      int64         `json:"held"`
	Sold      int64         `json:"sold"`
	Differs   shop.Override `json:"differs"`
}

func (s *Server) listItemLocations(c *call) error {
	sku, after, limit := c.sku(), c.cursor(), c.limit(defaultLimit)
	items, err := fromLedgerAt(s, c, "", func(ctx context.Context, number int32) ([]shop.Item, error) {
		item, err := s.Ledger.Item(ctx, number, sku)
		if errors.Is(err, ledger.ErrNotFound) {
			return nil, &shop.Refusal{Code: shop.ItemNotFound, SKU: sku}
		} else if err != nil {
			return nil, err
		}
		locations, err := s.Ledger.Locations(ctx, number, c.branch(), after, limit+1)
		if err != nil {
			return nil, err
		}
		items := make([]shop.Item, len(locations))
		for i, location := range locations {
			items[i] = shop.Item{SKU: sku, Definition: item.Definition, Location: location.ID}
		}
		return items, post.ShowThere(ctx, s.Ledger.Reading(number), items)
	})
	if err != nil {
		return err
	}
	rows := make([]itemThere, len(items))
	for i, item := range items {
		there := item.Listing(c.shop.Now())
		rows[i] = itemThere{item.Location, there.Price, there.Active, there.Available, there.Held, there.Sold, *cmp.Or(item.Override, &shop.Override{})}
	}
	return c.reply(fasthttp.StatusOK, pageOf(rows, limit, func(row itemThere) string { return row.Location }))
}
