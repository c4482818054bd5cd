package server

import (
	"time"

	"github.com/valyala/fasthttp"

	"till/ledger"
)

const maxWaitSeconds = 60

type feedBody struct {
	Data []ledger.Event `json:"data"`
}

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
	return c.reply(fasthttp.StatusOK, feedBody{events})
}
