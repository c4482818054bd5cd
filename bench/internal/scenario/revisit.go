package scenario

import (
	"bytes"
	"errors"
	"fmt"
)

const maxPlaced = 1_000_000

// A placed order is one that the crowd can come back to.
type placed struct {
	key uint64
	id  string
}

// Revisit ends the first part of a scenario that Revisits. The crowd then goes round the orders
// that it placed, in a random order, so that each is asked for as seldom as can be.
func (c *Crowd) Revisit() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.placed) == 0 {
		return errors.New("no order was placed to come back to")
	}
	c.random.Shuffle(len(c.placed), func(i, j int) { c.placed[i], c.placed[j] = c.placed[j], c.placed[i] })
	c.revisiting = true
	return nil
}

// revisitBy makes a scenario's calls: new orders at first, and then route for each of those.
func revisitBy(route Route) func(*Crowd, uint64) Call {
	return func(c *Crowd, n uint64) Call {
		if !c.revisiting {
			call := c.buyOne(n)
			call.remembered = true
			return call
		}
		earlier := c.placed[n%uint64(len(c.placed))]
		call := c.buyOne(earlier.key)
		call.Route, call.order = route, earlier.id
		return call
	}
}

func (c *Crowd) remember(call Call) {
	if call.remembered && !c.revisiting && len(c.placed) < maxPlaced {
		c.placed = append(c.placed, placed{call.key, call.order})
	}
}

// checkSameOrder fails if a revisit was answered with some other order.
func (c *Call) checkSameOrder(body []byte) error {
	revisits := c.Route == ReadOrder || c.Route == Repeat
	if revisits && !bytes.Contains(body, []byte(c.order)) {
		return fmt.Errorf("asked for order %s again, and got %.300q", c.order, body)
	}
	return nil
}
