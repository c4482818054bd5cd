package server

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fasthttp"

	"till/shop"
	"till/shop/plan"
)

type itemBody struct {
	Name             string           `json:"name"`
	Price            *int64           `json:"price"`
	Product          *string          `json:"product"`
	InitialStock     *int64           `json:"initial_stock"`
	Unlimited        bool             `json:"unlimited"`
	Active           *bool            `json:"active"`
	LimitPerCustomer *int64           `json:"limit_per_customer"`
	LimitGroup       *string          `json:"limit_group"`
	StartsAt         *time.Time       `json:"starts_at"`
	EndsAt           *time.Time       `json:"ends_at"`
	RestockTo        *int64           `json:"restock_to"`
	LineOpensAt      *time.Time       `json:"line_opens_at"`
	MaxHeld          *int64           `json:"max_held"`
	LimitPerOrder    *int64           `json:"limit_per_order"`
	Uses             *[]shop.Quantity `json:"uses"`
	Waitlist         *string          `json:"waitlist"`
	KeepSeconds      *int64           `json:"keep_seconds"`
	ByLocation       bool             `json:"by_location"`

	// Ignored, so that an item can be read, edited and saved.
	SKU         jsontext.Value `json:"sku"`
	Available   jsontext.Value `json:"available"`
	Held        jsontext.Value `json:"held"`
	Sold        jsontext.Value `json:"sold"`
	Purchasable jsontext.Value `json:"purchasable"`
	Waiting     jsontext.Value `json:"waiting"`
	Turns       jsontext.Value `json:"turns"`
	Sellable    jsontext.Value `json:"sellable"`
	Kept        jsontext.Value `json:"kept"`
	Location    jsontext.Value `json:"location"`
}

func (b *itemBody) check(c *call, sku string) shop.Definition {
	definition := shop.Definition{
		Name:             c.text("name", b.Name, maxName),
		Price:            c.number("price", b.Price, 0, shop.MaxAmount),
		Product:          b.Product,
		InitialStock:     c.numberOr(0, "initial_stock", b.InitialStock, 0, shop.MaxStock),
		Unlimited:        b.Unlimited,
		Active:           b.Active == nil || *b.Active,
		LimitPerCustomer: c.optionalNumber("limit_per_customer", b.LimitPerCustomer, 1, shop.MaxStock),
		LimitGroup:       cmp.Or(c.optionalOpaque("limit_group", b.LimitGroup), sku),
		StartsAt:         c.instant("starts_at", b.StartsAt),
		EndsAt:           c.instant("ends_at", b.EndsAt),
		RestockTo:        c.optionalNumber("restock_to", b.RestockTo, 0, shop.MaxStock),
		LineOpensAt:      c.instant("line_opens_at", b.LineOpensAt),
		MaxHeld:          c.optionalNumber("max_held", b.MaxHeld, 1, shop.MaxStock),
		LimitPerOrder:    c.optionalNumber("limit_per_order", b.LimitPerOrder, 1, shop.MaxStock),
		Uses:             b.Uses,
		KeepSeconds:      c.optionalNumber("keep_seconds", b.KeepSeconds, 0, shop.MaxKeepSeconds),
		ByLocation:       b.ByLocation,
	}
	if waitlist := c.optionalOpaque("waitlist", b.Waitlist); waitlist != sku {
		definition.Waitlist = b.Waitlist
	}
	c.optionalOpaque("product", b.Product)
	if b.Uses != nil {
		c.checkParts(*b.Uses)
	}
	return definition
}

func (c *call) checkParts(parts []shop.Quantity) {
	c.require(len(parts) >= 1 && len(parts) <= shop.MaxParts, "uses", "must have 1 to 10 parts, or be null")
	for i := 0; i < len(parts) && c.ok(); i++ {
		field := fmt.Sprintf("uses[%d].", i)
		c.opaque(field+"sku", parts[i].SKU)
		c.number(field+"quantity", &parts[i].Quantity, 1, shop.MaxPartQuantity)
		c.require(!slices.ContainsFunc(parts[:i], func(earlier shop.Quantity) bool { return earlier.SKU == parts[i].SKU }), field+"sku", "is given twice")
	}
}

// instant refuses a time whose offset carries it out of the years that RFC 3339 can write.
func (c *call) instant(field string, sent *time.Time) *shop.Instant {
	if sent == nil {
		return nil
	}
	at := shop.InstantOf(*sent)
	_, err := at.MarshalText()
	c.require(err == nil, field, "must be within the years 0000 to 9999, in UTC")
	return &at
}

