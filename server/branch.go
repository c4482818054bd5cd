package server

import (
	"slices"
	"strings"

	"till/shop"
)

// A key with a location is a branch's. It may use only these routes, whose handlers keep it to that location.
var branchRoutes = []string{
	"GET /v1/key", "GET ", "GET /locations", "GET /locations/{id}",
	"GET /items", "GET /items/{sku}", "GET /items/{sku}/locations", "GET /items/{sku}/adjustments", "POST /items/{sku}/stock",
	"GET /customers/{customer}", "GET /customers/{customer}/statement", "POST /customers/{customer}/points",
	"POST /orders", "POST " + batchRoute, "GET /orders", "GET /orders/{id}", "GET /orders/{id}/events",
	"POST /orders/{id}/confirm", "POST /orders/{id}/extend", "POST /orders/{id}/cancel", "POST /orders/{id}/refunds",
	"GET /refunds", "GET /ranking", "GET /sales",
}

var (
	errNotForBranches = forbidden("this needs a key for the whole shop, and not for one location")
	errOtherLocation  = forbidden("the key is for another location")
)

func (r route) isForBranches() bool {
	return slices.Contains(branchRoutes, r.method+" "+strings.TrimPrefix(r.path, inShop))
}

// branch returns the location of the caller's key, or "".
func (c *call) branch() string {
	if c.key == nil || c.key.Location == nil {
		return ""
	}
	return *c.key.Location
}

// location checks one that a request may name. A branch's key can name only its own, and always does.
func (c *call) location(field string, sent *string) string {
	if sent == nil {
		return c.branch()
	}
	c.require(isShopID(*sent), field, mustBeAnID)
	if c.ok() && c.branch() != "" && *sent != c.branch() {
		c.invalid = errOtherLocation
	}
	return *sent
}

func (c *call) queryLocation() string { return c.location("location", c.query("location")) }

func (c *call) pathLocation() string { return c.location("id", new(c.path("id"))) }

// keyAt puts an idempotency key into a branch's key space, since two branches' tills count their receipts from 1.
func keyAt(branch, key string) string { return shop.Pair(key, branch) }

func (c *call) ownKey(key string) string { return keyAt(c.branch(), key) }

// mayRead refuses an order of another location than the key's.
func (c *call) mayRead(order *shop.Order) error {
	if c.branch() != "" && order.Location != c.branch() {
		return errOtherLocation
	}
	return nil
}
