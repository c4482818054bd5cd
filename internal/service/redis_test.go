package service_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"till/internal/service"
	"till/internal/service/tilltest"
	"till/internal/stack"
)

func redisDo(t *testing.T, redis *stack.Redis, command ...string) {
	t.Helper()
	_, err := redis.Do(t.Context(), command...)
	tilltest.Must(t, err)
}

func startRedis(t *testing.T, args ...string) *stack.Redis {
	t.Helper()
	redis, err := stack.StartRedis(t.Context(), stack.RedisOptions{Dir: t.TempDir(), Args: args})
	tilltest.Must(t, err)
	t.Cleanup(redis.Kill)
	return redis
}

func withRedis(url string) func(*service.Config) {
	return func(config *service.Config) { config.RedisURL = url }
}

func awaitSale(t *testing.T, stall tilltest.Stall, key string) {
	t.Helper()
	tilltest.Eventually(t, "the shop sells", func() bool { return stall.Buy(key).Status == 201 })
}

func awaitLog(t *testing.T, server *tilltest.Server, text string) {
	t.Helper()
	tilltest.Eventually(t, "the log says "+text, func() bool { return strings.Contains(server.Log(), text) })
}

func TestTheRedisPrimaryIsFoundAgainBehindOneAddress(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t, "--repl-diskless-sync-delay", "0")
	address := tilltest.Forward(t, stores.Redis.Addr())
	server := stores.Serve(t, withRedis("redis://"+address.Addr()))
	stall := server.OpenStall(t, `{"durability": "async"}`)
	stall.Buy("before").Want(201)
	stall.AwaitRedis()

	promoted := startRedis(t)
	redisDo(t, stores.Redis, "REPLICAOF", "127.0.0.1", strconv.Itoa(promoted.Port()))
	awaitLog(t, server, "is a replica") // With no request to meet READONLY.
	stall.Buy("after").Want(503)
	address.Retarget(promoted.Addr())
	awaitSale(t, stall, "after")
	stall.WantSold(2)
}

func TestAServerStartsWithoutRedisAndChecksItLater(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	first := stores.Serve(t)
	safe, fast := first.OpenStall(t, `{"durability": "sync"}`), first.OpenStall(t, `{"durability": "async"}`)
	first.Stop()
	stores.Redis.Kill()

	address := tilltest.Forward(t, stores.Redis.Addr())
	server := stores.Serve(t, withRedis("redis://"+address.Addr()))
	safe, fast = safe.On(server), fast.On(server)
	awaitLog(t, server, "cannot use Redis at")
	awaitSale(t, safe, "without")

	evicting := startRedis(t, "--maxmemory-policy", "allkeys-lru")
	address.Retarget(evicting.Addr())
	awaitLog(t, server, "set maxmemory-policy to noeviction")
	fast.Buy("with").Want(503)

	redisDo(t, evicting, "CONFIG", "SET", "maxmemory-policy", "noeviction")
	awaitSale(t, fast, "with")
	safe.WantSold(1)
	fast.WantSold(1)
}

// grantDocumentedACL runs the manual's command, with further rules, and returns the user's URL.
func grantDocumentedACL(t *testing.T, redis *stack.Redis, rules ...string) string {
	t.Helper()
	manual, err := os.ReadFile("../../docs/operating/deploying.md")
	tilltest.Must(t, err)
	command := regexp.MustCompile(`(?m)^ACL SETUSER till .*$`).Find(manual)
	redisDo(t, redis, append(strings.Fields(string(command)), rules...)...)
	return "redis://till:PASSWORD@" + redis.Addr()
}

func TestTheDocumentedACLIsEnough(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	stall := stores.Serve(t, withRedis(grantDocumentedACL(t, stores.Redis))).OpenStall(t, `{"durability": "async"}`)
	stall.Buy("bought").Want(201)
	stall.Call("POST", "/orders/"+stall.Hold("held").Want(201).Text("id")+"/cancel", "", "").Want(200)
	stall.Get("/items").Want(200)
	stall.Get("/ranking").Want(200)
	stall.Call("POST", "/rebuild", "", "").Want(200)
	stall.WantSold(1)

	reply, err := stores.Redis.Do(t.Context(), "ACL", "LOG")
	tilltest.Must(t, err)
	denials, err := reply.ToArray()
	tilltest.Must(t, err)
	for _, denial := range denials {
		if text := denial.String(); !strings.Contains(text, "config|get") { // The manual says that it may be forbidden.
			t.Errorf("Redis denied %s", text)
		}
	}
}

func TestAMissingPermissionIsNamed(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	for rule, want := range map[string]string{
		"-info": "INFO", "-time": "add +time to", "-xadd": "add +xadd to", "-hgetall": "add +hgetall to",
		"-evalsha": "EVALSHA", "resetkeys": "add ~till:*",
	} {
		config := service.Config{RedisURL: grantDocumentedACL(t, stores.Redis, rule), PostgresURL: stores.PostgresURL}
		wantRefusal(t, config, want, "PASSWORD")
	}
}

func TestLosingAPermissionStartsNoRebuild(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	server := stores.Serve(t, withRedis(grantDocumentedACL(t, stores.Redis)))
	stall := server.OpenStall(t, `{"durability": "async"}`)
	stall.AwaitRedis()

	redisDo(t, stores.Redis, "ACL", "SETUSER", "till", "-time")
	stall.Buy("one").Want(503)
	awaitLog(t, server, "add +time to")
	redisDo(t, stores.Redis, "ACL", "SETUSER", "till", "+time")
	awaitSale(t, stall, "one")
	stall.Get("").Want(200, `{"status": {"epoch": 1}}`)
}

// startCluster returns two primaries and a node without slots.
func startCluster(t *testing.T) []*stack.Redis {
	var nodes []*stack.Redis
	for _, slots := range []string{"0 8191", "8192 16383", ""} {
		bus, err := stack.FreePort()
		tilltest.Must(t, err)
		node := startRedis(t, "--cluster-enabled", "yes", "--cluster-port", strconv.Itoa(bus))
		if slots != "" {
			redisDo(t, node, strings.Fields("CLUSTER ADDSLOTSRANGE "+slots)...)
		}
		for _, other := range nodes {
			redisDo(t, other, "CLUSTER", "MEET", "127.0.0.1", strconv.Itoa(node.Port()), strconv.Itoa(bus))
		}
		nodes = append(nodes, node)
	}
	for _, node := range nodes {
		tilltest.Eventually(t, "the cluster forms", func() bool {
			info, _ := node.Do(t.Context(), "CLUSTER", "INFO")
			return strings.Contains(info.String(), "cluster_state:ok")
		})
	}
	return nodes
}

func TestHealthLooksAtEveryPrimaryOfACluster(t *testing.T) {
	t.Parallel()
	nodes := startCluster(t)
	for _, node := range nodes {
		grantDocumentedACL(t, node)
	}
	url := fmt.Sprintf("redis://till:PASSWORD@%s?addr=%s", nodes[0].Addr(), nodes[2].Addr())
	server := tilltest.NewStores(t).Serve(t, withRedis(url))
	server.OpenStall(t, `{"durability": "async"}`).Buy("one").Want(201)

	nodes[2].Kill()
	for range 20 {
		tilltest.Must(t, server.Redis.Ping(t.Context()))
	}
	nodes[1].Kill()
	for range 20 {
		if err := server.Redis.Ping(t.Context()); err == nil || !strings.Contains(err.Error(), nodes[1].Addr()) {
			t.Fatalf("got %v, want the dead primary %s named", err, nodes[1].Addr())
		}
	}
}
