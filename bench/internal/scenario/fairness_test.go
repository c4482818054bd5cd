package scenario

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

// playDrop answers 20 early visitors and 2 late ones with these places, and sells to the first two.
func playDrop(t *testing.T, places []int) (*Crowd, LineRecord) {
	crowd := NewCrowd(Drop, Drop.Items(0), 0)
	crowd.Gather(20, 2)
	record := LineRecord{Turns: make([]string, 2)}
	answer := func(released bool) {
		call := crowd.Next()
		id, place, status := fmt.Sprint("order-", call.customer), places[call.customer], "waiting"
		if call.Route == Join {
			record.Joins = append(record.Joins, id)
		}
		if released && place <= len(record.Turns) {
			record.Turns[place-1], status = id, "held"
		}
		if _, err := crowd.Record(call, http.StatusOK, fmt.Appendf(nil, `{"id":%q,"status":%q,"place":%d}`, id, status, place)); err != nil {
			t.Fatal(err)
		}
	}
	for !crowd.DonePolling() {
		answer(false)
	}
	crowd.Release(2)
	for !crowd.DonePolling() {
		answer(true)
	}
	return crowd, record
}

func TestAnUnfairDropIsFoundOut(t *testing.T) {
	for want, c := range map[string]struct {
		places func([]int)
		record func(*LineRecord)
	}{
		"":                                     {},
		"turn 1 went to the order at place 2":  {record: func(r *LineRecord) { slices.Reverse(r.Turns) }},
		"turn 2 went to the order at place 22": {record: func(r *LineRecord) { r.Turns[1] = "order-21" }},
		"the events have 22 joins and 3 turns": {record: func(r *LineRecord) { r.Turns = append(r.Turns, "order-0") }},
		"there was no draw":                    {places: slices.Sort[[]int]},
		"those who joined after the opening":   {places: func(p []int) { p[0], p[20] = p[20], p[0] }},
		"two visitors were shown place 19":     {places: func(p []int) { p[0] = 19 }},
		"customer-0 was shown no place":        {places: func(p []int) { p[0] = 23 }},
	} {
		places := []int{20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 21, 22}
		if c.places != nil {
			c.places(places)
		}
		crowd, record := playDrop(t, places)
		if c.record != nil {
			c.record(&record)
		}
		if got := strings.Join(crowd.LineDifferences(record), "; "); !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("found %q, want %q", got, want)
		}
	}
}

func TestTheCrowdGivesUpOnALineThatHasStopped(t *testing.T) {
	crowd, record := playDrop(t, []int{20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 21, 22})
	crowd.Release(3)
	crowd.queue.movedAt = time.Now().Add(-2 * dropPatience)
	for polls := range 45 {
		if crowd.DonePolling() {
			t.Fatalf("it gave up after %d polls of 22 tickets", polls)
		}
		crowd.Next()
	}
	if found := crowd.LineDifferences(record); !crowd.DonePolling() || !slices.Equal(found, []string{"the line stopped with 1 units unsold"}) {
		t.Errorf("done: %v, found %q", crowd.DonePolling(), found)
	}
}
