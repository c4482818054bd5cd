package kafka

import (
	"context"
	"fmt"
	"strconv"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
)

// A producer writes a shop's events. They share a key, hence a partition and an order.
type producer struct {
	kafka *kgo.Client
	shop  string
	// flushBytes is how much data goes out at once. It is learned from refusals, since the topic's
	// limit takes a further permission to read, and counts bytes after compression.
	flushBytes int
	// hasSent means that the client knows the topic. Until then it hands records on one by one, during the
	// flush, and the rest could overtake one that fails.
	hasSent bool
}

// produce moves the bookmark past the events that Kafka has taken: all of them, unless it fails.
func (p *producer) produce(ctx context.Context, mark bookmark, events []event) (bookmark, error) {
	for len(events) > 0 && ctx.Err() == nil {
		count, size := p.fitting(events)
		next, err := p.flush(ctx, mark.History, events[:count])
		switch {
		case err == nil:
			mark, events, p.hasSent = next, events[count:], true
		case !tooLarge(err):
			return mark, fmt.Errorf("producing events from %d on: %w", events[0].Seq, err)
		case count > 1:
			p.flushBytes = size / 2
		default:
			return mark, fatalError{fmt.Errorf("event %d has %d bytes; raise the events topic's max.message.bytes: %w",
				events[0].Seq, size, err)}
		}
	}
	return mark, nil
}

// fitting returns how many of the events go in the next flush, at least one, and their size.
func (p *producer) fitting(events []event) (count, size int) {
	for _, e := range events {
		if count > 0 && (!p.hasSent || size+len(e.text) > p.flushBytes) {
			break
		}
		count, size = count+1, size+len(e.text)
	}
	return count, size
}

// flush returns once Kafka has every event.
func (p *producer) flush(ctx context.Context, history string, events []event) (bookmark, error) {
	ctx, cancel := finishing(ctx)
	defer cancel()
	var outcome kgo.FirstErrPromise
	var record *kgo.Record
	for _, e := range events {
		record = &kgo.Record{Key: []byte(p.shop), Value: e.text, Headers: []kgo.RecordHeader{
			header("till-seq", strconv.FormatInt(e.Seq, 10)), header("till-type", e.Type), header("till-history", history),
		}}
		p.kafka.Produce(ctx, record, outcome.Promise())
	}
	if err := p.kafka.Flush(ctx); err != nil {
		return bookmark{}, err
	}
	if err := outcome.Err(); err != nil {
		return bookmark{}, err
	}
	last := events[len(events)-1]
	offset := kadm.Offset{Topic: record.Topic, Partition: record.Partition, At: record.Offset + 1, LeaderEpoch: -1}
	return bookmark{Seq: last.Seq, At: last.At, History: history, offset: offset}, nil
}
