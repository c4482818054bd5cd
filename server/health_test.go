package server_test

import (
	"net/http"
	"testing"

	"till/internal/tilltest"
)

func TestHealthAndTheDocumentNeedNoKey(t *testing.T) {
	srv := tilltest.NewStores(t).Serve(t)
	for _, path := range []string{"/healthz", "/readyz", "/openapi.yaml"} {
		srv.Call(t, tilltest.Request{Method: "GET", Path: path, Header: http.Header{"Authorization": nil}}).Want(200)
	}
}
