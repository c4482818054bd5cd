package delivery_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"till/client"
	"till/internal/service/tilltest"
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

	bridge.EventsGroup, bridge.After = "replay", 29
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

// The clock stands still, so only the feed's history tells the two shops' events apart.
func TestPublishingStopsAtANewShopOfTheSameID(t *testing.T) {
	t.Parallel()
	server := tilltest.NewStores(t).Serve(t, tilltest.NewClock(t, "2030-01-07T12:00:00Z").Use)
	cafe, b := openStore(t, server.Client, "cafe"), startBroker(t, 1)
	bridge := b.bridge(cafe)
	bridge.CommandsTopic = ""
	stop := run(t, bridge)
	b.awaitEvents(1)
	stop()

	tilltest.Must(t, server.Client.Shop("cafe").Delete(t.Context()))
	tilltest.Eventually(t, "the id is free", func() bool {
		_, err := server.Client.Shop("cafe").Create(t.Context(), client.ShopSettings{Durability: client.Async})
		return err == nil
	})
	openStore(t, server.Client, "cafe").mustSell(1, 2)
	cafe.head()
	if got := failure(t, bridge); !strings.Contains(got, "event 1 ") || b.size(eventsTopic) != 1 {
		t.Fatalf("got %q and %d records, want event 1 named and nothing published", got, b.size(eventsTopic))
	}

	bridge.EventsGroup = "reopened"
	run(t, bridge)
	b.awaitEvents(4)
	records := b.read(eventsTopic)
	old, first, last := headerOf(records[0], "till-history"), headerOf(records[1], "till-history"), headerOf(records[3], "till-history")
	if old == first || first != last {
		t.Errorf("the histories are %q, then %q and %q, want one for each shop", old, first, last)
	}
}

func TestTheAdviceAfterARestoreAppliesNoCommandAgain(t *testing.T) {
	t.Parallel()
	_, _, original := serve(t)
	b := startBroker(t, 1)
	b.produce(command("points.adjust", "top-up", object{"amount": 9}, "customer", "ana"))
	stop := run(t, b.bridge(original))
	b.awaitCommitted()
	b.awaitEvents(2)
	stop()

	_, _, restored := serve(t) // It does not know the top-up's key.
	before, bridge := restored.head(), b.bridge(restored)
	if advice := failure(t, bridge); !strings.Contains(advice, "a new --kafka-events-group") {
		t.Fatalf("the advice is %q", advice)
	}
	bridge.EventsGroup, bridge.After = "restored", before
	b.produce(command("stock.adjust", "delivery", object{"add": 1}, "sku", "tea"))
	run(t, bridge)
	b.awaitCommitted()
	b.awaitEvents(3)
	if got := restored.typesAfter(before); !slices.Equal(got, []string{"stock.adjusted"}) {
		t.Errorf("the bridge caused %q, want only the new command's event", got)
	}
}

func TestEventsGetThroughATopicThatTakesSmallBatches(t *testing.T) {
	t.Parallel()
	_, _, cafe := serve(t)
	b := startBroker(t, 1, kfake.BrokerConfigs(map[string]string{"message.max.bytes": "1000"}))
	cafe.mustSell(1, 100)
	cafe.head()
	stop := run(t, b.bridge(cafe))
	b.wantFeed(cafe)
	stop()

	var lines []object
	for range 12 { // Random SKUs do not compress.
		sku := rand.Text() + rand.Text() + rand.Text() + rand.Text()
		cafe.do("PUT", "", object{"name": "Tea", "price": 1, "unlimited": true}, nil, "items", sku)
		lines = append(lines, object{"sku": sku, "quantity": 1})
	}
	cafe.do("POST", "large", object{"customer": "ana", "payment": "external", "lines": lines}, nil, "orders")
	large := cafe.head()
	for range 2 {
		got := failure(t, b.bridge(cafe))
		if !strings.Contains(got, fmt.Sprintf("event %d ", large)) || !strings.Contains(got, "max.message.bytes") {
			t.Errorf("got %q, want event %d and the setting named", got, large)
		}
		if published := b.size(eventsTopic); published != int(large)-1 {
			t.Errorf("%d events are published, want each of the %d before it once", published, large-1)
		}
	}
}
