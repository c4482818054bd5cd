package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/valyala/fasthttp"

	"till/ledger"
	"till/shop"
)

const keysTimeout = 5 * time.Second

var (
	errNoSuchKey   = newProblem(fasthttp.StatusNotFound, "not_found", "there is no such key")
	errTooManyKeys = newProblem(fasthttp.StatusConflict, string(shop.OutOfRange), fmt.Sprintf("a shop, or the service, may have at most %d keys", ledger.MaxKeys))
)

// keyOwner returns the shop whose keys the call is about, or zero for the service's.
func (c *call) keyOwner() ledger.Ref {
	if c.shop == nil {
		return ledger.Ref{}
	}
	return c.shop.Row().Ref
}

func (*Server) getOwnKey(c *call) error {
	body := struct {
		ID        shop.Actor    `json:"id"`
		Scope     string        `json:"scope"`
		Name      *string       `json:"name"`
		CreatedAt *shop.Instant `json:"created_at"`
		Shop      *string       `json:"shop"`
	}{ID: c.actor(), Scope: c.key.Scope, Name: c.key.Name}
	if c.key != adminKey {
		body.CreatedAt = &c.key.CreatedAt
	}
	if c.onlyShop() != "" {
		body.Shop = new(c.onlyShop())
	}
	return c.reply(fasthttp.StatusOK, body)
}

func (s *Server) createKey(c *call) error {
	var body struct {
		Scope *string `json:"scope"`
		Name  *string `json:"name"`
	}
	c.decode(&body)
	c.require(body.Scope != nil, "scope", "is required")
	c.optionalOpaque("name", body.Name)
	scopes := []string{"browse", "read", "sell", "points", "manage"}
	if c.shop == nil {
		scopes = []string{"admin", "metrics"}
	}
	granted := oneOf(c, "scope", body.Scope, scopes...)
	if !c.ok() {
		return c.invalid
	}
	ctx, cancel := context.WithTimeout(c.ctx, keysTimeout)
	defer cancel()
	key, secret, err := s.Keys.Issue(ctx, c.keyOwner(), granted, body.Name)
	if errors.Is(err, ledger.ErrTooManyKeys) {
		return errTooManyKeys
	} else if err != nil {
		return err
	}
	s.Log.Info("key created", "shop", key.Shop.ID, "id", key.ID, "scope", key.Scope, "request_id", c.requestID())
	c.http.Response.Header.Set("Cache-Control", "no-store")
	return c.reply(fasthttp.StatusCreated, struct {
		ledger.Key
		Secret string `json:"secret"`
	}{key, secret})
}

func (s *Server) listKeys(c *call) error {
	var after uuid.UUID
	if place := c.cursor(); place != "" {
		c.require(after.UnmarshalText([]byte(place)) == nil, "cursor", badCursor)
	}
	limit := c.limit(defaultLimit)
	if !c.ok() {
		return c.invalid
	}
	ctx, cancel := context.WithTimeout(c.ctx, keysTimeout)
	defer cancel()
	keys, err := s.Ledger.Keys(ctx, c.keyOwner().Number, after, limit+1)
	if err != nil {
		return err
	}
	return c.reply(fasthttp.StatusOK, pageOf(keys, limit, func(k ledger.Key) string { return k.ID.String() }))
}

func (s *Server) deleteKey(c *call) error {
	id, err := uuid.Parse(c.path("id"))
	if err != nil {
		return errNoSuchKey
	}
	ctx, cancel := context.WithTimeout(c.ctx, keysTimeout)
	defer cancel()
	if err := s.Keys.Revoke(ctx, c.keyOwner().Number, id); errors.Is(err, ledger.ErrNotFound) {
		return errNoSuchKey
	} else if err != nil {
		return err
	}
	s.Log.Info("key revoked", "shop", c.keyOwner().ID, "id", id, "request_id", c.requestID())
	c.http.SetStatusCode(fasthttp.StatusNoContent)
	return nil
}
