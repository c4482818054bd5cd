package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/valyala/fasthttp"

	"till/internal/keyring"
	"till/ledger"
	"till/shop"
)

const keysTimeout = 5 * time.Second

var (
	errNoSuchKey   = newProblem(fasthttp.StatusNotFound, "not_found", "the shop has no such key")
	errTooManyKeys = newProblem(fasthttp.StatusConflict, string(shop.OutOfRange), fmt.Sprintf("a shop may have at most %d keys", ledger.MaxKeys))
)

func (s *Server) createKey(c *call) error {
	var body struct {
		Scope *string `json:"scope"`
		Name  *string `json:"name"`
	}
	c.decode(&body)
	c.require(body.Scope != nil, "scope", "is required")
	c.optionalOpaque("name", body.Name)
	grant := keyring.Grant{Shop: c.shopID(), Scope: oneOf(c, "scope", body.Scope, "read", "sell", "manage")}
	if !c.ok() {
		return c.invalid
	}
	ctx, cancel := context.WithTimeout(c.ctx, keysTimeout)
	defer cancel()
	key, secret, err := s.Keys.Issue(ctx, grant, body.Name)
	if errors.Is(err, ledger.ErrTooManyKeys) {
		return errTooManyKeys
	} else if err != nil {
		return err
	}
	s.Log.Info("key created", "shop", key.Shop, "id", key.ID, "scope", key.Scope)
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
	keys, err := s.Ledger.Keys(ctx, c.shopID(), after, limit+1)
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
	if err := s.Keys.Revoke(ctx, c.shopID(), id); errors.Is(err, ledger.ErrNotFound) {
		return errNoSuchKey
	} else if err != nil {
		return err
	}
	s.Log.Info("key revoked", "shop", c.shopID(), "id", id)
	c.http.SetStatusCode(fasthttp.StatusNoContent)
	return nil
}
