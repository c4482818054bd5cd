package service_test

import (
	"net/http"
	"strings"
	"testing"

	"till/internal/service"
	"till/internal/service/tilltest"
)

func get(t *testing.T, server *tilltest.Server, path string) *tilltest.Response {
	t.Helper()
	return server.Call(t, tilltest.Request{Method: "GET", Path: path})
}

func TestAServerStartsWithoutPostgresAndBecomesReady(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	first := stores.Serve(t)
	stall := first.OpenStall(t, `{"durability": "sync"}`)
	key := stall.Call("POST", "/keys", "", `{"scope": "read"}`).Want(201).Text("secret")
	withKey := tilltest.Request{Method: "GET", Path: "/v1/status", Header: http.Header{"Authorization": {"Bearer " + key}}}
	first.Stop()

	dead := startRedis(t)
	postgres := tilltest.Forward(t, dead.Addr())
	dead.Kill()
	behind := func(config *service.Config) {
		config.PostgresURL = strings.Replace(stores.PostgresURL, stores.Postgres.Addr(), postgres.Addr(), 1)
	}
	stores.Serve(t, behind).Stop() // A server that waits can be stopped.
	server := stores.Serve(t, behind)
	stall = stall.On(server)

	get(t, server, "/healthz").Want(200)
	get(t, server, "/v1/status").Want(200, `{"redis_up": true, "postgres_up": false}`)
	if detail := get(t, server, "/readyz").Want(503).Text("detail"); !strings.Contains(detail, "Postgres") {
		t.Errorf("/readyz says %q", detail)
	}
	if metrics := get(t, server, "/metrics").Want(200).Body; !strings.Contains(string(metrics), `till_store_up{store="postgres"} 0`) {
		t.Errorf("the metrics do not show the outage:\n%s", metrics)
	}
	server.Call(t, withKey).Want(503)
	stall.Buy("one").Want(503)
	awaitLog(t, server, "cannot reach Postgres")

	postgres.Retarget(stores.Postgres.Addr())
	tilltest.Eventually(t, "the server is ready", func() bool { return get(t, server, "/readyz").Status == 200 })
	server.Call(t, withKey).Want(200, `{"postgres_up": true}`)
	stall.Buy("one").Want(201)
}

func TestAServerStartsWhereverInItsStartPostgresGoesAway(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	for connections := range int64(5) {
		postgres := tilltest.Forward(t, stores.Postgres.Addr())
		postgres.Admit(connections)
		server := stores.Serve(t, func(config *service.Config) {
			config.PostgresURL = strings.Replace(stores.PostgresURL, stores.Postgres.Addr(), postgres.Addr(), 1)
		})
		postgres.Admit(100)
		tilltest.Eventually(t, "the server is ready", func() bool { return get(t, server, "/readyz").Status == 200 })
		server.Stop()
	}
}

func TestAServerStartsWithNeitherStore(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewPrivateStores(t)
	stores.Postgres.Crash()
	stores.Redis.Kill()
	server := stores.Serve(t)
	get(t, server, "/v1/status").Want(200, `{"redis_up": false, "postgres_up": false}`)

	tilltest.Must(t, stores.Postgres.Restart(t.Context()))
	tilltest.Eventually(t, "the server is ready", func() bool { return get(t, server, "/readyz").Status == 200 })
	server.OpenStall(t, `{"durability": "sync"}`).Buy("one").Want(201)
}
