package scenario

import (
	"fmt"
	"slices"
)

// unmistakableDraw is how many must join early for a draw in the order of arrival to be no accident.
const unmistakableDraw = 15

// A LineRecord is a drop as the shop's events tell it. Each list has order ids, oldest first.
type LineRecord struct {
	Joins, Turns []string
}

// LineDifferences lists each way in which a finished drop was not what its tickets promised.
func (c *Crowd) LineDifferences(record LineRecord) (found []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	q := &c.queue
	if unsold := q.stock - c.books.LedgerOrders; unsold > 0 {
		found = append(found, fmt.Sprintf("the line stopped with %d units unsold", unsold))
	}
	if len(record.Joins) != len(q.visitors) || len(record.Turns) != q.turns {
		return append(found, fmt.Sprintf("the events have %d joins and %d turns, the answers %d and %d",
			len(record.Joins), len(record.Turns), len(q.visitors), q.turns))
	}
	line, err := q.asShown()
	if err != nil {
		return append(found, err.Error())
	}
	if q.early >= unmistakableDraw && slices.Equal(line[:q.early], record.Joins[:q.early]) {
		found = append(found, "there was no draw: those who joined early stand as they came")
	}
	if !slices.Equal(line[q.early:], record.Joins[q.early:]) {
		found = append(found, "those who joined after the opening do not stand at the back, as they came")
	}
	for i, order := range record.Turns {
		if order != line[i] {
			return append(found, fmt.Sprintf("turn %d went to the order at place %d", i+1, slices.Index(line, order)+1))
		}
	}
	return found
}

// asShown returns the orders by the places that their tickets showed.
func (q *queue) asShown() ([]string, error) {
	line := make([]string, len(q.visitors))
	for customer, v := range q.visitors {
		switch {
		case v.place < 1 || v.place > len(line):
			return nil, fmt.Errorf("%s was shown no place from 1 to %d", Customer(customer), len(line))
		case line[v.place-1] != "":
			return nil, fmt.Errorf("two visitors were shown place %d", v.place)
		}
		line[v.place-1] = v.order
	}
	return line, nil
}
