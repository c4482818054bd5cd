package server_test

import (
	"fmt"
	"testing"

	"till/internal/service"
	"till/internal/service/tilltest"
	"till/ledger/keys"
)

// A holder calls one server with one key.
type holder struct {
	t          *testing.T
	server     *tilltest.Server
	id, secret string
}

func adminOf(t *testing.T, stores *tilltest.Stores) holder {
	server := stores.Serve(t, func(c *service.Config) { c.WebhooksAllowPrivate = true })
	admin := holder{t, server, "admin", tilltest.AdminKey}
	admin.call("PUT", "/v1/shops/ours", "").Want(201)
	return admin
}

func (h holder) call(method, path, body string) *tilltest.Response {
	h.t.Helper()
	return h.server.Call(h.t, tilltest.Request{Method: method, Path: path, Body: body, Bearer: h.secret})
}

func (h holder) issueAt(path, scope string) holder {
	h.t.Helper()
	key := h.call("POST", path, `{"scope": "`+scope+`"}`).Want(201, `{"status": "active", "created_by": "`+h.id+`"}`)
	return holder{h.t, h.server, key.Text("id"), key.Text("secret")}
}

func (h holder) issue() holder { h.t.Helper(); return h.issueAt(keysPath, "manage") }

func (h holder) revoke(key holder, query string) *tilltest.Response {
	h.t.Helper()
	return h.call("DELETE", keysPath+"/"+key.id+query, "")
}

const hooksPath = "/v1/shops/ours/webhooks"

// subscribe makes a webhook that is never called, since the shop has no events.
func (h holder) subscribe() string {
	h.t.Helper()
	return h.call("POST", hooksPath, `{"url": "`+h.server.URL()+`/healthz", "types": ["order.closed"]}`).
		Want(201, `{"created_by": "`+h.id+`", "reason": null}`).Text("id")
}

func wantKeys(status int, keys ...holder) {
	for _, key := range keys {
		key.t.Helper()
		key.call("GET", "/v1/key", "").Want(status)
	}
}

func ended(keys []holder, webhooks ...string) string {
	ids := []string{}
	for _, key := range keys {
		ids = append(ids, key.id)
	}
	return asJSON(map[string]any{"keys": ids, "webhooks": webhooks})
}

func TestRevokingAKeyEndsWhatWasDoneWithIt(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	admin := adminOf(t, stores)
	leaked, bystander := admin.issue(), admin.issue()
	child := leaked.issue()
	grandchild := child.issue()
	made, changed, untouched := grandchild.subscribe(), admin.subscribe(), bystander.subscribe()
	child.call("POST", hooksPath+"/"+changed+"/rotate", "").Want(200)
	admin.call("POST", hooksPath+"/"+made+"/rotate", "").Want(200)

	admin.revoke(leaked, "?keep=yes").Want(400, `{"field": "keep"}`)
	bystander.revoke(leaked, "").Want(200, ended([]holder{child, grandchild}, made, changed))
	wantKeys(401, leaked, child, grandchild)
	admin.call("GET", keysPath, "").Want(200, `{"data": [{"status": "active"}, {"status": "suspended"}, {"status": "suspended"}]}`)
	admin.call("GET", hooksPath+"/"+untouched, "").Want(200, `{"status": "active"}`)
	for _, id := range []string{made, changed} {
		if admin.call("GET", hooksPath+"/"+id, "").Want(200, `{"status": "paused"}`).Text("reason") == "" {
			t.Errorf("webhook %s is paused with no reason", id)
		}
	}
	admin.revoke(leaked, "").Want(404)

	child.server = stores.Serve(t)
	wantKeys(401, child)
	admin.call("POST", "/v1/keys/"+child.id+"/resume", "").Want(404)
	admin.call("POST", keysPath+"/"+leaked.id+"/resume", "").Want(404)
	for range 2 {
		bystander.call("POST", keysPath+"/"+child.id+"/resume", "").Want(200, `{"id": "`+child.id+`", "status": "active"}`)
	}
	wantKeys(200, child)
	wantKeys(401, grandchild)
	admin.call("POST", hooksPath+"/"+changed+"/resume", "").Want(200, `{"status": "active", "reason": null}`)
}

