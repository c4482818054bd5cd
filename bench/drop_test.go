package bench

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

func TestADropChecksTheOrderOfItsTurns(t *testing.T) {
	t.Parallel()
	server := tilltest.NewStores(t).Serve(t)
	play := func(address string) (Options, error) {
		o := briefOptions()
		o.Customers = 80
		return o, Run(t.Context(), o, Test{Scenario: "drop", URL: address, AdminKey: tilltest.AdminKey})
	}

	o, err := play(server.URL())
	if err != nil {
		t.Fatalf("%v\n%s", err, o.Out)
	}
	r := reportIn(t, o)
	wantFinding(t, r, "walked away")
	item, err := server.Client.Shop(r.Runs[0].Shop).Item(t.Context(), "item-0")
	if err != nil || item.Sold != 8 || item.Turns != 9 || item.Waiting != 0 {
		t.Errorf("the drop left %+v, %v", item, err)
	}

	o, err = play(swapFirstPlaces(t, server))
	if found := reportIn(t, o).Differences(); !errors.Is(err, errBooksDiffer) || !strings.Contains(found[0], "turn 1 went to the order at place 2") {
		t.Errorf("with the second in line served first: %v, %q", err, found)
	}
}

// swapFirstPlaces returns the address of a till that tells the first two in line each other's place.
func swapFirstPlaces(t *testing.T, server *tilltest.Server) string {
	address, err := url.Parse(server.URL())
	tilltest.Must(t, err)
	swap := strings.NewReplacer(`"place":1,`, `"place":2,`, `"place":2,`, `"place":1,`)
	till := httputil.NewSingleHostReverseProxy(address)
	till.ModifyResponse = func(response *http.Response) error {
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		response.Body = io.NopCloser(strings.NewReader(swap.Replace(string(body))))
		return err
	}
	proxy := httptest.NewServer(till)
	t.Cleanup(proxy.Close)
	return proxy.URL
}
