package main

import (
	"errors"
	"net/http/httptest"
	"testing"
	"time"

	"till/client"
	"till/internal/service/tilltest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

func TestAVisitorWaitsThroughAReloadAndTheDeathOfRedis(t *testing.T) {
	t.Parallel()
	ctx, stores := t.Context(), tilltest.NewStores(t)
	server := stores.Serve(t)
	s, err := openStore(ctx, client.Config{URLs: []string{server.URL()}, Key: tilltest.AdminKey}, time.Now().Add(10*time.Minute), 1)
	tilltest.Must(t, err)
	site := httptest.NewServer(s.routes())
	t.Cleanup(site.Close)
	office := server.Client.Shop(s.page.Shop)

	// Ana and Ben are in the draw, and one of them will get the only pair.
	rivals := map[string]string{}
	for _, customer := range []string{"ana", "ben"} {
		order, err := s.join(ctx, customer, "1")
		tilltest.Must(t, err)
		rivals[customer] = order.ID
	}
	if _, err := s.leave(ctx, "ana", rivals["ben"]); !errors.Is(err, client.ErrOrderNotFound) {
		t.Fatalf("cancelling another visitor's order: %v", err)
	}

	b := newBrowser(t)
	b.open(site.URL)
	b.sees("#heading", "^The sale starts in$")
	b.sees("#figure", `^\d:\d\d$`)
	b.sees("#price", `^\$180\.00$`)
	b.screenshot("countdown")
	b.click("#join")
	b.sees("#heading", "^You are in the draw$")
	b.sees("#waiting", "^3$")
	b.click("#leave")
	b.sees("#heading", "^You left the line$")

	_, err = office.PatchItem(ctx, sku, client.ItemPatch{StartsAt: new(time.Now())})
	tilltest.Must(t, err)
	b.click("#join")
	b.sees("#heading", "^Your place in line$")
	b.sees("#figure", "^2$")

	stores.Redis.Kill()
	b.open(site.URL)
	b.sees("#figure", "^2$")
	b.screenshot("waiting")
	for customer, order := range rivals {
		tilltest.Eventually(t, customer+" leaves", func() bool { // Their turn may come just then.
			_, err := s.leave(ctx, customer, order)
			return err == nil
		})
	}
	b.sees("#heading", "^Your turn$")
	b.screenshot("turn")
	b.click("#pay")
	b.sees("#heading", "^They are yours$")

	item, err := office.Item(ctx, sku)
	if err != nil || item.Sold != 1 || item.Held != 0 || item.Waiting != 0 {
		t.Errorf("the drop left %+v, %v", item, err)
	}
}

func TestAPretendVisitorBuysAPair(t *testing.T) {
	t.Parallel()
	server := tilltest.NewStores(t).Serve(t)
	s, err := openStore(t.Context(), client.Config{URLs: []string{server.URL()}, Key: tilltest.AdminKey}, time.Now().Add(time.Second), 1)
	tilltest.Must(t, err)
	tilltest.Must(t, s.visit(t.Context(), "ana", s.pay))
	if item, err := s.shop.Item(t.Context(), sku); err != nil || item.Sold != 1 {
		t.Errorf("the visit left %+v, %v", item, err)
	}
}
