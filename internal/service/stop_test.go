package service_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"till/internal/service"
	"till/internal/service/tilltest"
)

func TestStopIsBoundedWhilePostgresIsFrozen(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	postgres := tilltest.Forward(t, stores.Postgres.Addr())
	server := stores.Serve(t, func(config *service.Config) {
		config.PostgresURL = strings.Replace(stores.PostgresURL, stores.Postgres.Addr(), postgres.Addr(), 1)
	})
	stall := server.OpenStall(t, `{"durability": "async"}`)
	stall.AwaitRedis()
	postgres.Freeze()
	stall.Buy("unrelayed").Want(201)
	stall.Get("/orders").Want(503) // Its connection is now being closed, which pgx gives 15 s.

	began := time.Now()
	server.Stop()
	if took := time.Since(began); took > 20*time.Second {
		t.Errorf("Stop took %s, and the manual promises 20 s", took)
	}
	if !strings.Contains(server.Log(), "stopping without waiting any longer") {
		t.Error("the log does not say that a step was cut short")
	}
}

func TestADrainingServerIsNotReadyButServes(t *testing.T) {
	t.Parallel()
	server := tilltest.NewStores(t).Serve(t, func(config *service.Config) { config.DrainDelay = 5 * time.Second })
	stall := server.OpenStall(t, `{}`)
	listen := strings.TrimPrefix(server.URL(), "http://")
	tilltest.Must(t, service.Probe(t.Context(), listen))

	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		server.Stop()
	}()
	defer func() { <-stopped }()
	tilltest.Eventually(t, "the probe fails", func() bool { return service.Probe(t.Context(), listen) != nil })
	server.Call(t, tilltest.Request{Method: "GET", Path: "/readyz"}).Want(503)
	stall.Buy("late").Want(201)

	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL()+"/healthz", nil)
	tilltest.Must(t, err)
	response, err := http.DefaultClient.Do(request)
	tilltest.Must(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || !response.Close {
		t.Errorf("/healthz answered %s with Close %t, want 200 and the connection closed", response.Status, response.Close)
	}
}
