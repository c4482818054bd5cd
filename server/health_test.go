package server_test

import (
	"net/http"
	"testing"

	"till/service/tilltest"
)

func TestHealthAndTheDocumentNeedNoKey(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		for _, path := range []string{"/healthz", "/readyz", "/readyz?probe=lb-1", "/openapi.yaml"} {
			s.servers[0].Call(t, tilltest.Request{Method: "GET", Path: path, Header: http.Header{"Authorization": nil}}).Want(200)
		}
	})
}
