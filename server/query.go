package server

import (
	"encoding/base64"
	"slices"
	"strconv"

	"till/server/admit"
	"till/shop"
)

const (
	defaultLimit = 100
	maxLimit     = admit.PageRows
	maxSeq       = 1<<53 - 1
)

func (c *call) allowQuery(known []string) {
	args := c.http.QueryArgs()
	for key := range args.All() {
		name := string(key)
		c.require(slices.Contains(known, name), name, "is not a known query parameter")
		c.require(!c.ok() || len(args.PeekMulti(name)) == 1, name, "is given more than once")
	}
}

// query returns a parameter, or nil if it is absent.
func (c *call) query(name string) *string {
	if args := c.http.QueryArgs(); args.Has(name) {
		return new(string(args.Peek(name)))
	}
	return nil
}

func (c *call) queryOpaque(name string) string { return c.optionalOpaque(name, c.query(name)) }

func (c *call) queryNumber(fallback int64, name string, least, most int64) int64 {
	text := c.query(name)
	if text == nil {
		return fallback
	}
	n, err := strconv.ParseInt(*text, 10, 64)
	if err != nil {
		n = least - 1
	}
	return c.number(name, &n, least, most)
}

func (c *call) limit(fallback int64) int { return int(c.queryNumber(fallback, "limit", 1, maxLimit)) }

// days returns the from and to parameters, each nil if absent.
func (c *call) days() (from, to *shop.Day) {
	from, to = c.day("from"), c.day("to")
	c.require(from == nil || to == nil || *from <= *to, "from", "must not be after to")
	return from, to
}

func (c *call) day(name string) *shop.Day {
	text := c.query(name)
	if text == nil {
		return nil
	}
	var day shop.Day
	c.require(day.UnmarshalText([]byte(*text)) == nil, name, "must be a date, such as 2030-01-31")
	return &day
}

const badCursor = "must be the next of an earlier page"

// cursor returns what nextCursor was given for the page before, or "" for the first page.
func (c *call) cursor() string {
	text := c.query("cursor")
	if text == nil {
		return ""
	}
	place, err := base64.RawURLEncoding.DecodeString(*text)
	c.require(err == nil && isText(string(place), maxName), "cursor", badCursor)
	return string(place)
}

func (c *call) numberCursor() int64 {
	place := c.cursor()
	if place == "" {
		return 0
	}
	n, err := strconv.ParseInt(place, 10, 64)
	c.require(err == nil && n > 0, "cursor", badCursor)
	return n
}

func nextCursor(place string) *string {
	return new(base64.RawURLEncoding.EncodeToString([]byte(place)))
}
