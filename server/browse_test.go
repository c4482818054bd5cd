package server_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

const allowOrigin = "Access-Control-Allow-Origin"

func (s *store) issueKey(scope string) (id, secret string) {
	s.t.Helper()
	key := s.send("POST", "/keys", `{"scope": "`+scope+`"}`).Want(201)
	return key.Text("id"), key.Text("secret")
}

func (s *store) getWith(secret, path string) *tilltest.Response {
	s.t.Helper()
	return s.call(tilltest.Request{Method: "GET", Path: path, Bearer: secret, Header: http.Header{"Origin": {"https://shop.example"}}})
}

func TestBrowseKeySeesOnlyActiveItems(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		for _, sku := range []string{"a-secret", "b-secret", "c-shoe", "d-secret", "e-shoe", "f-shoe"} {
			s.item(sku, asJSON(cartPart{"product": "runner", "initial_stock": 1, "active": strings.HasSuffix(sku, "shoe")}))
		}
		s.mustOrder("ana", line("c-shoe", 1))
		_, browse := s.issueKey("browse")
		_, read := s.issueKey("read")
		s.committed()

		for _, query := range []string{"/items?limit=100", "/items?limit=2", "/items?limit=2&product=runner", "/items?limit=2&q=s"} {
			for range s.servers { // A stronger key asks first, so that its page is in each server's cache.
				wantSame(t, "the first item for a read key", column[string](s.getWith(read, query), "sku")[0], "a-secret")
			}
			var seen []string
			for page := s.getWith(browse, query); len(seen) < 10; page = s.getWith(browse, query+"&cursor="+page.Text("next")) {
				seen = append(seen, column[string](page, "sku")...)
				if page.Text("next") == "" {
					break
				}
				if last, _ := base64.RawURLEncoding.DecodeString(page.Text("next")); strings.Contains(string(last), "secret") {
					t.Errorf("the cursor of %s names %q", query, last)
				}
			}
			wantSame(t, query, seen, []string{"c-shoe", "e-shoe", "f-shoe"})
		}
		s.getWith(browse, "/items/c-shoe").Want(200, `{"sold": 1}`)
		hidden := s.getWith(browse, "/items/a-secret").Want(404)
		s.getWith(browse, "/items/a-absent").Want(404, strings.ReplaceAll(string(hidden.Body), "secret", "absent"))
		s.getWith(browse, "/ranking").Want(200, `{"data": [{"sku": "c-shoe", "units": 1}]}`)
	})
}

func TestOnlyABrowseKeyWorksFromAnotherOrigin(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.item("shoe", `{}`)
	_, browse := s.issueKey("browse")
	_, read := s.issueKey("read")
	for _, path := range []string{"/items", "/items/shoe", "/items/absent", "/items?limit=0", "/ranking"} {
		for secret, want := range map[string]string{browse: "*", read: "", tilltest.AdminKey: ""} {
			wantSame(t, "origins that may read "+path, s.getWith(secret, path).Header.Get(allowOrigin), want)
		}
	}

	preflight := func(path string) (int, http.Header) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodOptions, s.servers[0].URL()+path, nil)
		tilltest.Must(t, err)
		request.Header = http.Header{
			"Origin": {"https://shop.example"}, "Access-Control-Request-Method": {"GET"}, "Access-Control-Request-Headers": {"authorization"},
		}
		response, err := http.DefaultClient.Do(request)
		tilltest.Must(t, err)
		defer response.Body.Close()
		return response.StatusCode, response.Header
	}
	for _, path := range []string{s.path("/items"), s.path("/items/shoe"), s.path("/ranking"), "/v1/key", "/v1/tickets/any"} {
		status, header := preflight(path)
		if status/100 != 2 || header.Get(allowOrigin) != "*" || header.Get("Access-Control-Allow-Methods") != "GET" ||
			!strings.Contains(strings.ToLower(header.Get("Access-Control-Allow-Headers")), "authorization") {
			t.Errorf("the preflight of %s got %d %v", path, status, header)
		}
	}
	for _, path := range []string{s.path(""), s.path("/orders"), s.path("/items/shoe/stock"), "/v1/keys"} {
		if _, header := preflight(path); header.Get(allowOrigin) != "" {
			t.Errorf("the preflight of %s got %v", path, header)
		}
	}
}
