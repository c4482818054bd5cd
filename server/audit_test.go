package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

var auditWithProgress = tilltest.Request{Method: "POST", Path: "/audit", Header: http.Header{"Accept": {"application/x-ndjson"}}}

func TestAuditShowsProgressOnlyToThoseWhoAsk(t *testing.T) {
	t.Parallel()
	s := anyStore(t)
	s.item("tea", `{"unlimited": true}`)
	for range 2 {
		orders := make([]string, 1000)
		for i := range orders {
			orders[i] = cart("ana", line("tea", 1), cartPart{"idempotency_key": freshName("key")})
		}
		s.send("POST", "/orders/batch", `{"orders": [`+strings.Join(orders, ",")+`]}`).Want(200)
	}
	plain := s.send("POST", "/audit", "").Want(200, `{"differences": []}`)
	var found struct {
		Seq int `json:"seq"`
	}
	plain.Decode(&found)

	lines := string(s.call(auditWithProgress).Want(200).Body)
	first, last := fmt.Sprintf(`{"step":"events","checked":2000,"total":%d}`, found.Seq), fmt.Sprintf("\n{\"audit\":%s}\n", plain.Body)
	if !strings.HasPrefix(lines, first) || !strings.Contains(lines, `{"step":"ledger"`) || !strings.HasSuffix(lines, last) {
		t.Errorf("the lines do not run from %s to %s%s", first, last, lines)
	}
}

func TestAFailedAuditEndsItsLinesWithAProblem(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewPrivateStores(t)
	server := stores.Serve(t)
	request := auditWithProgress
	request.Path = "/v1/shops/" + server.OpenStall(t, `{"durability": "async"}`).ID + request.Path
	stores.Postgres.Crash()
	server.Call(t, request).Want(200, `{"problem": {"code": "unavailable"}}`)
}
