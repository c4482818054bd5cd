package server

import (
	"github.com/go-json-experiment/json"
	"github.com/valyala/fasthttp"
)

const contentTypeJSON = "application/json"

// A list is one page of something.
type list[T any] struct {
	Data []T     `json:"data"`
	Next *string `json:"next"`
}

// pageOf makes a page out of rows that were fetched with a limit one too high, to tell whether
// there are more. place names a row for the cursor.
func pageOf[T any](rows []T, limit int, place func(T) string) list[T] {
	if len(rows) <= limit {
		return list[T]{Data: rows}
	}
	return list[T]{rows[:limit], nextCursor(place(rows[limit-1]))}
}

func (c *call) reply(status int, value any) error {
	c.http.SetStatusCode(status)
	c.http.SetContentType(contentTypeJSON)
	return json.MarshalWrite(c.http, value)
}

// replyRead answers a question, and says if the answer may lack confirmed writes.
func (c *call) replyRead(stale bool, value any) error {
	c.markStale(stale)
	return c.reply(fasthttp.StatusOK, value)
}

func (c *call) markStale(stale bool) {
	if stale {
		c.http.Response.Header.Set("Till-Stale", "true")
	}
}

func createdOrOK(created bool) int {
	if created {
		return fasthttp.StatusCreated
	}
	return fasthttp.StatusOK
}
