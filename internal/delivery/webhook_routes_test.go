package delivery_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"till/client"
	"till/internal/delivery/webhook"
	"till/internal/service/tilltest"
	"till/ledger/webhooks"
)

const webhooksPath = "/v1/shops/cafe/webhooks"

// forbiddenEndpoint returns the URL of a listener that must get no request.
func forbiddenEndpoint(t *testing.T) string {
	endpoint := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the endpoint was called") }))
	t.Cleanup(endpoint.Close)
	return endpoint.URL
}

func TestBadWebhookRequestsNameTheFieldAndChangeNothing(t *testing.T) {
	t.Parallel()
	_, server, cafe := serve(t)
	url := `"url": "` + forbiddenEndpoint(t) + `"`
	for body, field := range map[string]string{
		`{}`:                         "url",
		`{"url": "nowhere"}`:         "url",
		`{"url": 7}`:                 "url",
		`{` + url + `, "types": []}`: "types",
		`{` + url + `, "types": ["order.held", "order.paid"]}`: "types[1]",
		`{` + url + `, "batch": 1}`:                            "batch",
		`{` + url + `, "batch": 1001}`:                         "batch",
		`{` + url + `, "after": -1}`:                           "after",
		`{` + url + `, "after": 2}`:                            "after",
		`{` + url + `, "secret": "mine"}`:                      "secret",
	} {
		server.Call(t, tilltest.Request{Method: "POST", Path: webhooksPath, Body: body}).Want(400, `{"field": "`+field+`"}`)
	}
	server.Call(t, tilltest.Request{Method: "GET", Path: webhooksPath}).Want(200, `{"data": [], "next": null}`)
	server.Call(t, tilltest.Request{Method: "GET", Path: webhooksPath + "?cursor=YQ"}).Want(400, `{"field": "cursor"}`)
	server.Call(t, tilltest.Request{Method: "GET", Path: webhooksPath + "/%00"}).Want(404, `{"code": "not_found"}`)

	r := cafe.subscribe(object{}, nil)
	r.call(server, "POST", "/resume", `{"after": 2}`).Want(400, `{"field": "after"}`)
	r.call(server, "POST", "/rotate", `{"overlap_seconds": 604801}`).Want(400, `{"field": "overlap_seconds"}`)
	viaOtherShop := &receiver{store: openStore(t, server.Client, "other"), id: r.id}
	for _, route := range []string{"GET ", "DELETE ", "POST /pause", "POST /resume", "POST /rotate"} {
		method, action, _ := strings.Cut(route, " ")
		viaOtherShop.call(server, method, action, "").Want(404, `{"code": "not_found"}`)
	}
	status := r.call(server, "GET", "", "").Want(200, `{"status": "active", "types": null, "batch": null, "position": 1, "last_response": null}`)
	if strings.Contains(string(status.Body), "secret") {
		t.Errorf("a read shows the secret: %s", status.Body)
	}
}

func TestWebhooksAreLimitedAndPaged(t *testing.T) {
	t.Parallel()
	_, server, _ := serve(t)
	create := tilltest.Request{Method: "POST", Path: webhooksPath, Body: fmt.Sprintf(`{"url": %q, "types": ["day.closed"]}`, forbiddenEndpoint(t))}
	ids := map[string]bool{}
	for range webhooks.MaxWebhooks {
		ids[server.Call(t, create).Want(201).Text("id")] = true
	}
	server.Call(t, create).Want(409, `{"code": "limit_reached"}`)
	var listed []string
	for query := "?limit=30"; query != ""; {
		var page struct {
			Data []client.Webhook `json:"data"`
			Next string           `json:"next"`
		}
		server.Call(t, tilltest.Request{Method: "GET", Path: webhooksPath + query}).Want(200).Decode(&page)
		for _, each := range page.Data {
			listed = append(listed, each.ID)
		}
		if query = ""; page.Next != "" && len(listed) <= len(ids) {
			query = "?limit=30&cursor=" + page.Next
		}
	}
	for _, id := range listed {
		if !ids[id] {
			t.Fatalf("%s is listed twice, or was never created", id)
		}
		delete(ids, id)
	}
	if len(ids) > 0 {
		t.Errorf("%d webhooks are not listed", len(ids))
	}
}

func TestPrivateDestinationsAreRefusedByDefault(t *testing.T) {
	t.Parallel()
	server := tilltest.NewStores(t).Serve(t)
	cafe, url := openStore(t, server.Client, "cafe"), forbiddenEndpoint(t)
	server.Call(t, tilltest.Request{Method: "POST", Path: webhooksPath, Body: `{"url": "` + url + `"}`}).Want(400, `{"field": "url"}`)

	// One that got past that check, as a name does, is stopped when it connects.
	stored, err := server.Ledger.CreateWebhook(t.Context(), 1, webhooks.NewWebhook{URL: url, After: new(int64(0)), Secret: webhook.NewSecret()})
	tilltest.Must(t, err)
	r := &receiver{store: cafe, id: stored.ID.String()}
	status := r.awaitStatus(server, `{"position": 0, "last_response": {"seq": 1, "status": null}}`)
	if !strings.Contains(string(status.Body), "TILL_WEBHOOKS_ALLOW_PRIVATE") {
		t.Errorf("the status does not name the setting: %s", status.Body)
	}
}
