package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/valyala/fasthttp"

	"till/ledger"
	"till/ledger/keys"
	"till/shop"
)

const keysTimeout = 5 * time.Second

var (
	errNoSuchKey   = newProblem(fasthttp.StatusNotFound, "not_found", "there is no such key")
	errTooManyKeys = newProblem(fasthttp.StatusConflict, string(shop.OutOfRange), fmt.Sprintf("a shop, or the service, may have at most %d keys", keys.MaxKeys))
	errLongLineage = newProblem(fasthttp.StatusConflict, string(shop.OutOfRange),
		fmt.Sprintf("this key ends a chain of %d keys that each made the next; make the new one with another", keys.MaxLineage))
)

// keyProblem turns the ledger's refusals into problems.
func keyProblem(err error) error {
	switch {
	case errors.Is(err, ledger.ErrNotFound):
		return errNoSuchKey
	case errors.Is(err, keys.ErrActorRevoked):
		return errUnauthorized
	case errors.Is(err, keys.ErrTooManyKeys):
		return errTooManyKeys
	case errors.Is(err, keys.ErrLongLineage):
		return errLongLineage
	default:
		return err
	}
}

// keyOwner returns the shop whose keys the call is about, or zero for the service's.
func (c *call) keyOwner() shop.Ref {
	if c.shop == nil {
		return shop.Ref{}
	}
	return c.shop.Row().Ref
}

func (*Server) getOwnKey(c *call) error {
	body := struct {
		ID        shop.Actor     `json:"id"`
		Scope     string         `json:"scope"`
		Name      *string        `json:"name"`
		CreatedAt *shop.Instant  `json:"created_at"`
		CreatedBy shop.Actor     `json:"created_by"`
		Status    keys.KeyStatus `json:"status"`
		Shop      *string        `json:"shop"`
		Location  *string        `json:"location"`
	}{Location: c.key.Location, ID: c.actor(), Scope: c.key.Scope, Name: c.key.Name, CreatedBy: c.key.CreatedBy, Status: keys.KeyIsActive}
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
		Scope    *string `json:"scope"`
		Name     *string `json:"name"`
		Location *string `json:"location"`
	}
	c.decode(&body)
	c.require(body.Scope != nil, "scope", "is required")
	c.optionalOpaque("name", body.Name)
	scopes := []string{"browse", "read", "sell", "points", "manage"}
	if c.shop == nil {
		scopes = []string{"admin", "metrics"}
	}
	granted := oneOf(c, "scope", body.Scope, scopes...)
	location := c.location("location", body.Location)
	if c.require(location == "" || c.shop != nil, "location", "goes only with a shop's key"); !c.ok() {
		return c.invalid
	}
	if location != "" {
		if _, err := fromLedgerAt(s, c, location, func(context.Context, int32) (none struct{}, _ error) { return none, nil }); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(c.ctx, keysTimeout)
	defer cancel()
	key, secret, err := s.Keys.Issue(ctx, keys.Key{Shop: c.keyOwner(), Scope: granted, Name: body.Name, Location: body.Location, CreatedBy: c.actor()})
	if err != nil {
		return keyProblem(err)
	}
	s.Log.Info("key created", "shop", key.Shop.ID, "id", key.ID, "scope", key.Scope, "request_id", c.requestID())
	c.http.Response.Header.Set("Cache-Control", "no-store")
	return c.reply(fasthttp.StatusCreated, struct {
		keys.Key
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
	listed, err := s.Ledger.Keys(ctx, c.keyOwner().Number, after, limit+1)
	if err != nil {
		return err
	}
	return c.reply(fasthttp.StatusOK, pageOf(listed, limit, func(k keys.Key) string { return k.ID.String() }))
}

func (s *Server) deleteKey(c *call) error {
	keep := oneOf(c, "keep", c.query("keep"), "true", "false") == "true"
	if !c.ok() {
		return c.invalid
	}
	id, err := uuid.Parse(c.path("id"))
	if err != nil {
		return errNoSuchKey
	}
	ctx, cancel := context.WithTimeout(c.ctx, keysTimeout)
	defer cancel()
	ended, err := s.Keys.Revoke(ctx, keys.Revocation{Owner: c.keyOwner().Number, ID: id, By: c.actor(), Keep: keep, Again: c.may(admin)})
	if err != nil {
		return keyProblem(err)
	}
	s.Log.Info("key revoked", "shop", c.keyOwner().ID, "id", id,
		"keys_suspended", len(ended.Keys), "webhooks_paused", len(ended.Webhooks), "request_id", c.requestID())
	if ended.Any() {
		s.Webhooks.Wake()
		return c.reply(fasthttp.StatusOK, ended)
	}
	c.http.SetStatusCode(fasthttp.StatusNoContent)
	return nil
}

func (s *Server) resumeKey(c *call) error {
	if c.decode(&struct{}{}); !c.ok() {
		return c.invalid
	}
	id, err := uuid.Parse(c.path("id"))
	if err != nil {
		return errNoSuchKey
	}
	ctx, cancel := context.WithTimeout(c.ctx, keysTimeout)
	defer cancel()
	key, err := s.Keys.Resume(ctx, c.keyOwner().Number, id, c.actor())
	if err != nil {
		return keyProblem(err)
	}
	s.Log.Info("key resumed", "shop", c.keyOwner().ID, "id", id, "request_id", c.requestID())
	return c.reply(fasthttp.StatusOK, key)
}
