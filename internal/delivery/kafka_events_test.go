package delivery_test

import (
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
)

func TestEventsArePublishedInOrderAndResumeAfterARestart(t *testing.T) {
	t.Parallel()
	_, _, cafe := serve(t)
	b := startBroker(t, 4)
	bridge := b.bridge(cafe)
	bridge.CommandsTopic = ""

	cafe.mustSell(1, 20)
	b.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Err: kerr.InvalidRecord})
	stop := run(t, bridge)
	b.awaitEvents(21)
	stop()
	cafe.mustSell(21, 30)
	stop = run(t, bridge)
	b.wantFeed(cafe)
	stop()
	records := b.read(eventsTopic)
	if len(records) != 31 {
		t.Fatalf("the topic has %d records, want each of 31 events once", len(records))
	}
	if last := records[30]; string(last.Key) != "cafe" || headerOf(last, "till-seq") != "31" || headerOf(last, "till-type") != "order.confirmed" {
		t.Errorf("the last record has the key %q and the headers %q", last.Key, last.Headers)
	}

	bridge.Group, bridge.After = "replay", 29
	stop = run(t, bridge)
	b.awaitEvents(33)
	stop()
	if records = b.read(eventsTopic)[31:]; len(records) != 2 || headerOf(records[0], "till-seq") != "30" {
		t.Errorf("a new group published %d events from %s, want 30 and 31", len(records), headerOf(records[0], "till-seq"))
	}
}

func TestPublishingStopsIfTheLedgerHasLostEvents(t *testing.T) {
	t.Parallel()
	_, _, original := serve(t)
	b := startBroker(t, 1)
	original.mustSell(1, 2)
	stop := run(t, b.bridge(original))
	b.awaitEvents(3)
	stop()

	_, _, restored := serve(t)
	for _, orders := range []int{1, 5} { // Short of the position, and then past it with other events.
		restored.mustSell(1, orders)
		restored.head()
		if got := failure(t, b.bridge(restored)); !strings.Contains(got, "event 3 ") || b.size(eventsTopic) != 3 {
			t.Errorf("got %q and %d records, want event 3 named and nothing published", got, b.size(eventsTopic))
		}
	}
}
