package server

import (
	"errors"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fasthttp"

	"till/internal/engine/outage"
	"till/shop"
)

const ticketRoute = "/v1/tickets/{ticket}"

var errNoTicket = newProblem(fasthttp.StatusNotFound, "not_found", "there is no such ticket")

func (s *Server) getTicket(c *call) error {
	c.http.Response.Header.Set("Cache-Control", "no-store")
	text, _ := c.http.UserValue("ticket").(string)
	number, ticket, ok := s.Tickets.Read(text)
	if !ok {
		return errNoTicket
	}
	standing, err := s.standingOf(c, number, ticket)
	if refusal, _ := errors.AsType[*shop.Refusal](err); refusal != nil || errors.Is(err, outage.ErrGone) {
		return errNoTicket // Its shop has been deleted.
	} else if err != nil {
		return err
	}
	c.http.SetContentType(contentTypeJSON)
	response := &c.http.Response
	response.SwapBody(appendStanding(response.SwapBody(nil)[:0], standing, c.shop.Now()))
	return nil
}

func (s *Server) standingOf(c *call, number int32, ticket shop.Ticket) (_ *shop.Standing, err error) {
	if c.shop, err = s.Engine.ShopByNumber(c.ctx, number); err != nil {
		return nil, err
	}
	found, err := c.shop.Standings(c.ctx, ticket)
	switch {
	case err != nil:
		return nil, err
	case found.Value[0].Status == "" && found.Stale:
		return nil, outage.ErrNotInLedger
	case found.Value[0].Status == "":
		return nil, errNoTicket
	}
	c.markStale(found.Stale)
	return &found.Value[0], nil
}

// appendStanding is written out by hand because a crowd polls.
func appendStanding(b []byte, standing *shop.Standing, now shop.Instant) []byte {
	b = append(append(b, `{"status":"`...), standing.Status...)
	b = appendOrNull(append(b, `","place":`...), standing.Place)
	b = strconv.AppendInt(append(b, `,"waiting":`...), standing.Waiting, 10)
	b, _ = jsontext.AppendQuote(append(b, `,"sku":`...), standing.SKU) // A SKU is valid UTF-8.
	b, _ = jsontext.AppendQuote(append(b, `,"waitlist":`...), standing.Waitlist)
	b = shop.AppendHex(append(b, `,"entry":`...), standing.Entry)
	b = shop.AppendHex(append(b, `,"commitment":`...), standing.Commitment)
	if b = append(b, `,"expires_at":`...); standing.ExpiresAt == 0 {
		b = append(b, "null"...)
	} else {
		b = append(standing.ExpiresAt.Time().AppendFormat(append(b, '"'), time.RFC3339Nano), '"')
	}
	return append(appendOrNull(append(b, `,"retry_after":`...), standing.RetryAfter(now)), '}')
}

func appendOrNull(b []byte, n int64) []byte {
	if n == 0 {
		return append(b, "null"...)
	}
	return strconv.AppendInt(b, n, 10)
}

// appendOrder appends an order as an answer shows it, with its ticket if it has one.
func (s *Server) appendOrder(c *call, b []byte, order *shop.Order, place int64) []byte {
	ticket := ""
	if order.Wait != nil {
		ticket = s.Tickets.Issue(c.shop.Row().Number, order.Ticket())
	}
	return order.AppendAnswer(b, place, ticket)
}

// placesOf returns the present places of those of the orders that are waiting, by their index. It
// replaces each with a copy that has the present end of its wait.
func (c *call) placesOf(orders ...*shop.Order) (map[int]int64, error) {
	var (
		waiting []int
		tickets []shop.Ticket
	)
	for i, order := range orders {
		if order.Status == shop.Waiting {
			waiting, tickets = append(waiting, i), append(tickets, order.Ticket())
		}
	}
	if len(tickets) == 0 {
		return nil, nil
	}
	standings, err := c.shop.Standings(c.ctx, tickets...)
	if err != nil {
		return nil, err
	}
	places := make(map[int]int64, len(waiting))
	for i, standing := range standings.Value {
		places[waiting[i]] = standing.Place
		if standing.Status == shop.Waiting {
			current := *orders[waiting[i]]
			current.ExpiresAt, orders[waiting[i]] = standing.ExpiresAt, &current
		}
		if standing.Status == shop.Held { // Its turn has come since it was read.
			places[waiting[i]] = 1
		}
	}
	return places, nil
}
