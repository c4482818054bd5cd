package server_test

import (
	"net/http"
	"testing"

	"till/internal/service/tilltest"
)

func TestHealthAndTheDocumentNeedNoKey(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		for _, path := range []string{"/healthz", "/readyz", "/readyz?probe=lb-1", "/openapi.yaml"} {
			s.servers[0].Call(t, tilltest.Request{Method: "GET", Path: path, Header: http.Header{"Authorization": nil}}).Want(200)
		}
	})
}

func TestHeadIsAnsweredWhereGetIsCheap(t *testing.T) {
	t.Parallel()
	server := anyStore(t).servers[0]
	shop := "/v1/shops/" + server.OpenStall(t, `{}`).ID
	for path, want := range map[string]int{
		"/healthz": 200, "/readyz": 200, "/openapi.yaml": 200, "/console": 200, "/console/": 200, "/v1/status": 200,
		shop: 200, shop + "/items/shoe": 200, shop + "/items/none": 404, shop + "/events": 405, "/metrics": 405,
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodHead, server.URL()+path, nil)
		tilltest.Must(t, err)
		request.Header.Set("Authorization", "Bearer "+tilltest.AdminKey)
		response, err := http.DefaultClient.Do(request)
		tilltest.Must(t, err)
		response.Body.Close()
		if response.StatusCode != want || response.ContentLength <= 0 {
			t.Errorf("HEAD %s: got %s and a length of %d, want %d and the body's length", path, response.Status, response.ContentLength, want)
		}
	}
}
