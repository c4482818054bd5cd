package client_test

import (
	"net/http"
	"slices"
	"testing"

	"till/client"
)

// withoutAccept makes a server answer as one does that knows no progress.
type withoutAccept struct{}

func (withoutAccept) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Del("Accept")
	return http.DefaultTransport.RoundTrip(request)
}

func TestAuditShowsProgressWhereTheServerHasAny(t *testing.T) {
	t.Parallel()
	shop := anyShop(t, 10)
	var steps []string
	note := func(progress client.AuditProgress) { steps = append(steps, progress.Step) }
	plain := must(shop.Audit(t.Context()))(t)
	want(t, "the streamed audit", must(shop.AuditWithProgress(t.Context(), note))(t), plain)
	want(t, "the steps", slices.Compact(steps), []string{"ledger", "redis"})

	steps = nil
	earlier := connect(t, client.Config{Transport: withoutAccept{}}).Shop(shop.ID())
	want(t, "the audit of an earlier server", must(earlier.AuditWithProgress(t.Context(), note))(t), plain)
	want(t, "its steps", len(steps), 0)
}
