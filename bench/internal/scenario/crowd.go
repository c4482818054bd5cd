package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"

	"github.com/go-json-experiment/json"
)

// maxUnsettled bounds the memory spent on a service that has stopped answering.
const maxUnsettled = 2_000_000

// An Outcome is what an answer means.
type Outcome uint8

// The outcomes. Only a write's first success is Accepted.
const (
	Accepted Outcome = iota
	Replayed
	Read
	Refused
	Unavailable
	NoAnswer
	Outcomes // How many there are.
)

func (o Outcome) String() string {
	return [...]string{"accepted", "replayed", "read", "refused", "unavailable", "no answer"}[o]
}

// Definite reports whether the answer says what became of the request.
func (o Outcome) Definite() bool { return o < Unavailable }

// A Crowd makes a scenario's calls, and keeps its own books from the answers.
// It is safe for concurrent use.
type Crowd struct {
	scenario  Scenario
	items     []Item
	customers int

	mu        sync.Mutex
	made      uint64
	random    *rand.Rand
	popular   *rand.Zipf
	holds     []Call // Placed, and yet to be ended. At most one per connection.
	unsettled []Call // Writes that may or may not have happened.
	succeeded numberSet
	books     Books
	refusals  int64

	checkouts int
	paid      numberSet // The customers who have paid by card.
	pastLimit int64

	placed     []placed
	revisiting bool

	queue queue
}

// NewCrowd returns the crowd for a shop that has just been stocked with items, and whose
// customers each have OpeningPoints.
func NewCrowd(s Scenario, items []Item, customers int) *Crowd {
	const skew = 1.1
	random := rand.New(rand.NewPCG(1, 1))
	c := &Crowd{
		scenario: s, items: items, customers: customers,
		random: random, popular: rand.NewZipf(random, skew, 1, uint64(len(items)-1)),
		books: Books{Items: map[string]*ItemBooks{}, Points: int64(customers) * OpeningPoints},
	}
	for _, item := range items {
		c.books.Items[item.SKU] = &ItemBooks{Available: item.Stock}
	}
	return c
}

// Next returns the next call to send.
func (c *Crowd) Next() Call {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.made++
	return c.scenario.call(c, c.made-1)
}

// Record books the answer to a call; status 0 means that none came. It fails on an answer
// that no scenario should get, because timing those would measure nothing.
func (c *Crowd) Record(call Call, status int, body []byte) (Outcome, error) {
	if status/100 == 2 {
		switch call.Route {
		case Batch:
			return c.recordBatch(call, body)
		case Join, Poll:
			return c.recordInLine(call, body)
		}
		if err := errors.Join(call.learnOrder(body), call.checkSameOrder(body)); err != nil {
			return NoAnswer, err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.book(call, status, body)
}

// learnOrder takes the id from the answer, if a later call will need it.
func (c *Call) learnOrder(body []byte) error {
	if c.Route != Hold && !c.remembered {
		return nil
	}
	var order struct {
		ID string `json:"id"`
	}
	if err := json.Unmarshal(body, &order); err != nil {
		return fmt.Errorf("read an order: %w", err)
	}
	c.order = order.ID
	return nil
}

func (c *Crowd) book(call Call, status int, body []byte) (Outcome, error) {
	switch {
	case status/100 == 2:
		return c.succeed(call), nil
	case status == http.StatusConflict && bytes.Contains(body, []byte(`"sold_out"`)):
		c.refusals++
		return Refused, nil
	case status == http.StatusConflict && call.mayReachLimit() && bytes.Contains(body, []byte(`"limit_reached"`)):
		return Refused, nil
	case status == 0:
		return NoAnswer, c.postpone(call)
	case status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout:
		return Unavailable, c.postpone(call)
	default:
		return NoAnswer, fmt.Errorf("%s %s answered %d: %.300q", call.Route.Method(), call.AppendPath(nil), status, body)
	}
}

// TakeUnsettled hands over the writes whose outcome is unknown, to be sent again.
func (c *Crowd) TakeUnsettled() []Call {
	c.mu.Lock()
	defer c.mu.Unlock()
	calls := c.unsettled
	c.unsettled = nil
	return calls
}

// Orders returns how many orders have been confirmed to the crowd.
func (c *Crowd) Orders() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.books.LedgerOrders
}

func (c *Crowd) postpone(call Call) error {
	if len(c.unsettled) == maxUnsettled {
		return fmt.Errorf("gave up after %d requests with no definite answer", maxUnsettled)
	}
	if !call.Route.reads() {
		c.unsettled = append(c.unsettled, call)
	}
	return nil
}

// succeed counts a key once, whatever the service says of it: a retry that is applied again
// then shows in the books.
func (c *Crowd) succeed(call Call) Outcome {
	if call.Route.reads() {
		return Read
	}
	if !c.succeeded.add(call.key) {
		return Replayed
	}
	c.books.apply(call, c.items)
	if call.Route == Hold {
		c.holds = append(c.holds, call)
	}
	if call.Route == Confirm && call.onlyPair && !c.paid.add(uint64(call.customer)) {
		c.pastLimit++
	}
	c.remember(call)
	return Accepted
}

// A numberSet spends a bit on each member, as they count up from zero.
type numberSet []uint64

func (s *numberSet) add(n uint64) (isNew bool) {
	word, bit := n/64, uint64(1)<<(n%64)
	for uint64(len(*s)) <= word {
		*s = append(*s, 0)
	}
	isNew = (*s)[word]&bit == 0
	(*s)[word] |= bit
	return isNew
}
