package server_test

import (
	"net/url"
	"strings"
	"testing"

	"till/internal/service"
	"till/internal/service/tilltest"
)

func TestOnlyAServerThatHasLostAStoreAloneIsNotReady(t *testing.T) {
	t.Parallel()
	for store, address := range map[string]func(*service.Config) *string{
		"Redis":    func(c *service.Config) *string { return &c.RedisURL },
		"Postgres": func(c *service.Config) *string { return &c.PostgresURL },
	} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			stores := tilltest.NewStores(t)
			serve := func() (server *tilltest.Server, link *tilltest.Forwarder) {
				server = stores.Serve(t, func(c *service.Config) {
					parsed, err := url.Parse(*address(c))
					tilltest.Must(t, err)
					link = tilltest.Forward(t, parsed.Host)
					parsed.Host = link.Addr()
					*address(c) = parsed.String()
				})
				return server, link
			}
			readiness := func(server *tilltest.Server) *tilltest.Response {
				return server.Call(t, tilltest.Request{Method: "GET", Path: "/readyz"})
			}
			first, firstLink := serve()
			second, secondLink := serve()

			firstLink.Cut()
			tilltest.Eventually(t, "the first server is not ready", func() bool {
				readiness(second).Want(200)
				return readiness(first).Status == 503
			})
			if detail := readiness(first).Text("detail"); !strings.Contains(detail, "lost "+store) {
				t.Errorf("/readyz says %q", detail)
			}

			secondLink.Cut()
			tilltest.Eventually(t, "a store that is down for all leaves both ready", func() bool {
				readiness(second).Want(200)
				return readiness(first).Status == 200
			})
		})
	}
}
