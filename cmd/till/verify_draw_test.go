package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"till/client"
	"till/internal/service/tilltest"
)

// A mockDraw serves whatever it is told to.
type mockDraw struct {
	draw    *client.Draw
	entries []string
	// neverEnds follows the last entry with empty pages.
	neverEnds bool
	onPage    func(first int)
}

func honestDraw(size int) *mockDraw {
	type drawn struct {
		entry string
		hash  [sha256.Size]byte
	}
	seed, all := bytes.Repeat([]byte{0xa7}, 32), make([]drawn, size)
	for i := range all {
		entry := fmt.Appendf(nil, "%16d", i)
		all[i] = drawn{hex.EncodeToString(entry), sha256.Sum256(slices.Concat(seed, entry))}
	}
	slices.SortFunc(all, func(a, b drawn) int { return bytes.Compare(a.hash[:], b.hash[:]) })
	m := &mockDraw{draw: &client.Draw{Commitment: fmt.Sprintf("%x", sha256.Sum256(seed)), Seed: hex.EncodeToString(seed), Entries: int64(size)}}
	for _, each := range all {
		m.entries = append(m.entries, each.entry)
	}
	return m
}

func (m *mockDraw) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !strings.HasSuffix(r.URL.Path, "/entries") {
		_ = json.NewEncoder(w).Encode(client.Waitlist{Draw: m.draw})
		return
	} else if r.FormValue("commitment") != m.draw.Commitment { // By now the latest may be another.
		http.NotFound(w, r)
		return
	}
	first, _ := strconv.Atoi(r.FormValue("cursor"))
	limit, _ := strconv.Atoi(r.FormValue("limit"))
	if m.onPage != nil {
		m.onPage(first)
	}
	end, rows := min(first+limit, len(m.entries)), []client.DrawnEntry{}
	for _, entry := range m.entries[first:end] {
		rows = append(rows, client.DrawnEntry{Entry: entry})
	}
	page := map[string]any{"data": rows}
	if end < len(m.entries) || m.neverEnds {
		page["next"] = strconv.Itoa(end)
	}
	_ = json.NewEncoder(w).Encode(page)
}

func (m *mockDraw) verify(t *testing.T, flags ...string) string {
	server := httptest.NewServer(m)
	defer server.Close()
	return typed(t, "", append([]string{"verify-draw", server.URL, "--key", "k", "--shop", "gig", "--waitlist", "gala"}, flags...)...)
}

func TestVerifyDrawCatchesEachLie(t *testing.T) {
	const size, mine, bad = 2500, 1200, "failed: the draw fails the check: "
	swap := func(i int) func(*mockDraw) {
		return func(m *mockDraw) { m.entries[i], m.entries[i+1] = m.entries[i+1], m.entries[i] }
	}
	for _, each := range []struct {
		lie  string
		tell func(*mockDraw)
		want []string
	}{
		{"none", func(*mockDraw) {}, []string{"Entries:    2500\nYour place: 1201\nVerified"}},
		{"another seed", func(m *mockDraw) { m.draw.Seed = strings.Repeat("00", 32) }, []string{bad + "the seed's SHA-256 is"}},
		{"a seed with more bytes", func(m *mockDraw) { m.draw.Seed += "00" }, []string{bad, "is not 64 hex digits"}},
		{"a seed with more text", func(m *mockDraw) { m.draw.Seed += "\x1b[2J" }, []string{bad, `\x1b[2J" is not 64 hex digits`}},
		{"another seed with its own commitment", func(m *mockDraw) {
			m.draw.Seed, m.draw.Commitment = strings.Repeat("00", 32), fmt.Sprintf("%x", sha256.Sum256(make([]byte, 32)))
		}, []string{bad + "the server shows the commitment"}},
		{"a swap of the first two", swap(0), []string{bad, "at place 2 belongs ahead"}},
		{"a swap across pages", swap(999), []string{bad, "at place 1001 belongs ahead"}},
		{"a swap of the last two", swap(size - 2), []string{bad, "at place 2500 belongs ahead"}},
		{"an entry twice", func(m *mockDraw) { m.entries[1000] = m.entries[999] }, []string{bad, "at both places 1000 and 1001"}},
		{"an entry twice, far apart", func(m *mockDraw) { m.entries[2000] = m.entries[3] }, []string{bad, "at place 2001 belongs ahead"}},
		{"a short entry", func(m *mockDraw) { m.entries[5] = m.entries[5][2:] }, []string{bad, "at place 6 is not 32 hex digits"}},
		{"an entry left out", func(m *mockDraw) { m.entries = m.entries[1:] }, []string{bad + "it should have 2500 entries, and lists 2499"}},
		{"an entry too many", func(m *mockDraw) { m.draw.Entries-- }, []string{bad + "it should have 2499 entries, and lists more"}},
		{"the entrant left out, and not counted", func(m *mockDraw) {
			m.entries, m.draw.Entries = slices.Delete(m.entries, mine, mine+1), size-1
		}, []string{bad, "is not in it"}},
		{"pages without end", func(m *mockDraw) { m.neverEnds = true }, []string{bad + "after place 2500, a page has no entries"}},
		{"no seed", func(m *mockDraw) { m.draw.Seed = "" }, []string{"failed: the draw has not closed"}},
		{"no draw", func(m *mockDraw) { m.draw = nil }, []string{"failed: the waitlist has had no draw"}},
	} {
		m := honestDraw(size)
		known := []string{"--commitment", strings.ToUpper(m.draw.Commitment), "--entry", m.entries[mine]}
		each.tell(m)
		got := m.verify(t, known...)
		if slices.ContainsFunc(each.want, func(want string) bool { return !strings.Contains(got, want) }) {
			t.Errorf("with %s it printed %q, want %q", each.lie, got, each.want)
		}
	}
}

