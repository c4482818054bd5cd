package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/redis/rueidis"

	"till/internal/service/tilltest"
	"till/internal/stack"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	tilltest.Must(t, err)
	return string(text)
}

func TestTheImageRunsAsANumber(t *testing.T) {
	find(t, `(?m)^USER ([1-9]\d*):\d+$`, readFile(t, "../../Dockerfile"))
}

// isHealthy runs the image's health check, as if the process were the container's first.
func isHealthy(t *testing.T, pid int, listen string) bool {
	var check []string
	written := find(t, `HEALTHCHECK .* CMD (.*)`, readFile(t, "../../Dockerfile"))
	tilltest.Must(t, json.Unmarshal([]byte(strings.Replace(written, `=1"`, fmt.Sprintf(`=%d"`, pid), 1)), &check))
	cmd := program(t, tilltest.Binary(t), check[1:]...)
	cmd.Env = append(cmd.Env, "TILL_LISTEN="+strings.Replace(listen, "127.0.0.1", "0.0.0.0", 1))
	return cmd.Run() == nil
}

func freeAddress(t *testing.T) string {
	port, err := stack.FreePort()
	tilltest.Must(t, err)
	return fmt.Sprint("127.0.0.1:", port)
}

func TestTheImagesHealthCheckSuitsWhatTheContainerRuns(t *testing.T) {
	t.Parallel()
	stores, nobody := tilltest.NewStores(t), freeAddress(t)
	start := func(command ...string) *exec.Cmd {
		cmd := program(t, command[0], command[1:]...)
		cmd.Env = append(cmd.Env, "TILL_ADMIN_KEY="+tilltest.AdminKey, "TILL_REDIS_URL="+stores.Redis.URL(), "TILL_POSTGRES_URL="+stores.PostgresURL)
		tilltest.Must(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() })
		return cmd
	}
	server := stores.Serve(t)
	address := strings.TrimPrefix(server.URL(), "http://")
	if !isHealthy(t, os.Getpid(), address) || isHealthy(t, os.Getpid(), nobody) {
		t.Error("behind another program, the check should ask the server at TILL_LISTEN")
	}

	silent, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	tilltest.Must(t, err)
	defer silent.Close()
	bridge := start(tilltest.Binary(t), "kafka", "--url", server.URL(), "--shop", server.OpenStall(t, `{}`).ID,
		"--kafka-brokers", silent.Addr().String(), "--events-topic", "events")
	tilltest.Eventually(t, "the check passes for till kafka", func() bool { return isHealthy(t, bridge.Process.Pid, nobody) })

	elsewhere := start(tilltest.Binary(t), "serve", "--listen", freeAddress(t))
	tilltest.Eventually(t, "the check finds the server's --listen", func() bool { return isHealthy(t, elsewhere.Process.Pid, nobody) })

	lost := start(tilltest.Binary(t), "serve", "--listen", nobody, "--postgres-url", "postgres://till@"+freeAddress(t)+"/till")
	tilltest.Eventually(t, "the server without Postgres listens", func() bool {
		connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", nobody)
		return err == nil && connection.Close() == nil
	})
	if isHealthy(t, lost.Process.Pid, nobody) {
		t.Error("the check passes for a server that is not ready")
	}
}

// It runs the image's build step on what .dockerignore lets in of a small clone, with a go that only says its arguments.
func TestTheImageIsBuiltWithAVersion(t *testing.T) {
	t.Parallel()
	clone, bin := t.TempDir(), t.TempDir()
	tilltest.Must(t, os.WriteFile(filepath.Join(clone, "Makefile"), []byte(readFile(t, "../../Makefile")), 0o600))
	tilltest.Must(t, os.WriteFile(filepath.Join(bin, "go"), []byte("#!/bin/sh\necho go \"$@\"\n"), 0o700))
	inClone := func(line string) string {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
		cmd.Dir, cmd.Env = clone, []string{"PATH=" + bin + ":" + os.Getenv("PATH")}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
		return string(out)
	}
	inClone("git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first && git tag v1.2.3")
	for ignored := range strings.FieldsSeq(readFile(t, "../../.dockerignore")) {
		tilltest.Must(t, os.RemoveAll(filepath.Join(clone, ignored)))
	}
	build := find(t, `(?m)^RUN (.* build.*)`, readFile(t, "../../Dockerfile"))
	find(t, `(?m)^go build .*main.version=(v1\.2\.3) `, inClone(build))
	find(t, `(?m)^go build .*main.version=(given) `, inClone("export VERSION=given; "+build))
}

// makeSecrets runs the script in a shell with only the given variables, and returns what the file then holds.
func makeSecrets(t *testing.T, file string, variables ...string) map[string]string {
	cmd := exec.CommandContext(t.Context(), "../../scripts/secrets", file)
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH")}, variables...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	secrets := map[string]string{}
	for line := range strings.Lines(readFile(t, file)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		if secrets[name] = strings.Trim(value, "'"); strings.Contains(string(out), secrets[name]) {
			t.Errorf("%s was printed", name)
		}
	}
	return secrets
}

func TestComposesSecretsAreMadeOnceAndKeptPrivate(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), ".env")
	tilltest.Must(t, os.WriteFile(file, []byte("OTHER=no-line-end"), 0o644))
	first, other := makeSecrets(t, file), makeSecrets(t, file+".other")
	for _, use := range regexp.MustCompile(`\$\{(\w+)(:.)?`).FindAllStringSubmatch(readFile(t, "../../docker-compose.yml"), -1) {
		if name := use[1]; len(first[name]) < 24 || first[name] == other[name] || use[2] != ":?" {
			t.Errorf("%s should be required, long and random; it is %q, with %q", name, first[name], use[2])
		}
	}
	if again := makeSecrets(t, file); fmt.Sprint(again) != fmt.Sprint(first) || again["OTHER"] != "no-line-end" {
		t.Errorf("the file went from %v to %v", first, again)
	}
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("others can read the file: %v, %v", info.Mode(), err)
	}
	find(t, `(?m)^(/\.env)$`, readFile(t, "../../.gitignore"))
}

func TestComposeGivesTillThePasswordsOfItsStores(t *testing.T) {
	const password = "a/b@c:d#e?f%$g"
	secrets := makeSecrets(t, filepath.Join(t.TempDir(), ".env"), "POSTGRES_PASSWORD="+password)
	compose := os.Expand(readFile(t, "../../docker-compose.yml"), func(use string) string { return secrets[strings.Split(use, ":")[0]] })

	t.Setenv("PGPASSWORD", find(t, `PGPASSWORD: (\S+)`, compose))
	postgres, err := pgx.ParseConfig(find(t, `TILL_POSTGRES_URL: (\S+)`, compose))
	tilltest.Must(t, err)
	if postgres.Password != password || postgres.Host != "postgres" || find(t, `POSTGRES_PASSWORD: (\S+)`, compose) != password {
		t.Errorf("till would give %q the password %q", postgres.Host, postgres.Password)
	}
	redis, err := rueidis.ParseURL(find(t, `TILL_REDIS_URL: (\S+)`, compose))
	tilltest.Must(t, err)
	if wanted := find(t, `--requirepass (\S+)`, compose); redis.Password != wanted || find(t, `REDISCLI_AUTH: (\S+)`, compose) != wanted {
		t.Errorf("till would give Redis the password %q, not %q", redis.Password, wanted)
	}
}
