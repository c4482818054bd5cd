package service_test

import (
	"fmt"
	"strings"
	"testing"

	"till/internal/service"
	"till/internal/service/tilltest"
)

// A leak is a manage key, with a key and a webhook that it made.
type leak struct {
	tilltest.Stall
	key, child, webhook *tilltest.Response
}

func allowPrivateWebhooks(c *service.Config) { c.WebhooksAllowPrivate = true }

func newLeak(t *testing.T, server *tilltest.Server) leak {
	l := leak{Stall: server.OpenStall(t, `{"durability": "async"}`)}
	l.key = l.Call("POST", "/keys", "", `{"scope": "manage"}`).Want(201)
	create := func(path, body string) *tilltest.Response {
		return server.Call(t, tilltest.Request{Method: "POST", Path: "/v1/shops/" + l.ID + path, Body: body, Bearer: l.key.Text("secret")}).Want(201)
	}
	l.child = create("/keys", `{"scope": "manage"}`)
	l.webhook = create("/webhooks", `{"url": "`+server.URL()+`/healthz", "types": ["order.closed"]}`)
	return l
}

func (l leak) revokeOn(t *testing.T, server *tilltest.Server) {
	if answer := l.On(server).Call("DELETE", "/keys/"+l.key.Text("id"), "", ""); answer.Status/100 != 2 {
		t.Fatal(answer)
	}
}

func tryKey(t *testing.T, server *tilltest.Server, key *tilltest.Response) *tilltest.Response {
	return server.Call(t, tilltest.Request{Method: "GET", Path: "/v1/key", Bearer: key.Text("secret")})
}

func copyOfLedger(t *testing.T, stores *tilltest.Stores, suffix string) *tilltest.Stores {
	other := *stores
	other.Database += suffix
	other.PostgresURL = strings.Replace(stores.PostgresURL, stores.Database, other.Database, 1)
	stores.CopyDatabase(t, stores.Database, other.Database)
	return &other
}

func TestARevocationReachesAServerThatIsCutOffFromPostgres(t *testing.T) {
	for _, kind := range []string{"one Redis", "a Cluster"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			stores := tilltest.NewStores(t)
			redis := withRedis(stores.Redis.URL())
			if kind == "a Cluster" {
				nodes := startCluster(t)
				for _, node := range nodes {
					grantDocumentedACL(t, node)
				}
				redis = withRedis(fmt.Sprintf("redis://till:PASSWORD@%s?addr=%s", nodes[0].Addr(), nodes[2].Addr()))
			}
			server := stores.Serve(t, redis, allowPrivateWebhooks)
			l := newLeak(t, server)
			wire := tilltest.Forward(t, stores.Postgres.Addr())
			cutOff := stores.Serve(t, redis, func(c *service.Config) {
				c.PostgresURL = strings.Replace(c.PostgresURL, stores.Postgres.Addr(), wire.Addr(), 1)
			})
			wire.Admit(0)
			stores.SQL(t, `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`)
			tilltest.Eventually(t, "the other server has Postgres again", func() bool { return l.Get("/keys").Status == 200 })
			tryKey(t, cutOff, l.key).Want(200)

			l.revokeOn(t, server)
			tilltest.Eventually(t, "the key is refused", func() bool { return tryKey(t, cutOff, l.key).Status == 401 })
			tryKey(t, cutOff, l.child).Want(401)
			l.Call("POST", "/keys/"+l.child.Text("id")+"/resume", "", "").Want(200)
			tilltest.Eventually(t, "the resumed key works", func() bool { return tryKey(t, cutOff, l.child).Status == 200 })
			l.On(cutOff).Get("/keys").Want(503)
		})
	}
}

func TestARevocationOutlivesARestore(t *testing.T) {
	for _, how := range []string{"in place", "into another database", "while the server runs", "after Redis was emptied"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			stores := tilltest.NewStores(t)
			server := stores.Serve(t, allowPrivateWebhooks)
			l := newLeak(t, server)
			server.Stop()
			backup := copyOfLedger(t, stores, "_backup")
			server = stores.Serve(t)
			l.revokeOn(t, server)
			if how == "after Redis was emptied" {
				redisDo(t, stores.Redis, "FLUSHALL")
				tilltest.Eventually(t, "Redis has the revocation again", func() bool {
					keys, err := stores.Redis.Do(t.Context(), "KEYS", "till:{keys:*")
					return err == nil && strings.Contains(keys.String(), "changes")
				})
			}

			if how != "while the server runs" {
				server.Stop()
			}
			if how == "into another database" {
				stores = backup
			} else {
				stores.CopyDatabase(t, backup.Database, stores.Database)
			}
			if how != "while the server runs" {
				server = stores.Serve(t)
			}
			tryKey(t, server, l.key).Want(401)
			tryKey(t, server, l.child).Want(401)
			l.On(server).Await("/keys", `{"data": [{"id": "`+l.child.Text("id")+`", "status": "suspended"}]}`)
			if reason := l.On(server).Get("/webhooks/"+l.webhook.Text("id")).Want(200, `{"status": "paused"}`).Text("reason"); !strings.Contains(reason, "revoked") {
				t.Errorf("the webhook is paused because %q", reason)
			}
			tryKey(t, server, l.key).Want(401)
		})
	}
}

func TestACopyOfTheLedgerRevokesOnlyForItselfUntilItIsAccepted(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	server := stores.Serve(t, allowPrivateWebhooks)
	l := newLeak(t, server)
	l.AwaitRedis()
	server.Stop()
	staging := copyOfLedger(t, stores, "_copy").Serve(t)
	l.revokeOn(t, staging)
	tryKey(t, staging, l.key).Want(401)
	server = stores.Serve(t)
	tryKey(t, server, l.key).Want(200)

	l.On(staging).Call("POST", "/rebuild", "", `{"accept_new_ledger": true}`).Want(200)
	tilltest.Eventually(t, "Redis has the copy's revocation", func() bool { return tryKey(t, server, l.key).Status == 401 })
}

func TestAKeyIsRevokedWhileRedisIsDown(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	server := stores.Serve(t, allowPrivateWebhooks)
	l := newLeak(t, server)
	l.AwaitRedis()
	stores.Redis.Kill()
	l.revokeOn(t, server)
	tryKey(t, server, l.child).Want(401)
}
