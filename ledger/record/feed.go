package record

import (
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"till/shop"
	"till/shop/event"
)

// A FeedEvent is an event as the feed shows it.
type FeedEvent struct {
	Seq   int64          `json:"seq"`
	Type  event.Type     `json:"type"`
	At    shop.Instant   `json:"at"`
	Data  jsontext.Value `json:"data"`
	Actor shop.Actor     `json:"actor"`
}

// AppendJSON appends the event without parsing its data again, which every reader would pay for.
func (e *FeedEvent) AppendJSON(b []byte) []byte {
	b = strconv.AppendInt(append(b, `{"seq":`...), e.Seq, 10)
	b = append(append(b, `,"type":"`...), e.Type...)
	b = e.At.Time().AppendFormat(append(b, `","at":"`...), time.RFC3339Nano)
	b = append(append(b, `","data":`...), e.Data...)
	return append(e.Actor.AppendJSON(append(b, `,"actor":`...)), '}')
}
