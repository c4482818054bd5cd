package scenario

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	// SmallestDrop is the crowd for which there is one unit.
	SmallestDrop  = 10
	walkAwayEvery = 7 // One visitor in so many gives up their turn.
	// dropPatience is how long the crowd polls a line in which nothing happens.
	dropPatience = 30 * time.Second
)

// A queue is what the crowd knows of a drop's line.
type queue struct {
	visitors []visitor // By customer.
	early    int       // So many join before the opening.
	joined   int
	placed   int   // So many have seen their place.
	stock    int64 // 0 until the units are released.
	turns    int
	polled   int // Whose ticket was polled last.

	movedAt    time.Time // When the crowd last learned anything.
	pollsSince int
}

func (q *queue) noteMovement() { q.movedAt, q.pollsSince = time.Now(), 0 }

// stopped goes by polls too, since at a low rate it takes long to come round to whoever has a turn.
func (q *queue) stopped() bool {
	return q.pollsSince > 2*len(q.visitors) && time.Since(q.movedAt) > dropPatience
}

type visitor struct {
	order, ticket string
	place         int // As first shown, while the line stood still.
	hadTurn       bool
}

// An orderAnswer is what the crowd reads of an order or a ticket.
type orderAnswer struct {
	ID     string `json:"id"`
	Ticket string `json:"ticket"`
	Status string `json:"status"`
	Place  int    `json:"place"`
}

// Gather sizes a drop's crowd. Its first calls join the line, one for each visitor.
func (c *Crowd) Gather(early, late int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queue = queue{visitors: make([]visitor, early+late), early: early}
}

// Release tells the crowd that the drop's item has been given its stock.
func (c *Crowd) Release(units int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queue.stock = units
	c.queue.noteMovement()
	c.books.Items[sku(0)].Available += units
}

// DonePolling reports whether everyone knows their place or, after Release, every unit is paid for.
// It also gives up on a line that has stopped, which LineDifferences then reports.
func (c *Crowd) DonePolling() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch q := &c.queue; {
	case q.stopped():
		return true
	case q.stock == 0:
		return q.placed == len(q.visitors)
	default:
		return c.books.LedgerOrders >= q.stock
	}
}

func (c *Crowd) standInLine(uint64) Call {
	q := &c.queue
	switch {
	case q.joined < len(q.visitors):
		q.joined++
		return visitorCall(Join, q.joined-1, uint64(q.joined-1))
	case len(c.unsettled) > 0: // The line would wait for a turn that is not ended.
		call := c.unsettled[0]
		c.unsettled = c.unsettled[1:]
		return call
	case len(c.holds) > 0:
		call := c.holds[0]
		c.holds = c.holds[1:]
		return call
	}
	for range q.visitors {
		if q.polled = (q.polled + 1) % len(q.visitors); !q.visitors[q.polled].hadTurn {
			break
		}
	}
	q.pollsSince++
	return Call{Route: Poll, customer: q.polled, ticket: q.visitors[q.polled].ticket}
}

func visitorCall(route Route, customer int, key uint64) Call {
	return Call{Route: route, key: key, customer: customer, byCard: true, onlyPair: true, cart: cart{{item: 0, quantity: 1}}}
}

// recordInLine books the answer to a join or a poll.
func (c *Crowd) recordInLine(call Call, body []byte) (Outcome, error) {
	var answer orderAnswer
	if err := json.Unmarshal(body, &answer); err != nil {
		return NoAnswer, fmt.Errorf("read an answer about the line: %w", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	q := &c.queue
	switch v := &q.visitors[call.customer]; {
	case call.Route == Join && answer.Status != "waiting":
		return NoAnswer, fmt.Errorf("an order is %q, though there is no stock to give it", answer.Status)
	case call.Route == Join:
		v.order, v.ticket = answer.ID, answer.Ticket
		q.noteMovement()
	case answer.Status == "held" && !v.hadTurn:
		c.takeTurn(call.customer)
	case q.stock == 0 && v.place == 0 && answer.Place > 0:
		v.place = answer.Place
		q.noteMovement()
		q.placed++
	}
	return c.succeed(call), nil
}

// takeTurn books a visitor's hold, and has them pay or walk away with their next call.
func (c *Crowd) takeTurn(customer int) {
	q := &c.queue
	q.turns++
	q.visitors[customer].hadTurn = true
	q.noteMovement()
	c.books.apply(visitorCall(Hold, customer, 0), c.items)

	end := visitorCall(Confirm, customer, uint64(len(q.visitors)+customer))
	end.order = q.visitors[customer].order
	if q.turns%walkAwayEvery == 0 {
		end.Route = Cancel
	}
	c.holds = append(c.holds, end)
}
