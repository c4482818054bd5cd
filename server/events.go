package server

import (
	"errors"
	"regexp"
	"slices"
	"time"

	"github.com/valyala/fasthttp"

	"till/internal/engine/feed"
	"till/shop"
	"till/shop/event"
)

const (
	maxWaitSeconds = 60
	envelopeBytes  = 144 // Enough for all of an event but its data.
)

var (
	errHistoryChanged = newProblem(fasthttp.StatusConflict, "history_changed",
		"the shop's events are not those that this reader was following: its ledger was restored, or it is a new shop")

	// A name that is followed by a colon cannot be inside a string.
	codeMember = regexp.MustCompile(`"code":"[^"]*"`)
)

func (s *Server) listEvents(c *call) error {
	query := feed.Query{
		History: c.queryOpaque("history"), After: c.queryNumber(0, "after", 0, maxSeq), Limit: c.limit(defaultLimit),
		Wait: time.Duration(c.queryNumber(0, "wait", 0, maxWaitSeconds)) * time.Second,
	}
	if !c.ok() {
		return c.invalid
	}
	page, err := c.shop.Events(s.closing, query)
	if errors.Is(err, feed.ErrHistoryChanged) {
		return errHistoryChanged
	} else if err != nil {
		return err
	}
	c.markStale(c.shop.LastStatus().DecidedBy == shop.ByNone)
	c.http.SetContentType(contentTypeJSON)
	size := envelopeBytes
	for i := range page.Events {
		size += envelopeBytes + len(page.Events[i].Data)
	}
	// Growing a page step by step would cost more than filling it.
	body := append(slices.Grow(c.http.Response.SwapBody(nil)[:0], size), `{"data":[`...)
	for i, e := range page.Events {
		if i > 0 {
			body = append(body, ',')
		}
		if e.Type == event.CouponSaved && !c.may(manage) { // Whoever knows a code can use it.
			e.Data = codeMember.ReplaceAllLiteral(e.Data, []byte(`"code":null`))
		}
		body = e.AppendJSON(body)
	}
	body = append(append(append(body, `],"history":"`...), page.History...), `"}`...)
	c.http.Response.SwapBody(body)
	return nil
}
