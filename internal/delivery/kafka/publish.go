package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"till/client"
)

const (
	eventsPerPage   = 1000
	pollWaitSeconds = 30
)

type event struct {
	Seq  int64  `json:"seq"`
	Type string `json:"type"`
	At   string `json:"at"`

	text jsontext.Value // The whole event, with any fields that the bridge does not know.
}

// A bookmark names the last event published. It is kept as the metadata of a group's offset in
// the events topic, and the offset itself is that event's, so that lag monitors see no lag.
type bookmark struct {
	Seq int64 `json:"seq"`
	// At tells the event from another that got its seq after the ledger was restored.
	At string `json:"at"`
	// History is the feed's, in which Seq counts.
	History string `json:"history,omitzero"`

	offset kadm.Offset
}

// publish copies the feed to the events topic, from the bookmark on, until something fails. The
// start stands in while Kafka has no bookmark, and keeps the history that it was first read in.
func (b *Bridge) publish(ctx context.Context, options []kgo.Opt, start *bookmark) error {
	// Nothing is sent before a whole flush is buffered. A record that fails then takes all later
	// ones with it, so none can overtake it.
	kafka, err := kgo.NewClient(append(options, kgo.ManualFlushing(), kgo.DefaultProduceTopic(b.EventsTopic))...)
	if err != nil {
		return fatalError{err}
	}
	defer kafka.Close()
	admin := kadm.NewClient(kafka)
	mark, err := b.loadBookmark(ctx, admin, *start)
	if err != nil {
		return fmt.Errorf("reading the position: %w", err)
	}
	if err := b.checkBookmark(ctx, mark); err != nil {
		return err
	}
	out := &producer{kafka: kafka, shop: b.Shop, flushBytes: math.MaxInt}
	// The first read does not wait, to learn the history before it can change.
	for wait := 0; ; wait = pollWaitSeconds {
		events, history, err := b.readFeed(ctx, mark, mark.Seq, eventsPerPage, wait)
		if err != nil {
			return err
		}
		mark.History, start.History = history, cmp.Or(start.History, history)
		if err := b.checkBookmark(ctx, mark); err != nil {
			return err
		}
		mark, err = out.produce(ctx, mark, events)
		// Saved on a quiet feed too, because Kafka expires offsets that are not renewed.
		if err := errors.Join(err, b.saveBookmark(ctx, admin, mark)); err != nil {
			return err
		}
	}
}

// readFeed returns a page and its history, which is the bookmark's if that has one.
func (b *Bridge) readFeed(ctx context.Context, mark bookmark, after int64, limit, waitSeconds int) ([]event, string, error) {
	var page struct {
		Data    []jsontext.Value `json:"data"`
		History string           `json:"history"`
	}
	query := url.Values{"after": {strconv.FormatInt(after, 10)}, "limit": {strconv.Itoa(limit)}, "wait": {strconv.Itoa(waitSeconds)}}
	if mark.Seq > 0 && mark.History != "" {
		query.Set("history", mark.History)
	}
	refusal, err := b.call(ctx, client.Request{Method: http.MethodGet, Path: client.ShopPath(b.Shop, "events"), Query: query}, &page)
	switch {
	case err != nil:
		return nil, "", err
	case refusal != nil && refusal.Code == client.ErrHistoryChanged:
		return nil, "", b.historyChanged(mark)
	case refusal != nil:
		return nil, "", fatalError{fmt.Errorf("reading the events after %d: %w", after, refusal)}
	}
	events := make([]event, len(page.Data))
	for i, text := range page.Data {
		if err := json.Unmarshal(text, &events[i]); err != nil {
			return nil, "", fmt.Errorf("reading the events after %d: %w", after, err)
		}
		events[i].text = text
	}
	return events, page.History, nil
}

func header(key, value string) kgo.RecordHeader {
	return kgo.RecordHeader{Key: key, Value: []byte(value)}
}

func (b *Bridge) loadBookmark(ctx context.Context, admin *kadm.Client, start bookmark) (bookmark, error) {
	offsets, err := admin.FetchOffsetsForTopics(ctx, b.EventsGroup, b.EventsTopic)
	if err != nil && !errors.Is(err, kerr.GroupIDNotFound) {
		return bookmark{}, err
	}
	newest := start
	for _, stored := range offsets[b.EventsTopic] { // Several, if the topic has gained partitions.
		mark := bookmark{offset: stored.Offset}
		if json.Unmarshal([]byte(stored.Metadata), &mark) == nil && mark.Seq >= newest.Seq {
			newest = mark
		}
	}
	return newest, nil
}

func (b *Bridge) saveBookmark(ctx context.Context, admin *kadm.Client, mark bookmark) error {
	if mark.At == "" {
		return nil
	}
	metadata, err := json.Marshal(mark)
	if err != nil {
		return err
	}
	mark.offset.Metadata = string(metadata)
	var offsets kadm.Offsets
	offsets.Add(mark.offset)
	ctx, cancel := finishing(ctx)
	defer cancel()
	if err := admin.CommitAllOffsets(ctx, b.EventsGroup, offsets); err != nil {
		return fmt.Errorf("saving the position: %w", err)
	}
	return nil
}

// checkBookmark stops the bridge if the ledger has lost what was published. It would otherwise
// skip the new events that take those numbers. The feed's history tells that too, but not of a
// restore that till had no Redis to notice, nor to a bookmark that was stored without one.
func (b *Bridge) checkBookmark(ctx context.Context, mark bookmark) error {
	if mark.At == "" {
		return nil
	}
	events, _, err := b.readFeed(ctx, mark, mark.Seq-1, 1, 0)
	if err == nil && (len(events) == 0 || events[0].At != mark.At) {
		return b.historyChanged(mark)
	}
	return err
}

func (b *Bridge) historyChanged(mark bookmark) error {
	return fatalError{fmt.Errorf("group %q stands at event %d of shop %q, in a history that the feed no longer has. "+
		"Start with a new --kafka-events-group, and --after the last event that a restored ledger kept, at most %d, or 0 for a new shop",
		b.EventsGroup, mark.Seq, b.Shop, mark.Seq)}
}
