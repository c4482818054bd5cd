package console_test

import (
	"net/http"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

func TestOnlyTheConsolesFilesAreServed(t *testing.T) {
	t.Parallel()
	srv := sharedServer(t)
	for _, path := range []string{"/console", "/console/", "/console/main.js"} {
		response, err := http.Get(srv.URL() + path)
		tilltest.Must(t, err)
		response.Body.Close()
		if policy := response.Header.Get("Content-Security-Policy"); response.StatusCode != http.StatusOK || !strings.HasPrefix(policy, "default-src 'none'") {
			t.Errorf("%s: %s, with the policy %q", path, response.Status, policy)
		}
	}
	for _, path := range []string{"/console/missing.js", "/console/..%2Fconsole.go"} {
		srv.Call(t, tilltest.Request{Method: "GET", Path: path}).Want(404)
	}
}
