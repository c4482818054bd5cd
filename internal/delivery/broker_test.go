package delivery_test

import (
	"context"
	"log/slog"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"till/internal/delivery/kafka"
	"till/internal/service/tilltest"
)

const (
	eventsTopic     = "events"
	commandsTopic   = "commands"
	deadLetterTopic = "commands.dead-letter"
	commandsGroup   = "till-cafe.commands"
)

// A broker is a kfake cluster with the bridge's three topics.
type broker struct {
	*kfake.Cluster
	t *testing.T
}

func startBroker(t *testing.T, partitions int32, options ...kfake.Opt) *broker {
	t.Helper()
	cluster, err := kfake.NewCluster(append(options, kfake.SeedTopics(partitions, eventsTopic, commandsTopic, deadLetterTopic))...)
	tilltest.Must(t, err)
	t.Cleanup(cluster.Close)
	return &broker{cluster, t}
}

func (b *broker) client(options ...kgo.Opt) *kgo.Client {
	b.t.Helper()
	c, err := kgo.NewClient(append(options, kgo.SeedBrokers(b.ListenAddrs()...))...)
	tilltest.Must(b.t, err)
	return c
}

func (b *broker) produce(records ...*kgo.Record) {
	b.t.Helper()
	producer := b.client(kgo.DefaultProduceTopic(commandsTopic), kgo.RecordPartitioner(kgo.ManualPartitioner()))
	defer producer.Close()
	tilltest.Must(b.t, producer.ProduceSync(b.t.Context(), records...).FirstErr())
}

// command returns a message for partition 0. A target is a field and its value.
func command(kind, key string, data any, target ...string) *kgo.Record {
	message := object{"type": kind, "idempotency_key": key, "data": data}
	if len(target) > 0 {
		message[target[0]] = target[1]
	}
	value, _ := json.Marshal(message)
	return &kgo.Record{Value: value}
}

func (b *broker) size(topic string) (records int) {
	for _, partition := range b.PartitionInfos(topic) {
		records += int(partition.HighWatermark)
	}
	return records
}

// read returns all that a topic holds now.
func (b *broker) read(topic string) (records []*kgo.Record) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), tilltest.Patience)
	defer cancel()
	consumer := b.client(kgo.ConsumeTopics(topic))
	defer consumer.Close()
	for size := b.size(topic); len(records) < size; {
		fetches := consumer.PollFetches(ctx)
		tilltest.Must(b.t, fetches.Err())
		records = append(records, fetches.Records()...)
	}
	return records
}

// committed returns how many commands the bridge's group has passed.
func (b *broker) committed() (records int) {
	if group := b.GroupInfo(commandsGroup); group != nil {
		for _, commit := range group.Commits[commandsTopic] {
			records += int(commit.Offset)
		}
	}
	return records
}

func (b *broker) awaitCommitted() {
	b.t.Helper()
	progress(b.t, "committed commands", b.size(commandsTopic), b.committed)
}

func (b *broker) awaitEvents(count int) {
	b.t.Helper()
	progress(b.t, "published events", count, func() int { return b.size(eventsTopic) })
}

func (b *broker) bridge(s *store) kafka.Bridge {
	return kafka.Bridge{
		Till: s.till, Shop: s.id, Cluster: kafka.Cluster{Brokers: b.ListenAddrs()},
		EventsTopic: eventsTopic, CommandsTopic: commandsTopic, Log: slog.New(slog.NewTextHandler(b.t.Output(), nil)),
	}
}

// run starts a bridge in this process, and returns a function that shuts it down.
func run(t *testing.T, bridge kafka.Bridge) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		if err := bridge.Run(ctx); err != nil {
			t.Errorf("the bridge failed: %v", err)
		}
	})
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// failure runs a bridge that is expected to give up, and returns why it did.
func failure(t *testing.T, bridge kafka.Bridge) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), tilltest.Patience)
	defer cancel()
	err := bridge.Run(ctx)
	if err == nil {
		t.Fatal("the bridge ran on")
	}
	return err.Error()
}

func headerOf(record *kgo.Record, key string) string {
	for _, header := range record.Headers {
		if header.Key == key {
			return string(header.Value)
		}
	}
	return ""
}

// wantFeed checks that the events topic has each event of the feed, first arrivals in order.
func (b *broker) wantFeed(s *store) {
	b.t.Helper()
	feed, seen := s.feed(), 0
	b.awaitEvents(len(feed))
	tilltest.Eventually(b.t, "the last event is published", func() bool {
		records := b.read(eventsTopic)
		seen = 0
		for _, record := range records {
			e := decode[event](b.t, string(record.Value))
			if int(e.Seq) > seen+1 || string(record.Value) != feed[e.Seq-1] || record.Partition != records[0].Partition {
				b.t.Fatalf("after event %d, partition %d has %s", seen, record.Partition, record.Value)
			}
			seen = max(seen, int(e.Seq))
		}
		return seen == len(feed)
	})
}
