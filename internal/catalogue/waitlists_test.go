package catalogue

import (
	"strings"
	"testing"

	"till/internal/service/tilltest"
)

func TestWaitlistsImportAndExport(t *testing.T) {
	t.Parallel()
	s := newShop(t, newServer(t), "gig")
	const file = "sku,name,price,stock,Waitlist,Keep seconds\nadult,Adult,9,1,gala,600\nchild,Child,5,1,gala,0\ncap,Cap,2,1,,"
	s.mustImport(file, 3, 0, 0)
	s.reopen()
	s.mustImport(file, 0, 0, 3)
	s.mustImport("sku,price\nadult,8\nchild,4", 0, 2, 0)
	s.call("GET", "/items/adult", "", "").Want(200, `{"price": 8, "waitlist": "gala", "keep_seconds": 600}`)
	s.call("GET", "/items/child", "", "").Want(200, `{"price": 4, "waitlist": "gala", "keep_seconds": 0}`)
	s.call("GET", "/items/cap", "", "").Want(200, `{"waitlist": "cap", "keep_seconds": 3600}`)

	s.call("POST", "/orders", "pair", `{"customer": "ana", "payment": "external", "hold_seconds": 60, "wait_seconds": 60,
		"lines": [{"sku": "adult", "quantity": 2}]}`).Want(201)
	tilltest.Eventually(t, "the seat is kept", func() bool { return s.call("GET", "/items/adult", "", "").Matches(`{"kept": 1}`) })
	s.reopen()
	for exported, want := range map[string]string{
		s.export(s.ExportItems, Filters{}):                   ",gala,600,1",
		s.export(s.ExportOrders, Filters{Status: "waiting"}): ",gala,,",
	} {
		if !strings.Contains(exported, want) {
			t.Errorf("the export lacks %q:\n%s", want, exported)
		}
	}
	for text, want := range map[string]string{
		"sku,waitlist\nadult,":          `row 2, column waitlist: "adult" must stay in "gala" while orders wait for it`,
		"sku,keep_seconds\ncap,2592001": "row 2, column keep_seconds",
	} {
		_, err := s.plan(text)
		wantError(t, text, err, want)
	}

	plan, err := s.plan("sku,waitlist,keep_seconds\nchild,,")
	if tilltest.Must(t, err); !plan.Harms.HasNotes() {
		t.Error("a blank cell takes an item out of its waitlist without asking")
	}
	tilltest.Must(t, s.Apply(t.Context(), plan, noProgress))
	s.call("GET", "/items/child", "", "").Want(200, `{"waitlist": "child", "keep_seconds": 3600}`)
}
