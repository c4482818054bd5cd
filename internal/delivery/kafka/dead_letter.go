package kafka

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"till/client"
)

// A deadLetter is a message that was not applied, and why.
type deadLetter struct {
	message *kgo.Record
	refusal *client.Problem
}

// reason returns a record that says what became of the message and where it is.
func (d deadLetter) reason(topic string) *kgo.Record {
	return &kgo.Record{Topic: topic, Headers: []kgo.RecordHeader{
		header("till-code", string(d.refusal.Code)),
		header("till-detail", fmt.Sprintf("%.500s", d.refusal.Detail)),
		header("till-topic", d.message.Topic),
		header("till-partition", strconv.Itoa(int(d.message.Partition))),
		header("till-offset", strconv.FormatInt(d.message.Offset, 10)),
	}}
}

// whole returns the reason with a copy of the message.
func (d deadLetter) whole(topic string) *kgo.Record {
	record := d.reason(topic)
	record.Key, record.Value = d.message.Key, d.message.Value
	for _, h := range d.message.Headers {
		if !strings.HasPrefix(h.Key, "till-") { // A letter that was sent back in has an older reason.
			record.Headers = append(record.Headers, h)
		}
	}
	return record
}

// fileDeadLetters returns once Kafka has every letter.
func (b *Bridge) fileDeadLetters(ctx context.Context, kafka *kgo.Client, letters []deadLetter) error {
	byRecord := map[*kgo.Record]deadLetter{}
	for _, letter := range letters {
		byRecord[letter.whole(b.DeadLetterTopic)] = letter
	}
	for _, result := range kafka.ProduceSync(ctx, slices.Collect(maps.Keys(byRecord))...) {
		letter, err := byRecord[result.Record], result.Err
		if tooLarge(err) { // Perhaps only in the company of the others.
			err = kafka.ProduceSync(ctx, letter.whole(b.DeadLetterTopic)).FirstErr()
		}
		if tooLarge(err) { // The partition has to move on all the same.
			err = kafka.ProduceSync(ctx, letter.reason(b.DeadLetterTopic)).FirstErr()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func tooLarge(err error) bool {
	return errors.Is(err, kerr.MessageTooLarge) || errors.Is(err, kerr.RecordListTooLarge)
}
