package delivery_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"till/internal/delivery/kafka"
	"till/internal/service/tilltest"
)

const keyRetention = 24 * time.Hour // A shop's default.

// topUp gives ana points, and was written a while ago.
func topUp(points int, age time.Duration) *kgo.Record {
	record := command("points.adjust", fmt.Sprint("top-up-", points), object{"amount": points}, "customer", "ana")
	record.Timestamp = time.Now().Add(-age)
	return record
}

func (s *store) wantPoints(want int64) {
	s.t.Helper()
	balance, err := s.till.Shop(s.id).Balance(s.t.Context(), "ana")
	tilltest.Must(s.t, err)
	if balance.Points != want {
		s.t.Errorf("ana has %d points, want %d", balance.Points, want)
	}
}

func (b *broker) commandsBridge(s *store) kafka.Bridge {
	bridge := b.bridge(s)
	bridge.EventsTopic = ""
	return bridge
}

func (b *broker) admin() *kadm.Client {
	admin := kadm.NewClient(b.client())
	b.t.Cleanup(admin.Close)
	return admin
}

// drain runs a bridge until it has committed every command.
func (b *broker) drain(bridge kafka.Bridge) {
	b.t.Helper()
	stop := run(b.t, bridge)
	b.awaitCommitted()
	stop()
}

func (b *broker) expireOffsets() {
	b.t.Helper()
	_, err := b.admin().DeleteGroup(b.t.Context(), commandsGroup)
	tilltest.Must(b.t, err)
}

func wantWords(t *testing.T, got string, words ...string) {
	t.Helper()
	for _, want := range words {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func TestExpiredOffsetsDoNotTurnADeadLetterIntoASale(t *testing.T) {
	t.Parallel()
	_, _, cafe := serve(t)
	b := startBroker(t, 1)
	bridge := b.commandsBridge(cafe)
	b.produce(command("order.place", "broke", teaOrderWith(object{"customer": "ana", "payment": "points"})), topUp(10, 0))
	b.drain(bridge)
	b.expireOffsets()
	b.produce(topUp(5, 0))

	for range 2 { // Being refused once is no consent.
		wantWords(t, failure(t, bridge), "partition 0", "offsets 0 to 2 may have been applied", "--commands-from 0=0 ", "--commands-from 0=3 ")
	}
	cafe.wantPoints(10)

	bridge.CommandsFrom = map[int32]int64{0: 2}
	b.drain(bridge)
	cafe.wantPoints(15)

	bridge.CommandsFrom = map[int32]int64{0: 0} // It moves no group that has a position.
	b.produce(topUp(1, 0))
	b.drain(bridge)
	cafe.wantPoints(16)
	b.wantDeadLetters("insufficient_points")
}

func TestOldCommandsAndNoOffsetsStopTheBridge(t *testing.T) {
	t.Parallel()
	_, server, cafe := serve(t)
	b := startBroker(t, 2)
	b.produce(topUp(100, 8*24*time.Hour), topUp(5, 0))
	wantWords(t, failure(t, b.commandsBridge(cafe)), "partition 0", "offsets 0 to 1 may have been applied")
	b.wantDeadLetters()
	cafe.wantPoints(0)

	start := func(from string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), tilltest.Binary(t), "kafka", "--shop", "cafe", "--url", server.URL(),
			"--commands-topic", commandsTopic, "--commands-from", from)
		cmd.Env = []string{"TILL_ADMIN_KEY=" + tilltest.AdminKey, "TILL_KAFKA_BROKERS=" + strings.Join(b.ListenAddrs(), ",")}
		return cmd
	}
	for from, want := range map[string]string{"first=0": "takes partition=offset", "0=3": "--commands-from 0=2 ", "1=0": "partition 0"} {
		output, _ := start(from).CombinedOutput()
		wantWords(t, string(output), want)
	}
	bridge := start("0=0")
	tilltest.Must(t, bridge.Start())
	t.Cleanup(func() { _ = bridge.Wait() })
	b.awaitCommitted()
	b.wantDeadLetters("too_old")
	cafe.wantPoints(5)
}

func TestCommandsThatRetentionDeletedUnreadStopTheBridge(t *testing.T) {
	t.Parallel()
	_, _, cafe := serve(t)
	b := startBroker(t, 1)
	bridge := b.commandsBridge(cafe)
	b.produce(topUp(1, 0))
	b.drain(bridge)
	b.produce(topUp(2, 0), topUp(4, 0), topUp(8, 0))
	tilltest.Must(t, b.DeleteRecords(commandsTopic, 0, 3))

	wantWords(t, failure(t, bridge), "partition 0", "offsets 1 to 2 were deleted unread", "--commands-from 0=3 ")
	cafe.wantPoints(1)
	bridge.CommandsFrom = map[int32]int64{0: 3}
	b.drain(bridge)
	cafe.wantPoints(9)

	b.produce(topUp(16, 0), topUp(32, 0))
	tilltest.Must(t, b.DeleteRecords(commandsTopic, 0, 5))
	wantWords(t, failure(t, bridge), "offsets 4 to 4 were deleted unread") // The flag was for the gap before.
	b.expireOffsets()
	wantWords(t, failure(t, bridge), "offsets 0 to 4 were deleted, perhaps unread", "offsets 5 to 5 may have been applied")
	cafe.wantPoints(9)
}

