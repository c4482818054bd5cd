package server_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"till/internal/service/tilltest"
	"till/ledger/keys"
)

const keysPath = "/v1/shops/ours/keys"

func keysServer(t *testing.T, stores *tilltest.Stores) *tilltest.Server {
	srv := stores.Serve(t)
	for _, id := range []string{"ours", "theirs"} {
		srv.Call(t, tilltest.Request{Method: "PUT", Path: "/v1/shops/" + id, Body: `{"durability": "async"}`}).Want(201)
	}
	srv.Call(t, tilltest.Request{Method: "PUT", Path: "/v1/shops/ours/items/tea", Body: `{"name": "Tea", "price": 1, "unlimited": true}`}).Want(201)
	return srv
}

func keysIssue(t *testing.T, srv *tilltest.Server, scope string) (id, secret string) {
	key := srv.Call(t, tilltest.Request{Method: "POST", Path: keysPath, Body: `{"scope": "` + scope + `"}`}).Want(201)
	return key.Text("id"), key.Text("secret")
}

func keysOrder(secret, key string) tilltest.Request {
	return tilltest.Request{
		Method: "POST", Path: "/v1/shops/ours/orders", Bearer: secret, Key: key,
		Body: `{"customer": "ana", "payment": "external", "lines": [{"sku": "tea", "quantity": 1}]}`,
	}
}

// keysScopesFor says who may call a route, apart from the route table. "none" is an unknown key.
func keysScopesFor(method, path string) []string {
	all := []string{"none", "metrics", "browse", "read", "sell", "points", "manage", "admin"}
	from := func(least string) []string { return all[slices.Index(all, least):] }
	is := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(method + " " + path) }
	switch {
	case path == "/metrics":
		return []string{"metrics", "admin"}
	case !is(` /v1/`), is(` /v1/tickets/`):
		return all
	case path == "/v1/key":
		return from("metrics")
	case path == "/v1/status":
		return append([]string{"metrics"}, from("read")...)
	case is(` /v1/(keys|trail)`), is(`^DELETE /v1/shops/{shop}$`):
		return from("admin")
	case is(`/(keys|webhooks|orphans|coupons|trail)`):
		return from("manage")
	case is(`^GET .*/(items|items/{sku}|ranking|waitlists/{name}(/entries)?)$`):
		return from("browse")
	case method == "GET":
		return from("read")
	case is(`/orders`):
		return from("sell")
	case is(`/points$`):
		return from("points")
	}
	return from("manage")
}

func TestEveryRouteWithEveryScope(t *testing.T) {
	t.Parallel()
	srv := keysServer(t, tilltest.NewStores(t))
	secrets := map[string]string{"none": "till_" + strings.Repeat("0", 40)}
	for _, scope := range []string{"browse", "read", "sell", "points", "manage"} {
		_, secrets[scope] = keysIssue(t, srv, scope)
	}
	for _, scope := range []string{"metrics", "admin"} {
		secrets[scope] = srv.Call(t, tilltest.Request{Method: "POST", Path: "/v1/keys", Body: `{"scope": "` + scope + `"}`}).Want(201).Text("secret")
	}
	scopes := map[string]string{tilltest.AdminKey: "admin"}
	for scope, secret := range secrets {
		scopes[secret] = scope
	}
	document, err := openapi3.NewLoader().LoadFromFile("openapi.yaml")
	tilltest.Must(t, err)
	for path, item := range document.Paths.Map() {
		for method := range item.Operations() {
			for secret, scope := range scopes {
				allowed := slices.Contains(keysScopesFor(method, path), scope)
				for _, shopID := range []string{"ours", "theirs", "missing"} {
					if shopID != "ours" && (scope == "admin" || scope == "none" || !strings.Contains(path, "{shop}")) {
						continue
					}
					target := regexp.MustCompile(`{\w+}`).ReplaceAllString(strings.Replace(path, "{shop}", shopID, 1), "00000000-0000-7000-8000-000000000000")
					got := srv.Call(t, tilltest.Request{Method: method, Path: target, Bearer: secret})
					switch {
					case !allowed && scope == "none":
						got.Want(401, `{"code": "unauthorized"}`)
					case !allowed || shopID != "ours":
						got.Want(403, `{"code": "forbidden"}`)
					case got.Status == 401 || got.Status == 403 || got.Status >= 500:
						t.Errorf("a %s key was refused: %v", scope, got)
					}
				}
			}
		}
	}
	for _, list := range []struct{ path, want string }{
		{"/v1/shops", `{"data": [{"id": "ours"}], "next": null}`},
		{"/v1/status", `{"shops": [{"id": "ours"}]}`},
	} {
		srv.Call(t, tilltest.Request{Method: "GET", Path: list.path, Bearer: secrets["manage"]}).Want(200, list.want)
	}
	for _, header := range [][]string{nil, {"Bearer"}, {"Basic " + secrets["read"]}, {secrets["read"]}, {"Bearer " + secrets["read"] + "0"}} {
		srv.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops", Header: http.Header{"Authorization": header}}).Want(401)
	}
}

