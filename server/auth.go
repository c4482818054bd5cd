package server

import (
	"bytes"
	"crypto/subtle"
	"errors"

	"github.com/valyala/fasthttp"

	"till/internal/keyring"
)

// A scope is what a key may do. Each includes those before it.
type scope int

const (
	public scope = iota
	read
	sell
	manage
	admin
)

var (
	keyScopes = map[string]scope{"read": read, "sell": sell, "manage": manage}

	errUnauthorized = newProblem(fasthttp.StatusUnauthorized, "unauthorized", "send a valid key as Authorization: Bearer KEY")
	errKeyUnchecked = unavailable("this server does not know the key, and Postgres is not available to check it")
	errOtherShop    = forbidden("the key is for another shop")
	errNeedsScope   = map[scope]*problem{
		read:   forbidden("this needs a read, sell or manage key"),
		sell:   forbidden("this needs a sell or manage key"),
		manage: forbidden("this needs a manage key"),
		admin:  forbidden("this needs the admin key"),
	}
)

func forbidden(detail string) *problem {
	return newProblem(fasthttp.StatusForbidden, "forbidden", detail)
}

// authorize runs before anything else looks at the call, so a key learns nothing of other shops,
// not even whether they exist.
func (s *Server) authorize(c *call, needed scope) error {
	if needed == public {
		return nil
	}
	scheme, secret, _ := bytes.Cut(c.http.Request.Header.Peek("Authorization"), []byte(" "))
	if secret = bytes.TrimLeft(secret, " "); len(secret) == 0 || !bytes.EqualFold(scheme, []byte("Bearer")) {
		return errUnauthorized
	}
	if subtle.ConstantTimeCompare(secret, []byte(s.AdminKey)) == 1 {
		return nil
	}
	if !s.open.Load() {
		return errKeyUnchecked
	}
	grant, err := s.Keys.Check(c.ctx, secret)
	switch {
	case errors.Is(err, keyring.ErrUnknown):
		return errUnauthorized
	case err != nil:
		return errKeyUnchecked
	case c.http.UserValue("shop") != nil && c.path("shop") != grant.Shop:
		return errOtherShop
	case keyScopes[grant.Scope] < needed:
		return errNeedsScope[needed]
	}
	c.onlyShop = grant.Shop
	return nil
}
