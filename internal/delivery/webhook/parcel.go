package webhook

import (
	"fmt"
	"slices"

	"till/ledger/record"
	"till/ledger/webhooks"
)

// The bounds of a webhook's batch, in events.
const (
	MinBatch = 2
	MaxBatch = 1000
)

const (
	maxBatchBytes = 4 << 20
	batchStart    = `{"data":[`
	batchEnd      = `]}`
)

// A parcel is what one request carries: an event, or a batch of them.
type parcel struct {
	id      string
	body    []byte
	lastSeq int64
}

func wants(to *webhooks.WebhookLease, event *record.FeedEvent) bool {
	return to.Types == nil || slices.Contains(to.Types, event.Type)
}

// label has the time, to tell an event from one that had its seq before the ledger was restored.
func label(event *record.FeedEvent) string { return fmt.Sprintf("_%d_%d", event.Seq, event.At) }

// pack makes a parcel of the first event and, for a batch, of those wanted after it that fit.
func pack(to *webhooks.WebhookLease, events []record.FeedEvent) parcel {
	first := &events[0]
	if to.Batch == 0 {
		return parcel{to.Shop + label(first), first.AppendJSON(nil), first.Seq}
	}
	body, last := first.AppendJSON([]byte(batchStart)), first
	for i, count := 1, 1; i < len(events) && count < to.Batch; i++ {
		if !wants(to, &events[i]) {
			continue
		}
		longer := events[i].AppendJSON(append(body, ','))
		if len(longer)+len(batchEnd) > maxBatchBytes {
			break
		}
		body, last, count = longer, &events[i], count+1
	}
	return parcel{to.Shop + label(first) + label(last), append(body, batchEnd...), last.Seq}
}