func TestVerifyDrawRefusesWhatIsMistyped(t *testing.T) {
	for flag, want := range map[string]string{
		"--entry=":          "must not be empty",
		"--entry=abcd":      "an entry is 32 hex digits",
		"--commitment=oops": "a commitment is 64 hex digits",
		"--key=":            "pass --key",
	} {
		if got := honestDraw(1).verify(t, flag); !strings.Contains(got, want) {
			t.Errorf("%s printed %q, want %q", flag, got, want)
		}
	}
}

// BenchmarkVerifyDraw reports how much the live heap grows from the first page of a million entries to the last.
func BenchmarkVerifyDraw(b *testing.B) {
	const size = 1_000_000
	m := honestDraw(size)
	var first, last runtime.MemStats
	m.onPage = func(from int) {
		if stats := map[int]*runtime.MemStats{0: &first, size - 1000: &last}[from]; stats != nil {
			runtime.GC()
			runtime.ReadMemStats(stats)
		}
	}
	server := httptest.NewServer(m)
	defer server.Close()
	till, err := newClient(server.URL, "k")
	tilltest.Must(b, err)
	for b.Loop() {
		_, err := till.Shop("gig").VerifyDraw(b.Context(), "gala", client.DrawCheck{})
		tilltest.Must(b, err)
	}
	b.ReportMetric((float64(last.HeapAlloc)-float64(first.HeapAlloc))/1e3, "kB-of-growth")
}

func TestVerifyDrawChecksARealDrawWithABrowseKey(t *testing.T) {
	clock := tilltest.NewClock(t, "2030-01-01T09:00:00Z")
	srv := tilltest.NewStores(t).Serve(t, clock.Use)
	call := func(method, path, key, body string) *tilltest.Response {
		return srv.Call(t, tilltest.Request{Method: method, Path: "/v1/shops/gig" + path, Key: key, Body: body})
	}
	call("PUT", "", "", "").Want(201)
	call("PUT", "/items/seat", "", `{"name": "Seat", "price": 1, "waitlist": "gala", "line_opens_at": "2030-01-01T08:00:00Z", "starts_at": "2030-01-01T10:00:00Z"}`).Want(201)
	var order *tilltest.Response
	for _, fan := range []string{"ana", "ben", "cy"} {
		order = call("POST", "/orders", fan, `{"customer": "`+fan+`", "payment": "external", "lines": [{"sku": "seat", "quantity": 1}],
			"hold_seconds": 60, "wait_seconds": 600}`).Want(201)
	}
	key := call("POST", "/keys", "", `{"scope": "browse"}`).Want(201).Text("secret")
	wantPrinted := func(want string) {
		t.Helper()
		got := typed(t, "", "verify-draw", srv.URL(), "--key", key, "--shop", "gig", "--waitlist", "gala", "--entry", order.Text("entry"))
		if !strings.Contains(got, want) {
			t.Errorf("it printed %q, want %q", got, want)
		}
	}
	wantPrinted("cannot be checked yet; its commitment is " + order.Text("commitment"))

	clock.Set(t, "2030-01-01T10:00:00Z")
	var placed client.Order
	call("GET", "/orders/"+order.Text("id"), "", "").Want(200).Decode(&placed)
	wantPrinted(fmt.Sprintf("Entries:    3\nYour place: %d\nVerified", placed.Place))
	wantPrinted("as --commitment")
}
