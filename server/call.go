package server

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/valyala/fasthttp"

	"till/internal/engine"
	"till/ledger/keys"
	"till/shop"
	"till/shop/plan"
)

const (
	maxShopID = 63
	maxOpaque = 128
	maxName   = 256
	maxReason = 512
)

// A call is one request being answered. Its checks note the first thing wrong and carry on, so a
// handler reads all its input, and returns if the call is not ok. That problem is then the answer.
type call struct {
	http *fasthttp.RequestCtx
	// ctx is not the request's own, which fasthttp cancels as soon as a shutdown starts.
	ctx     context.Context
	shop    *engine.Shop
	invalid *problem
	key     *keys.Key // Nil on a public route.
}

func newCall(http *fasthttp.RequestCtx) *call { return &call{http: http, ctx: context.Background()} }

func (c *call) ok() bool { return c.invalid == nil }

func (c *call) require(holds bool, field, otherwise string) {
	if !holds && c.ok() {
		c.invalid = invalid(field, otherwise)
	}
}

func isText(text string, limit int) bool {
	return text != "" && len(text) <= limit && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// text checks a required string.
func (c *call) text(field, text string, limit int) string {
	if !isText(text, limit) {
		c.require(false, field, fmt.Sprintf("must be 1 to %d bytes of UTF-8 without control characters", limit))
	}
	return text
}

// opaque checks a SKU, a customer, a group, a reference or a key.
func (c *call) opaque(field, text string) string { return c.text(field, text, maxOpaque) }

func (c *call) optionalOpaque(field string, text *string) string {
	if text == nil {
		return ""
	}
	return c.opaque(field, *text)
}

func (c *call) reason(text string) string { return c.reasonIn("reason", text) }

func (c *call) reasonIn(field, text string) string {
	c.require(len(text) <= maxReason && !strings.ContainsRune(text, 0), field, "must be at most 512 bytes, without NUL")
	return text
}

// number checks a required number.
func (c *call) number(field string, n *int64, least, most int64) int64 {
	c.require(n != nil, field, "is required")
	return c.numberOr(0, field, n, least, most)
}

func (c *call) numberOr(fallback int64, field string, n *int64, least, most int64) int64 {
	if n == nil {
		return fallback
	}
	if *n < least || *n > most {
		c.require(false, field, fmt.Sprintf("must be a whole number from %d to %d", least, most))
	}
	return *n
}

func (c *call) optionalNumber(field string, n *int64, least, most int64) *int64 {
	c.numberOr(0, field, n, least, most)
	return n
}

// oneOf checks a word. Nil gives the empty word.
func oneOf[T ~string](c *call, field string, word *T, allowed ...T) T {
	if word == nil {
		return ""
	}
	if !slices.Contains(allowed, *word) {
		c.require(false, field, fmt.Sprintf("must be one of %q", allowed))
	}
	return *word
}

// path returns a part of the path. The router matches it raw, so an escaped slash stays inside it.
func (c *call) path(name string) string {
	raw, _ := c.http.UserValue(name).(string)
	text, err := url.PathUnescape(raw)
	c.require(err == nil, name, "has a % that is not followed by two hex digits")
	return text
}

const mustBeAnID = "must match [a-z0-9][a-z0-9_-]{0,62}"

// isShopID runs for every request, so it is no regexp: that took 2% of an overloaded server's core.
func isShopID(id string) bool {
	foreign := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '_' && r != '-' }
	return id != "" && len(id) <= maxShopID && id[0] != '_' && id[0] != '-' && !strings.ContainsFunc(id, foreign)
}

func (c *call) shopID() string {
	id := c.path("shop")
	c.require(isShopID(id), "shop", mustBeAnID)
	return id
}

var unquoteKey = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// keyed returns the command as a request under the call's Idempotency-Key, bare or quoted.
func (c *call) keyed(command plan.KeyedCommand) plan.Request {
	const header = "Idempotency-Key"
	sent := c.http.Request.Header.PeekAll(header)
	if c.require(len(sent) == 1, header, "is required, once"); !c.ok() {
		return plan.Request{}
	}
	key := string(sent[0])
	if len(key) >= 2 && key[0] == '"' && key[len(key)-1] == '"' {
		key = unquoteKey.Replace(key[1 : len(key)-1])
	}
	return plan.Keyed(c.ownKey(c.opaque(header, key)), command)
}

func (c *call) actor() shop.Actor { return shop.Actor(c.key.ID) }

// do has a request decided, unless the call is not ok.
func (c *call) do(request plan.Request) (engine.Result, error) {
	if !c.ok() {
		return engine.Result{}, c.invalid
	}
	request.Actor = c.actor()
	result, err := c.shop.Do(c.ctx, request)
	if result.Replayed {
		c.http.Response.Header.Set("Idempotent-Replayed", "true")
	}
	return result, err
}
