package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"till/internal/service/tilltest"
	"till/internal/stack"
)

// These tests run the built program, because they are about signals, exit codes and restarts.
func TestProgram(t *testing.T) {
	binary, err := stack.BuildTill(t.Context(), t.TempDir())
	tilltest.Must(t, err)
	t.Run("dev keeps an order across a restart", func(t *testing.T) { testDev(t, binary) })
	t.Run("a bad start gives one line", func(t *testing.T) { testBadStarts(t, binary) })
	t.Run("audit, rebuild and orphans", func(t *testing.T) { testRepair(t, binary) })
}

func program(t *testing.T, binary string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), binary, args...)
	for _, variable := range os.Environ() { // Only the choice of store programs is passed on.
		name, _, _ := strings.Cut(variable, "=")
		if !strings.HasPrefix(name, "TILL_") || name == "TILL_REDIS_SERVER" || name == "TILL_POSTGRES_BIN" {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	return cmd
}

// startDev returns what till dev prints, up to its curl, and a function that stops it.
func startDev(t *testing.T, binary, dir string) (banner string, stop func()) {
	cmd := program(t, binary, "dev", "--data", dir, "--listen", "127.0.0.1:0")
	var log bytes.Buffer
	cmd.Stderr = &log
	out, err := cmd.StdoutPipe()
	tilltest.Must(t, err)
	tilltest.Must(t, cmd.Start())
	for lines := bufio.NewScanner(out); !strings.Contains(banner, "curl "); banner += lines.Text() + "\n" {
		if !lines.Scan() {
			t.Fatalf("till dev ended with %v:\n%s", cmd.Wait(), &log)
		}
	}
	return banner, func() {
		tilltest.Must(t, cmd.Process.Signal(syscall.SIGTERM))
		if err := cmd.Wait(); err != nil {
			t.Fatalf("till dev stopped with %v:\n%s", err, &log)
		}
	}
}

func find(t *testing.T, pattern, text string) string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("no %s in:\n%s", pattern, text)
	}
	return found[1]
}

func shell(t *testing.T, line string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "sh", "-c", line).Output()
	if err != nil {
		t.Fatalf("%s: %v (is curl installed?)", line, err)
	}
	return string(out)
}

func testDev(t *testing.T, binary string) {
	dir := filepath.Join(t.TempDir(), "data")
	banner, stop := startDev(t, binary, dir)
	order := shell(t, find(t, `(curl .*)`, banner))
	if out, _ := program(t, binary, "dev", "--data", dir).CombinedOutput(); !strings.Contains(string(out), "another till dev") {
		t.Errorf("a second till dev on the folder said: %s", out)
	}
	stop()
	if redis, _ := strconv.Atoi(find(t, `Redis is process (\d+)`, banner)); syscall.Kill(redis, 0) == nil {
		t.Error("Redis is still running")
	}

	again, stop := startDev(t, binary, dir)
	defer stop()
	read := fmt.Sprintf(`curl %s/v1/shops/cafe/orders/%s -H "Authorization: Bearer %s"`,
		find(t, `TILL_URL=(\S+)`, again), find(t, `"id":"([^"]+)"`, order), find(t, `TILL_ADMIN_KEY=(\S+)`, banner))
	if got := shell(t, read); got != order {
		t.Errorf("after the restart the order is\n%s\nwant\n%s", got, order)
	}
}

func testBadStarts(t *testing.T, binary string) {
	good, evicting, dead := tilltest.NewStores(t), tilltest.NewStores(t, "--maxmemory-policy", "allkeys-lru"), tilltest.NewStores(t)
	dead.Redis.Kill()
	taken := strings.TrimPrefix(good.Serve(t).URL(), "http://")
	for want, args := range map[string][]string{
		"set TILL_ADMIN_KEY":                 {"--admin-key", ""},
		"at least 24 bytes":                  {"--admin-key", "hunter2-hunter2-hunter2"},
		"set TILL_REDIS_URL":                 {"--redis-url", ""},
		"the Redis URL must look like":       {"--redis-url", "http://:hunter2@" + dead.Redis.Addr()},
		"or correct the Redis URL":           {"--redis-url", "redis://nobody:hunter2@" + good.Redis.Addr()},
		"set maxmemory-policy to noeviction": {"--redis-url", evicting.Redis.URL()},
		"the Postgres URL must look like":    {"--postgres-url", "postgres://till:hunter2@" + dead.Redis.Addr() + "x/till"},
		"or correct the Postgres URL":        {"--postgres-url", "postgres://nobody:hunter2@" + good.Postgres.Addr() + "/till"},
		"--listen":                           {"--listen", taken},
		"--redis-timeout must be from":       {"--redis-timeout", "1m"},
		"--drain-delay must be from":         {"--drain-delay", "-1s"},
		"--max-batch must be from 1":         {"--max-batch", "0"},
	} {
		out, err := program(t, binary, append([]string{
			"serve", "--listen", "127.0.0.1:0", "--admin-key", "hunter2-hunter2-hunter2-", "--redis-url", good.Redis.URL(), "--postgres-url", good.PostgresURL,
		}, args...)...).CombinedOutput()
		if said := string(out); err == nil || strings.Count(said, "\n") != 1 || !strings.Contains(said, want) || strings.Contains(said, "hunter2") {
			t.Errorf("with %q: got %v and %q, want a failure and one line with %q and no secret", args, err, said, want)
		}
	}
}

func testRepair(t *testing.T, binary string) {
	stores := tilltest.NewStores(t)
	server := stores.Serve(t)
	s := server.OpenStall(t, `{"durability": "sync"}`)
	want := func(success bool, text string, args ...string) {
		t.Helper()
		out, err := program(t, binary, append(args, "--url", server.URL(), "--admin-key", tilltest.AdminKey)...).CombinedOutput()
		if (err == nil) != success || !strings.Contains(string(out), text) {
			t.Fatalf("till %s gave %v and:\n%s\nwant %q", args[0], err, out, text)
		}
	}
	forge := func(epoch int) {
		_, err := stores.Redis.Do(t.Context(), "HSET", fmt.Sprintf("till:{%s}:v2:%d:accounts", s.ID, epoch), "ana", "50")
		tilltest.Must(t, err)
	}
	want(true, s.ID+": clean", "audit")
	want(true, s.ID+": checking redis: ", "audit")
	forge(1)
	want(false, `points of "ana" is 50`, "audit")
	want(true, "done: epoch 2, decided by redis", "rebuild", "--shop", s.ID)
	want(true, s.ID+": clean", "audit", "--shop", s.ID)

	forge(2)
	s.Call("POST", "/customers/ana/points", "spend", `{"amount": -50}`).Want(409)
	s.Await("", `{"status": {"orphans": 1}}`)
	want(true, `"type":"points.adjusted"`, "orphans", "--shop", s.ID)
}