func TestKeysAreListedWithoutSecretsAndStoredHashed(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	srv := keysServer(t, stores)
	for body, field := range map[string]string{`{}`: "scope", `{"scope": "admin"}`: "scope", `{"scope": "read", "name": "\u0000"}`: "name"} {
		srv.Call(t, tilltest.Request{Method: "POST", Path: keysPath, Body: body}).Want(400, `{"field": "`+field+`"}`)
	}
	id, secret := keysIssue(t, srv, "manage")
	srv.Call(t, tilltest.Request{Method: "POST", Path: keysPath, Bearer: secret, Body: `{"scope": "sell", "name": "계산대 1"}`}).Want(201)

	first := srv.Call(t, tilltest.Request{Method: "GET", Path: keysPath + "?limit=1"}).Want(200, `{"data": [{"id": "`+id+`", "scope": "manage", "name": null}]}`)
	srv.Call(t, tilltest.Request{Method: "GET", Path: keysPath + "?cursor=" + first.Text("next")}).Want(200, `{"data": [{"name": "계산대 1"}], "next": null}`)
	srv.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/theirs/keys"}).Want(200, `{"data": []}`)
	srv.Call(t, tilltest.Request{Method: "DELETE", Path: "/v1/shops/theirs/keys/" + id}).Want(404, `{"code": "not_found"}`)

	stored := fmt.Sprint(stores.SQL(t, `SELECT k::text FROM till.keys k`))
	if !strings.Contains(stored, fmt.Sprintf("%x", sha256.Sum256([]byte(secret)))) {
		t.Errorf("the ledger lacks the secret's hash: %s", stored)
	}
	if everything := stored + string(first.Body) + srv.Log(); strings.Contains(everything, secret) || strings.Contains(everything, "secret") {
		t.Errorf("a secret is in the ledger, the list or the log: %s", everything)
	}

	stores.SQL(t, `INSERT INTO till.keys (id, shop, scope, hash) SELECT gen_random_uuid(), shop, 'read', sha256(n::text::bytea)
		FROM till.keys, generate_series(4, $1::int) n WHERE id = $2`, keys.MaxKeys, id)
	keysIssue(t, srv, "read")
	srv.Call(t, tilltest.Request{Method: "POST", Path: keysPath, Body: `{"scope": "read"}`}).Want(409, `{"code": "out_of_range"}`)
}

func TestAKeyWorksEverywhereAtOnceAndIsRevokedEverywhere(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	here, there := keysServer(t, stores), stores.Serve(t)
	id, secret := keysIssue(t, here, "sell")
	there.Call(t, keysOrder(secret, "first")).Want(201)
	poll := make(chan *tilltest.Response)
	go func() {
		poll <- here.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/ours/events?after=2&wait=30", Bearer: secret})
	}()
	here.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/ours/events?after=1&wait=30", Bearer: secret}).Want(200)

	here.Call(t, tilltest.Request{Method: "DELETE", Path: keysPath + "/" + id}).Want(204)
	revoked := time.Now()
	here.Call(t, keysOrder(secret, "second")).Want(401)
	tilltest.Eventually(t, "the other server refuses the key", func() bool {
		asked := time.Since(revoked)
		refused := there.Call(t, tilltest.Request{Method: "GET", Path: "/v1/shops/ours/items", Bearer: secret}).Status == 401
		if !refused && asked > 5*time.Second {
			t.Fatalf("the key still works %v after it was revoked", asked)
		}
		return refused
	})
	here.Call(t, keysOrder(tilltest.AdminKey, "third")).Want(201)
	(<-poll).Want(401)
	here.Call(t, tilltest.Request{Method: "DELETE", Path: keysPath + "/" + id}).Want(404)
}

func TestKeysSellWhilePostgresIsDown(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewPrivateStores(t)
	first := keysServer(t, stores)
	_, secret := keysIssue(t, first, "sell")
	revokedID, revoked := keysIssue(t, first, "sell")
	second := stores.Serve(t) // It is shown neither key before the crash.
	second.Call(t, tilltest.Request{Method: "DELETE", Path: keysPath + "/" + revokedID}).Want(204)

	stores.Postgres.Crash()
	second.Call(t, keysOrder("till_"+strings.Repeat("0", 40), "unknown")).Want(503) // This has made a reload fail.
	second.Call(t, keysOrder(secret, "good")).Want(201)
	second.Call(t, keysOrder(revoked, "revoked")).Want(401)
	second.Call(t, keysOrder("nonsense", "malformed")).Want(401)
	tilltest.Must(t, stores.Postgres.Restart(t.Context()))
	tilltest.Eventually(t, "an unknown key is refused outright again", func() bool {
		return second.Call(t, keysOrder("till_"+strings.Repeat("0", 40), "unknown")).Status == 401
	})
}
