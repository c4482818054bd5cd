package delivery_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"till/client"
	"till/internal/service/tilltest"
)

// Each endpoint keeps its first request open during the erasure, so its courier has a page from before.
func TestNoRequestAfterAnErasureNamesTheCustomer(t *testing.T) {
	t.Parallel()
	_, server, cafe := serve(t)
	cafe.mustSell(1, 4)
	cafe.head()
	reached, erased := make(chan struct{}, 4), make(chan struct{})
	answer := sync.OnceFunc(func() { close(erased) })
	defer answer()
	var receivers []*receiver
	for _, batch := range []any{nil, 2} {
		for _, status := range []int{http.StatusOK, http.StatusInternalServerError} {
			var first sync.Once
			receivers = append(receivers, cafe.subscribe(object{"after": 1, "batch": batch}, func(w http.ResponseWriter, _ *http.Request, _ int64) (refused bool) {
				first.Do(func() {
					reached <- struct{}{}
					<-erased
					w.WriteHeader(status)
					refused = status != http.StatusOK
				})
				return refused
			}))
		}
	}
	tilltest.Eventually(t, "each endpoint has a request", func() bool { return len(reached) == len(receivers) })
	gone, err := server.Client.Shop("cafe").EraseCustomer(t.Context(), "아나", client.Erasure{})
	tilltest.Must(t, err)
	answer()

	for _, r := range receivers {
		r.await(6)
		for i, a := range r.all() {
			if named, aliased := strings.Contains(a.body, "아나"), strings.Contains(a.body, gone.Alias); named != (i == 0) || aliased == named {
				t.Errorf("request %d is %s, want the customer in the first, and the alias in the others", i, a.body)
			}
		}
	}
}
