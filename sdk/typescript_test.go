// Package sdk_test gives the TypeScript client's tests the real servers that they need.
package sdk_test

import (
	"path/filepath"
	"regexp"
	"testing"

	"till/internal/service"
	"till/internal/service/tilltest"
	"till/internal/stack"
	"till/sdk/nodetest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

var clientDir = nodetest.Path("sdk/typescript")

func TestTypeScriptClient(t *testing.T) {
	t.Parallel()
	nodetest.Build(t, "sdk")
	stores := tilltest.NewStores(t)
	server := stores.Serve(t, func(c *service.Config) { c.WebhooksAllowPrivate = true })
	smallQueue := tilltest.NewStores(t).Serve(t, func(c *service.Config) { c.Engine.MaxQueue = 10 })
	env := []string{"TILL_URL=" + server.URL(), "TILL_SMALL_QUEUE_URL=" + smallQueue.URL(), "TILL_ADMIN_KEY=" + tilltest.AdminKey}

	files, _ := filepath.Glob(filepath.Join(clientDir, "test", "*.test.js"))
	report := nodetest.Run(t, clientDir, env, "node", append([]string{"--test", "--test-reporter=spec", "--test-timeout=120000"}, files...)...)
	if t.Log(report); !regexp.MustCompile(`pass [1-9]`).MatchString(report) {
		t.Error("no test has run")
	}
}

func startProcess(t testing.TB, stores *tilltest.Stores) *stack.Till {
	t.Helper()
	server, err := stack.StartTill(t.Context(), stack.TillOptions{
		Binary: tilltest.Binary(t), RedisURL: stores.Redis.URL(), PostgresURL: stores.PostgresURL, AdminKey: tilltest.AdminKey,
	})
	tilltest.Must(t, err)
	t.Cleanup(server.Kill)
	return server
}