func (c *call) sku() string { return c.opaque("sku", c.path("sku")) }

// keptUnlessGiven are the fields that a PUT does not reset, since a program may be older than they are.
var keptUnlessGiven = []string{"limit_per_order", "uses", "waitlist", "keep_seconds", "by_location"}

func (s *Server) saveItem(c *call) error {
	var (
		body itemBody
		sent map[string]jsontext.Value
	)
	sku := c.sku()
	if c.decode(&body); c.ok() {
		c.decode(&sent)
	}
	definition := body.check(c, sku)
	if cause := definition.Flaw(); cause != "" && c.ok() {
		return &shop.Refusal{Code: shop.InvalidRequest, Cause: cause}
	}
	return s.doItem(c, c.maybeKeyed(&plan.SaveItem{
		SKU: sku, Definition: definition, GroupGiven: body.LimitGroup != nil, OnlyCreate: c.onlyCreates(),
		Kept: slices.DeleteFunc(slices.Clone(keptUnlessGiven), func(field string) bool { return sent[field] != nil }),
	}))
}

// patchItem checks its body as a whole item, in which a null is the default, and then names what was sent.
func (s *Server) patchItem(c *call) error {
	var (
		body itemBody
		sent map[string]jsontext.Value
	)
	sku := c.sku()
	if c.decode(&body); c.ok() {
		c.decode(&sent)
	}
	if sent["name"] == nil {
		body.Name = sku
	}
	if sent["price"] == nil {
		body.Price = new(int64)
	}
	patch := &plan.PatchItem{SKU: sku, Fields: slices.Sorted(maps.Keys(sent)), Definition: body.check(c, sku)}
	return s.doItem(c, c.maybeKeyed(patch))
}

func (s *Server) deleteItem(c *call) error {
	if _, err := c.do(c.maybeKeyed(&plan.DeleteItem{SKU: c.sku()})); err != nil {
		return err
	}
	s.items.forget(c.shop)
	c.http.SetStatusCode(fasthttp.StatusNoContent)
	return nil
}

// doItem has a request decided, and answers with the item.
func (s *Server) doItem(c *call, request plan.Request) error {
	result, err := c.do(request)
	if err != nil {
		return err
	}
	s.items.forget(c.shop)
	return c.reply(createdOrOK(result.Event.Created), result.Event.Item.Listing(result.Event.At))
}

func (s *Server) adjustStock(c *call) error {
	var body struct {
		Add      *int64  `json:"add"`
		Set      *int64  `json:"set"`
		Expect   *int64  `json:"expect"`
		Reason   string  `json:"reason"`
		Location *string `json:"location"`
		From     *string `json:"from"`
	}
	sku := c.sku()
	c.decode(&body)
	c.require((body.Add == nil) != (body.Set == nil), "add", "or set is required, and not both")
	c.require(body.Expect == nil || body.Set != nil, "expect", "goes only with set")
	location, from := c.location("location", body.Location), ""
	if body.From != nil {
		from = c.location("from", body.From)
		c.require(location != "" && from != location, "from", "goes only with another location")
		c.require(body.Add != nil && *body.Add > 0, "from", "goes only with an add above 0")
	}
	err := s.doItem(c, c.keyed(&plan.AdjustStock{
		SKU: sku, Location: location, From: from,
		Add:    c.numberOr(0, "add", body.Add, -shop.MaxStock, shop.MaxStock),
		Set:    c.optionalNumber("set", body.Set, 0, shop.MaxStock),
		Expect: c.optionalNumber("expect", body.Expect, 0, shop.MaxStock),
		Reason: c.reason(body.Reason),
	}))
	if refusal, _ := errors.AsType[*shop.Refusal](err); refusal != nil && refusal.Cause == shop.HasOneStock && c.branch() != "" {
		return errNotForBranches
	}
	return err
}

func (*Server) getItem(c *call) error {
	sku, location := c.sku(), c.queryLocation()
	if !c.ok() {
		return c.invalid
	}
	item, err := c.shop.Item(c.ctx, sku, location)
	if c.markStale(item.Stale); err != nil {
		return err
	}
	if c.isBrowsing() && !item.Value.Definition.With(item.Value.Override).Active {
		return &shop.Refusal{Code: shop.ItemNotFound, SKU: sku}
	}
	return c.reply(fasthttp.StatusOK, item.Value.Listing(c.shop.Now()))
}
