package delivery_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"till/internal/service/tilltest"
)

// startBridgeProcess starts `till kafka`.
func startBridgeProcess(t *testing.T, b *broker, tillURL string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), tilltest.Binary(t), "kafka", "--shop", "cafe", "--url", tillURL,
		"--events-topic", eventsTopic, "--commands-topic", commandsTopic, "--kafka-instance-id", "only")
	cmd.Env = []string{"TILL_ADMIN_KEY=" + tilltest.AdminKey, "TILL_KAFKA_BROKERS=" + strings.Join(b.ListenAddrs(), ",")}
	var log strings.Builder
	cmd.Stderr = &log
	tilltest.Must(t, cmd.Start())
	t.Cleanup(func() {
		if _ = cmd.Wait(); t.Failed() {
			t.Logf("log of the bridge:\n%.5000s", log.String())
		}
	})
	return cmd
}

func TestPaymentsSentTwiceSellOnceThoughTheBridgeAndRedisAreKilled(t *testing.T) {
	t.Parallel()
	const payments, partitions = 10_000, 32
	stores := tilltest.NewStores(t)
	server, till := serveProcess(t, stores)
	cafe := openStore(t, till, "cafe")
	b := startBroker(t, partitions)

	// The two copies land anywhere: in one partition, or racing each other in two.
	seed := rand.Uint64()
	t.Logf("seed %d", seed)
	random := rand.New(rand.NewPCG(seed, 0))
	var messages []*kgo.Record
	for n := range 2 * payments {
		key := fmt.Sprint("payment-", n/2)
		message := command("order.place", key, teaOrder(key))
		message.Partition = random.Int32N(partitions)
		messages = append(messages, message)
	}
	b.produce(messages...)

	sold := func() int {
		var tea struct {
			Sold int `json:"sold"`
		}
		cafe.do("GET", "", nil, &tea, "items", "tea")
		return tea.Sold
	}
	bridge := startBridgeProcess(t, b, server.URL())
	killBridge := func() {
		tilltest.Must(t, bridge.Process.Kill())
		bridge = startBridgeProcess(t, b, server.URL())
	}
	killRedis := func() { tilltest.Must(t, stores.Redis.Restart(t.Context())) }
	for i, fault := range []func(){killBridge, killRedis, killBridge} {
		progress(t, "sales", (i+1)*payments/5, sold)
		if b.committed() == len(messages) {
			t.Fatalf("the bridge had finished before fault %d", i+1)
		}
		fault()
	}
	b.awaitCommitted()

	references := map[any]bool{}
	orders := cafe.feed()[1:]
	for _, text := range orders {
		references[decode[struct {
			Data object `json:"data"`
		}](t, text).Data["reference"]] = true
	}
	if len(orders) != payments || len(references) != payments || sold() != payments {
		t.Errorf("%d orders for %d payments, and %d sold; want %d of each", len(orders), len(references), sold(), payments)
	}
	b.wantDeadLetters()
	b.wantFeed(cafe)

	tilltest.Must(t, bridge.Process.Signal(syscall.SIGTERM))
	tilltest.Must(t, bridge.Wait())
}