func TestARotationLeavesWhatWasDoneUntilAnAdminRevokesAgain(t *testing.T) {
	t.Parallel()
	admin := adminOf(t, tilltest.NewStores(t))
	manager := admin.issue()
	for _, rotate := range []func(old, next holder) *tilltest.Response{
		func(old, _ holder) *tilltest.Response { return admin.revoke(old, "?keep=true") },
		func(old, _ holder) *tilltest.Response { return old.revoke(old, "") },
		func(old, next holder) *tilltest.Response { return next.revoke(old, "") },
	} {
		old := admin.issue()
		next, hook := old.issue(), old.subscribe()
		rotate(old, next).Want(204)
		manager.revoke(old, "").Want(404)
		admin.revoke(old, "?keep=true").Want(404)
		wantKeys(401, old)
		wantKeys(200, next)
		admin.call("GET", hooksPath+"/"+hook, "").Want(200, `{"status": "active"}`)

		admin.revoke(old, "").Want(200, ended([]holder{next}, hook))
		wantKeys(401, next)
	}

	// The keys in between are gone, and the first is the service's.
	first := admin.issueAt("/v1/keys", "admin")
	last := first.issue()
	hook := last.subscribe()
	for range 3 {
		old := last
		last = old.issue()
		last.revoke(old, "").Want(204)
	}
	admin.call("DELETE", "/v1/keys/"+first.id, "").Want(200, ended([]holder{last}, hook))
}

func TestAKeyThatIsBusyWhileItIsRevokedLeavesNothingActive(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	admin := adminOf(t, stores)
	leaked := admin.issue()
	leaked.server = stores.Serve(t, func(c *service.Config) { c.WebhooksAllowPrivate = true })
	hook := leaked.subscribe()
	race(21, func(n int) *tilltest.Response {
		switch {
		case n == 10:
			return admin.revoke(leaked, "")
		case n%2 == 0:
			return leaked.call("POST", keysPath, `{"scope": "read"}`)
		default:
			return leaked.call("POST", hooksPath, `{"url": "`+admin.server.URL()+`/healthz"}`)
		}
	})
	// Its server may not have heard yet.
	leaked.call("POST", keysPath, `{"scope": "read"}`).Want(401)
	leaked.call("POST", hooksPath+"/"+hook+"/resume", "").Want(401)
	wantSame(t, "what is active", fmt.Sprint(stores.SQL(t,
		`SELECT id FROM till.keys WHERE status = 'active' UNION ALL SELECT id FROM till.webhooks WHERE status = 'active'`)), "[]")
}

func TestAChainOfKeysIsBounded(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	key := adminOf(t, stores).issue()
	stores.SQL(t, `UPDATE till.keys SET made_with = ARRAY(SELECT gen_random_uuid() FROM generate_series(3, $1::int))`, keys.MaxLineage)
	key.issue().call("POST", keysPath, `{"scope": "read"}`).Want(409, refusal("out_of_range"))
}

func TestOnlyAnAdminAcceptsALoss(t *testing.T) {
	t.Parallel()
	admin := adminOf(t, tilltest.NewStores(t))
	manager, operator := admin.issue(), admin.issueAt("/v1/keys", "admin")
	const rebuild = "/v1/shops/ours/rebuild"
	for _, accept := range []string{"accept_redis_loss", "accept_ledger_loss", "accept_new_ledger"} {
		manager.call("POST", rebuild, `{"`+accept+`": true}`).Want(403, refusal("forbidden"))
	}
	admin.call("GET", "/v1/shops/ours", "").Want(200, `{"status": {"epoch": 1}}`)
	manager.call("POST", rebuild, `{"accept_ledger_loss": false}`).Want(200)
	operator.call("POST", rebuild, `{"accept_ledger_loss": true}`).Want(200)
}

func TestOnlyAManagerReadsCouponCodesInTheFeed(t *testing.T) {
	t.Parallel()
	admin := adminOf(t, tilltest.NewStores(t))
	admin.call("PUT", "/v1/shops/ours/coupons/STAFF", `{"percent_off": 90, "skus": ["\"code\":\"tea"]}`).Want(201)
	for range 2 { // The second time, from the cache that all readers share.
		for scope, code := range map[string]string{"read": "null", "sell": "null", "points": "null", "manage": `"STAFF"`} {
			admin.issueAt(keysPath, scope).call("GET", "/v1/shops/ours/events?wait=30", "").
				Want(200, `{"data": [{"data": {"code": `+code+`, "percent_off": 90, "skus": ["\"code\":\"tea"]}}]}`)
		}
	}
}
