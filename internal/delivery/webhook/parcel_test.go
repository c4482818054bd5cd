package webhook

import (
	"strings"
	"testing"

	"till/ledger/record"
	"till/ledger/webhooks"

	"github.com/go-json-experiment/json"
)

func TestABatchEndsAtFourMiB(t *testing.T) {
	eventOf := func(seq int64, bytes int) record.FeedEvent {
		return record.FeedEvent{Seq: seq, Data: []byte(`"` + strings.Repeat("a", bytes) + `"`)}
	}
	to := &webhooks.WebhookLease{Batch: MaxBatch}
	room := 4<<20 - len(pack(to, []record.FeedEvent{eventOf(1, 0), eventOf(2, 0)}).body)
	for bytes, want := range map[int]int{room: 2, room + 1: 1, 5 << 20: 1} {
		got := pack(to, []record.FeedEvent{eventOf(1, bytes), eventOf(2, 0), eventOf(3, 0)})
		var body struct {
			Data []struct{} `json:"data"`
		}
		if err := json.Unmarshal(got.body, &body); err != nil || len(body.Data) != want || got.lastSeq != int64(want) {
			t.Errorf("after %d bytes: got %d events up to %d and error %v, want %d", bytes, len(body.Data), got.lastSeq, err, want)
		}
	}
}