func TestRetentionThatOvertakesARunningBridgeStopsIt(t *testing.T) {
	t.Parallel()
	_, _, cafe := serve(t)
	b := startBroker(t, 1)
	b.produce(topUp(1, 0), topUp(2, 0))
	b.ControlKey(kmsg.Fetch.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		b.DropControl()
		b.SleepControl(func() {
			if err := b.DeleteRecords(commandsTopic, 0, 1); err != nil {
				t.Error(err)
			}
		})
		return nil, nil, false
	})
	wantWords(t, failure(t, b.commandsBridge(cafe)), "offsets 0 to 0 were deleted unread")
	cafe.wantPoints(0)
}

func TestOffsetsThatExpireWhileABridgeIsCutOffStopIt(t *testing.T) {
	t.Parallel()
	_, _, cafe := serve(t)
	b := startBroker(t, 1)
	b.produce(command("points.adjust", "spend", object{"amount": -5}, "customer", "ana"), topUp(5, 0))
	b.drain(b.commandsBridge(cafe))

	// By now the bridge has found its offsets in order, and is about to join the group.
	admin := b.admin()
	expire := func(kmsg.Request) (kmsg.Response, error, bool) {
		b.DropControl()
		b.SleepControl(func() { _, _ = admin.DeleteGroup(t.Context(), commandsGroup) })
		return nil, nil, false
	}
	b.ControlKey(kmsg.JoinGroup.Int16(), expire)
	wantWords(t, failure(t, b.commandsBridge(cafe)), "offsets 0 to 1 may have been applied")
	cafe.wantPoints(5)
}

func TestAGroupBeyondTheEndOfTheTopicStopsTheBridge(t *testing.T) {
	t.Parallel()
	_, _, cafe := serve(t)
	b := startBroker(t, 1)
	b.produce(topUp(1, 0))
	var offsets kadm.Offsets
	offsets.AddOffset(commandsTopic, 0, 40, -1)
	tilltest.Must(t, b.admin().CommitAllOffsets(t.Context(), commandsGroup, offsets))
	wantWords(t, failure(t, b.commandsBridge(cafe)), "at offset 40, beyond the end at 1")
	cafe.wantPoints(0)
}

func TestWhatIsNoGapDoesNotStopTheBridge(t *testing.T) {
	t.Parallel()
	_, _, cafe := serve(t)
	b := startBroker(t, 1)
	bridge := b.commandsBridge(cafe)

	// The very first command is a dead letter, and its commit fails.
	b.produce(&kgo.Record{Value: []byte("garbled")})
	b.ControlKey(kmsg.JoinGroup.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		b.DropControl()
		b.SleepControl(func() {
			b.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.OffsetCommit}, Group: commandsGroup, Err: kerr.IllegalGeneration})
		})
		return nil, nil, false
	})
	b.drain(bridge)
	b.wantDeadLetters("invalid_message", "invalid_message")

	// Retention deletes the markers of transactions, and one that was aborted.
	producer := b.client(kgo.DefaultProduceTopic(commandsTopic), kgo.TransactionalID("payments"))
	defer producer.Close()
	for points, outcome := range map[int]kgo.TransactionEndTry{1: kgo.TryCommit, 2: kgo.TryAbort} {
		tilltest.Must(t, producer.BeginTransaction())
		tilltest.Must(t, producer.ProduceSync(t.Context(), topUp(points, 0)).FirstErr())
		tilltest.Must(t, producer.EndTransaction(t.Context(), outcome))
	}
	b.drain(bridge)
	tilltest.Must(t, b.DeleteRecords(commandsTopic, 0, int64(b.size(commandsTopic))))

	// The topic gains a partition.
	_, err := b.admin().CreatePartitions(t.Context(), 1, commandsTopic)
	tilltest.Must(t, err)
	added := topUp(8, 0)
	added.Partition = 1
	b.produce(topUp(4, 0), added)
	b.drain(bridge)
	cafe.wantPoints(1 + 4 + 8)
}

func TestACommandTooOldForItsKeyIsADeadLetter(t *testing.T) {
	t.Parallel()
	_, server, cafe := serve(t)
	b := startBroker(t, 1)
	var down atomic.Bool
	run(t, b.commandsBridge(behindProxy(t, server, func(w http.ResponseWriter, _ *http.Request) bool {
		refused := down.Load()
		if refused {
			w.WriteHeader(http.StatusBadGateway)
		}
		return refused
	})))
	b.produce(topUp(1, 0))
	b.awaitCommitted()
	b.produce(topUp(2, keyRetention+time.Minute), topUp(4, keyRetention-time.Hour))
	b.awaitCommitted()
	cafe.wantPoints(1 + 4)

	down.Store(true)
	b.produce(topUp(8, keyRetention-500*time.Millisecond)) // It gets too old between attempts.
	b.awaitCommitted()
	down.Store(false)
	letter := b.wantDeadLetters("too_old", "too_old")[0]

	b.produce(&kgo.Record{Value: letter.Value})
	b.awaitCommitted()
	cafe.wantPoints(1 + 4 + 2)
}

func TestFirstCommandsThatArriveWhileABridgeStartsAreNotTakenForOld(t *testing.T) {
	t.Parallel()
	_, _, cafe := serve(t)
	b := startBroker(t, 1)
	var askedByTime, produced atomic.Bool
	b.ControlKey(kmsg.ListOffsets.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		b.KeepControl()
		if request.(*kmsg.ListOffsetsRequest).Topics[0].Partitions[0].Timestamp > 0 {
			askedByTime.Store(true)
		} else if askedByTime.Load() && !produced.Swap(true) {
			b.SleepControl(func() { b.produce(topUp(10, 0)) })
		}
		return nil, nil, false
	})
	run(t, b.commandsBridge(cafe))
	progress(t, "committed commands", 1, b.committed)
	cafe.wantPoints(10)
}
