package server

import (
	"cmp"
	"runtime"

	"till/internal/fair"
	"till/server/admit"
)

var errSlowReaders = unavailable("too many large answers are waiting for slow readers; try again, or ask for fewer rows")

// inLane reads in a shop's turn. The read returns the size of its answer.
func inLane(lane *admit.Lane, shop int32, rows int, read func() int) error {
	if err := lane.Run(shop, rows, read); err != nil {
		return unavailable(err.Error())
	}
	return nil
}

// yielding returns a route's handler, as one that gives way to a rush if it only reads.
func (s *Server) yielding(r route) func(*Server, *call) error {
	if r.method != "GET" {
		return r.handle
	}
	lane, rows, waits := admit.NewLane(s.Rush, s.cores), r.rows(), r.waits()
	return func(s *Server, c *call) (err error) {
		reader := s.readerOf(c)
		c.ctx = fair.WithReader(c.ctx, reader)
		if waits { // The feed has a budget of its own, which a long poll does not hold.
			return r.handle(s, c)
		}
		full := inLane(lane, reader, rows(c), func() int {
			err = r.handle(s, c)
			return len(c.http.Response.Body())
		})
		return cmp.Or(full, err)
	}
}

// readerOf returns the number of the shop whose share a read takes, or 0 if it is no shop's.
func (s *Server) readerOf(c *call) int32 {
	if c.shop != nil {
		return c.shop.Row().Number
	}
	if c.key != nil {
		return c.key.Shop.Number
	}
	if ticket, ok := c.http.UserValue("ticket").(string); ok {
		if number, _, ok := s.Tickets.Read(ticket); ok {
			return number
		}
	}
	return 0
}

// rows returns a function that reckons a read's work in rows, before it is done.
func (r route) rows() func(*call) int {
	fixed := func(rows int) func(*call) int { return func(*call) int { return rows } }
	switch {
	case r.path == "/metrics" || r.path == "/v1/status":
		return fixed(maxLimit / 2) // They look at every shop.
	case r.path == ticketRoute:
		return fixed(4) // Polls share their calls, and a whole line sends them.
	case r.query == "" || r.path == inShop+"/items": // The item cache takes another turn if it must build the page.
		return fixed(max(1, 64/max(2, runtime.GOMAXPROCS(0)))) // These cost mostly this server's own cores.
	case r.path == inShop+"/ranking":
		return func(c *call) int {
			if args := c.http.QueryArgs(); args.Has("from") || string(args.Peek("period")) == "yesterday" {
				return maxLimit // Postgres sums all items, however few are asked for.
			}
			return max(admit.LeastRows, c.rowsAsked(defaultRankingLimit))
		}
	default:
		return func(c *call) int { return max(admit.LeastRows, c.rowsAsked(defaultLimit)) }
	}
}

// rowsAsked leaves a bad limit for the handler to refuse.
func (c *call) rowsAsked(fallback int) int {
	return min(maxLimit, cmp.Or(c.http.QueryArgs().GetUintOrZero("limit"), fallback))
}
