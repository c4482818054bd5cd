package server

import (
	"slices"
	"time"

	"till/shop"
)

const (
	maxWaitSeconds = 60
	envelopeBytes  = 144 // Enough for all of an event but its data.
)

func (s *Server) listEvents(c *call) error {
	after, limit := c.queryNumber(0, "after", 0, maxSeq), c.limit(defaultLimit)
	wait := time.Duration(c.queryNumber(0, "wait", 0, maxWaitSeconds)) * time.Second
	if !c.ok() {
		return c.invalid
	}
	events, err := c.shop.Events(s.closing, after, limit, wait)
	if err != nil {
		return err
	}
	c.markStale(c.shop.LastStatus().DecidedBy == shop.ByNone)
	c.http.SetContentType(contentTypeJSON)
	size := envelopeBytes
	for i := range events {
		size += envelopeBytes + len(events[i].Data)
	}
	// Growing a page step by step would cost more than filling it.
	body := append(slices.Grow(c.http.Response.SwapBody(nil)[:0], size), `{"data":[`...)
	for i := range events {
		if i > 0 {
			body = append(body, ',')
		}
		body = events[i].AppendJSON(body)
	}
	body = append(body, "]}"...)
	c.http.Response.SwapBody(body)
	return nil
}
