package server

import (
	"bytes"
	"crypto/subtle"
	"errors"
	"slices"

	"github.com/google/uuid"
	"github.com/valyala/fasthttp"

	"till/internal/keyring"
	"till/ledger/keys"
	"till/shop"
)

// A scope is what a route asks of a key.
type scope int

const (
	public scope = iota
	anyKey
	browse
	status
	metrics
	read
	sell
	points
	manage
	admin
)

// keyScopes has what each kind of key may do. An admin key may do everything.
var keyScopes = map[string][]scope{
	"browse":  {anyKey, browse},
	"read":    {anyKey, browse, status, read},
	"sell":    {anyKey, browse, status, read, sell},
	"points":  {anyKey, browse, status, read, sell, points},
	"manage":  {anyKey, browse, status, read, sell, points, manage},
	"metrics": {anyKey, status, metrics},
}

var (
	// adminKey stands for TILL_ADMIN_KEY.
	adminKey = &keys.Key{ID: uuid.UUID(shop.Admin), Scope: "admin"}

	errUnauthorized = newProblem(fasthttp.StatusUnauthorized, "unauthorized", "send a valid key as Authorization: Bearer KEY")
	errKeyUnchecked = unavailable("this server does not know the key, and Postgres is not available to check it")
	errOtherShop    = forbidden("the key is for another shop")
	errNeedsScope   = map[scope]*problem{
		browse:  forbidden("this needs one of the shop's keys"),
		status:  forbidden("this needs a read, sell, points, manage or metrics key"),
		metrics: forbidden("this needs a metrics key, or the admin key"),
		read:    forbidden("this needs a read, sell, points or manage key"),
		sell:    forbidden("this needs a sell, points or manage key"),
		points:  forbidden("this needs a points or manage key"),
		manage:  forbidden("this needs a manage key"),
		admin:   forbidden("this needs the admin key"),
	}
)

func forbidden(detail string) *problem {
	return newProblem(fasthttp.StatusForbidden, "forbidden", detail)
}

// authorize runs before anything else looks at the call, so a key learns nothing of other shops,
// not even whether they exist.
func (s *Server) authorize(c *call, needed scope) (err error) {
	if needed == public {
		return nil
	}
	switch c.key, err = s.keyOf(c); {
	case err != nil:
		return err
	case c.onlyShop() != "" && c.http.UserValue("shop") != nil && c.path("shop") != c.onlyShop():
		return errOtherShop
	case !c.may(needed):
		return errNeedsScope[needed]
	default:
		return nil
	}
}

func (c *call) may(needed scope) bool {
	return c.key.Scope == adminKey.Scope || slices.Contains(keyScopes[c.key.Scope], needed)
}

func (s *Server) keyOf(c *call) (*keys.Key, error) {
	scheme, secret, _ := bytes.Cut(c.http.Request.Header.Peek("Authorization"), []byte(" "))
	if secret = bytes.TrimLeft(secret, " "); len(secret) == 0 || !bytes.EqualFold(scheme, []byte("Bearer")) {
		return nil, errUnauthorized
	}
	if subtle.ConstantTimeCompare(secret, []byte(s.AdminKey)) == 1 {
		return adminKey, nil
	}
	if !s.open.Load() {
		return nil, errKeyUnchecked
	}
	key, err := s.Keys.Check(c.ctx, secret)
	switch {
	case errors.Is(err, keyring.ErrUnknown):
		return nil, errUnauthorized
	case err != nil:
		return nil, errKeyUnchecked
	default:
		return key, nil
	}
}

// onlyShop returns the shop of the caller's key, or "" if that is for the whole service.
func (c *call) onlyShop() string { return c.key.Shop.ID }

func (c *call) isBrowsing() bool { return c.key != nil && c.key.Scope == "browse" }

// hasOutlivedItsShop reports whether the key was for a deleted shop with the id of the call's.
func (c *call) hasOutlivedItsShop() bool {
	return c.onlyShop() != "" && c.key.Shop.Number != c.shop.Row().Number
}
