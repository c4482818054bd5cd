package server_test

import (
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

func TestServiceKeysAreIssuedListedAndRevoked(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	here, there := keysServer(t, stores), stores.Serve(t)
	shopKey, _ := keysIssue(t, here, "read")
	for _, body := range []string{`{}`, `{"scope": "manage"}`, `{"scope": "browse"}`} {
		here.Call(t, tilltest.Request{Method: "POST", Path: "/v1/keys", Body: body}).Want(400, `{"field": "scope"}`)
	}
	here.Call(t, tilltest.Request{Method: "POST", Path: keysPath, Body: `{"scope": "metrics"}`}).Want(400, `{"field": "scope"}`)

	admin := here.Call(t, tilltest.Request{Method: "POST", Path: "/v1/keys", Body: `{"scope": "admin", "name": "ops"}`}).Want(201)
	as := func(key *tilltest.Response, method, path, body string) *tilltest.Response {
		return there.Call(t, tilltest.Request{Method: method, Path: path, Body: body, Bearer: key.Text("secret")})
	}
	metrics := as(admin, "POST", "/v1/keys", `{"scope": "metrics"}`).Want(201)
	as(admin, "PUT", "/v1/shops/third", "").Want(201)
	as(metrics, "GET", "/v1/status", "").Want(200, `{"shops": [{"id": "ours"}, {"id": "theirs"}, {"id": "third"}]}`)

	first := as(admin, "GET", "/v1/keys?limit=1", "").Want(200, `{"data": [{"id": "`+admin.Text("id")+`", "scope": "admin", "name": "ops"}]}`)
	as(admin, "GET", "/v1/keys?cursor="+first.Text("next"), "").Want(200, `{"data": [{"scope": "metrics", "name": null}], "next": null}`)
	as(admin, "GET", keysPath, "").Want(200, `{"data": [{"id": "`+shopKey+`"}]}`)
	as(admin, "DELETE", "/v1/keys/"+shopKey, "").Want(404, refusal("not_found"))
	as(admin, "DELETE", keysPath+"/"+metrics.Text("id"), "").Want(404, refusal("not_found"))
	as(admin, "DELETE", "/v1/keys/admin", "").Want(404, refusal("not_found"))

	as(admin, "DELETE", "/v1/keys/"+admin.Text("id"), "").Want(204) // By itself, so what it made stays.
	as(admin, "GET", "/v1/keys", "").Want(401)
	as(metrics, "GET", "/metrics", "").Want(200)
	tilltest.Eventually(t, "the other server refuses the key", func() bool {
		return here.Call(t, tilltest.Request{Method: "GET", Path: "/v1/keys", Bearer: admin.Text("secret")}).Status == 401
	})

	kept := string(first.Body) + here.Log() + there.Log() + asJSON(stores.SQL(t, `SELECT k::text FROM till.keys k`))
	if strings.Contains(kept, admin.Text("secret")) || strings.Contains(kept, metrics.Text("secret")) {
		t.Errorf("a secret is in the list, a log or the ledger: %s", kept)
	}
}

func TestEveryKeyCanDescribeItself(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	describe := func(secret string) *tilltest.Response {
		return s.servers[1].Call(t, tilltest.Request{Method: "GET", Path: "/v1/key", Bearer: secret})
	}
	describe(tilltest.AdminKey).Want(200, `{"id": "admin", "scope": "admin", "name": null, "created_at": null, "shop": null}`)
	for scope, shop := range map[string]any{"browse": s.id, "read": s.id, "sell": s.id, "points": s.id, "manage": s.id, "metrics": nil, "admin": nil} {
		path := "/v1/keys"
		if shop != nil {
			path = s.path("/keys")
		}
		key := s.servers[0].Call(t, tilltest.Request{Method: "POST", Path: path, Body: `{"scope": "` + scope + `", "name": "mine"}`}).Want(201)
		described := describe(key.Text("secret")).Want(200, asJSON(cartPart{
			"id": key.Text("id"), "scope": scope, "name": "mine", "created_at": key.Text("created_at"), "shop": shop,
		}))
		wantSame(t, "the secret", described.Text("secret"), "")
	}
}
