package service_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"till/internal/service"
	"till/internal/service/tilltest"
	"till/internal/stack"
)

// wantAWorkingShop also changes an item that was listed, which a cache without tracking would hide.
func wantAWorkingShop(t *testing.T, server *tilltest.Server) tilltest.Stall {
	t.Helper()
	stall := server.OpenStall(t, `{"durability": "async"}`)
	stall.Buy("one").Want(201)
	stall.AwaitRedis()
	wantAFreshItemList(stall, 11)
	stall.Get("/ranking").Want(200)
	stall.Call("POST", "/rebuild", "", "").Want(200)
	stall.WantSold(1)
	return stall
}

func wantAFreshItemList(stall tilltest.Stall, price int) {
	stall.Await("/items", `{}`)
	stall.Call("PATCH", "/items/shoe", "", fmt.Sprintf(`{"price": %d}`, price)).Want(200)
	stall.Await("/items", fmt.Sprintf(`{"data": [{"price": %d}]}`, price))
}

func TestARedisThatRefusesClientIsUsed(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) (url string){
		"unknown": func(t *testing.T) string { return startRedis(t, "--rename-command", "CLIENT", "").URL() },
		"unknown, in RESP2": func(t *testing.T) string {
			return startRedis(t, "--rename-command", "CLIENT", "").URL() + "?protocol=2"
		},
		"denied":         func(t *testing.T) string { return grantDocumentedACL(t, startRedis(t), "-client") },
		"denied in part": func(t *testing.T) string { return grantDocumentedACL(t, startRedis(t), "-client|caching") },
		"behind Sentinel": func(t *testing.T) string {
			sentinel, err := stack.StartSentinel(t.Context(), t.TempDir(), startRedis(t, "--rename-command", "CLIENT", ""))
			must(t, err)
			t.Cleanup(sentinel.Kill)
			return sentinel.URL() + "?master_set=" + stack.SentinelSet
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantAWorkingShop(t, tilltest.NewStores(t).Serve(t, withRedis(start(t))))
		})
	}
}

func TestARedisThatComesBackWithoutClientIsUsed(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	stall := wantAWorkingShop(t, stores.Serve(t, withRedis(grantDocumentedACL(t, stores.Redis))))
	grantDocumentedACL(t, stores.Redis, "-client")
	redisDo(t, stores.Redis, "CLIENT", "KILL", "USER", "till")
	awaitSale(t, stall, "two")
	stall.WantSold(2)
	wantAFreshItemList(stall, 12)
}

func TestARedisThatRefusesScriptsWithNoKeysIsUsed(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	front := refuseScriptsWithNoKeys(t, stores.Redis)
	wantAWorkingShop(t, stores.Serve(t, withRedis("redis://"+front.String())))

	url := strings.Replace(grantDocumentedACL(t, stores.Redis, "-xadd"), stores.Redis.Addr(), front.String(), 1)
	wantRefusal(t, service.Config{RedisURL: url, PostgresURL: stores.PostgresURL}, "add +xadd to", "PASSWORD")
}

func TestAClusterThatRefusesClientAndScriptsWithNoKeysIsUsed(t *testing.T) {
	t.Parallel()
	nodes := startCluster(t)
	var fronts []*net.TCPAddr
	for _, node := range nodes {
		grantDocumentedACL(t, node, "-client")
		front := refuseScriptsWithNoKeys(t, node)
		redisDo(t, node, "CONFIG", "SET", "cluster-announce-port", fmt.Sprint(front.Port))
		fronts = append(fronts, front)
	}
	for _, node := range nodes {
		for _, front := range fronts {
			tilltest.Eventually(t, "each node is known by its front", func() bool {
				known, _ := node.Do(t.Context(), "CLUSTER", "NODES")
				return strings.Contains(known.String(), fmt.Sprint(":", front.Port, "@"))
			})
		}
	}
	wantAWorkingShop(t, tilltest.NewStores(t).Serve(t, withRedis("redis://till:PASSWORD@"+fronts[0].String())))
}

// refuseScriptsWithNoKeys puts a front before Redis that answers as ElastiCache Serverless does.
func refuseScriptsWithNoKeys(t *testing.T, redis *stack.Redis) *net.TCPAddr {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer client.Close()
				if server, err := new(net.Dialer).DialContext(t.Context(), "tcp", redis.Addr()); err == nil {
					go passCommands(client, server)
					_, _ = io.Copy(client, server)
				}
			}()
		}
	}()
	return listener.Addr().(*net.TCPAddr)
}

// passCommands has Redis itself give the refusal, which keeps the replies in order.
func passCommands(client, server net.Conn) {
	defer server.Close()
	for commands := bufio.NewReader(client); ; {
		words, err := readCommand(commands)
		if err != nil {
			return
		}
		if strings.HasPrefix(words[0], "EVAL") && words[2] == "0" {
			words = []string{"EVAL", "return redis.error_reply('ERR Lua scripts without any input keys are not supported.')", "0"}
		}
		command := fmt.Appendf(nil, "*%d\r\n", len(words))
		for _, word := range words {
			command = fmt.Appendf(command, "$%d\r\n%s\r\n", len(word), word)
		}
		if _, err := server.Write(command); err != nil {
			return
		}
	}
}

func readCommand(from *bufio.Reader) (words []string, err error) {
	var count, length int
	if _, err := fmt.Fscanf(from, "*%d\n", &count); err != nil {
		return nil, err
	}
	for range count {
		if _, err := fmt.Fscanf(from, "$%d\n", &length); err != nil {
			return nil, err
		}
		word := make([]byte, length+len("\r\n"))
		if _, err := io.ReadFull(from, word); err != nil {
			return nil, err
		}
		words = append(words, string(word[:length]))
	}
	return words, nil
}
