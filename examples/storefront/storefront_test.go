package storefront_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"till/client"
	"till/internal/service/tilltest"
)

func TestAPartyWaitsTogetherThroughAReloadAndTheDeathOfRedis(t *testing.T) {
	t.Parallel()
	ctx, stores := t.Context(), tilltest.NewStores(t)
	server := stores.Serve(t)
	s := openSite(t, server, "-opens-in", "9m30s", "-stock", "0")
	rival := s.join("ana")

	b := s.visit()
	b.sees("#heading", "^The sale starts in$")
	b.sees("#figure", `^9:\d\d$`)
	b.sees("#commitment", "^"+server.Stall(t, s.office.ID()).Get("/orders/"+rival.ID).Text("commitment")+"$")
	b.choose("adult", "2")
	b.choose("child", "3")
	b.sees("#join", "^Choose 1 to 4 tickets$")
	b.choose("child", kb.ArrowUp+kb.ArrowUp)
	b.sees("#join", `\$110\.00$`)
	b.screenshot("countdown")
	b.click("#join")
	b.sees("#heading", "^You are in the draw$")
	b.sees("#booking", "^2 adult tickets and 1 child ticket$")
	b.sees("#detail", "^2 parties are waiting")
	b.screenshot("draw")

	s.startSale()
	b.sees("#figure", "^[12]$")
	place := b.eval(`document.getElementById("figure").innerText`)
	stores.Redis.Kill()
	s.open(b).sees("#figure", "^"+place+"$")
	b.click("#check")
	b.sees("#verdict", "^The draw checks out.* number "+place+" of 2")
	b.screenshot("waiting")

	// Seats come one at a time, and a smaller party that came later gets none of them.
	must(s.office.CancelOrder(ctx, rival.ID, client.Cancellation{}))(t)
	s.join("ben")
	for range 3 {
		tilltest.Must(t, s.addSeat())
	}
	b.sees("#heading", "^Your turn$")
	b.sees("#pay", `^Pay \$110\.00$`)
	b.screenshot("turn")
	b.click("#pay")
	b.sees("#heading", "^You are going$")
	b.screenshot("going")
	s.wantOrders("waiting confirmed cancelled")
}

func TestAllCanBeDoneByKeyboard(t *testing.T) {
	t.Parallel()
	s := openSite(t, sharedServer(t), "--stock", "0")
	b, enter := s.visit(), chromedp.KeyEvent(kb.Enter)
	b.tabTo("adult")
	b.tabTo("child")
	b.tabTo("join")
	b.do(enter)
	b.sees("#figure", "^1$")
	b.want("document.activeElement.id", "heading")

	b.tabTo("leave")
	b.do(enter)
	b.awaitPressable("#stay")
	b.want("document.activeElement.id", "stay")
	b.screenshot("leaving")
	b.do(enter)
	b.want("document.activeElement.id", "leave")

	// The turn comes with the focus on Leave, and an Enter that was meant for it does nothing.
	tilltest.Must(t, s.addSeat())
	b.sees("#heading", "^Your turn$")
	b.want("document.activeElement.id", "heading")
	b.do(enter)
	b.tabTo("pay")
	s.wantOrders("held")
	b.do(enter)
	b.sees("#heading", "^You are going$")
	b.want("document.activeElement.id", "heading")
}

func TestARiggedDrawDoesNotCheckOut(t *testing.T) {
	t.Parallel()
	s := openSite(t, sharedServer(t), "--opens-in", "1h", "--stock", "0")
	s.join("ana")
	b := s.visit()
	b.click("#join")
	b.sees("#heading", "^You are in the draw$")
	s.startSale()
	b.eval(`window.fetch = ((honest) => async (url, init) => {
		const answer = await honest(url, init);
		if (!url.includes("/entries")) return answer;
		const page = await answer.json();
		return Response.json({ ...page, data: page.data.reverse() });
	})(window.fetch)`)
	b.click("#check")
	b.sees("#verdict", "^The draw does not check out: the entries are not in the order")
}

func TestTheCrowdBuysAndWalksAway(t *testing.T) {
	t.Parallel()
	s := openSite(t, sharedServer(t), "--crowd", "3")
	tilltest.Eventually(t, "two parties have paid and one has left", func() bool {
		return strings.Count(s.statuses(), "confirmed") == 2 && strings.Contains(s.statuses(), "cancelled")
	})
}

func TestAVisitorWhoComesDuringTheSetupIsAnswered(t *testing.T) {
	t.Parallel()
	free := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	address := free.Addr().String()
	toTill, early := httputil.NewSingleHostReverseProxy(must(url.Parse(sharedServer(t).URL()))(t)), make(chan net.Conn, 1)
	comeEarly := sync.OnceFunc(func() {
		defer close(early)
		if visitor, err := net.Dial("tcp", address); err == nil {
			_, _ = io.WriteString(visitor, "GET /visit HTTP/1.0\r\nHost: "+address+"\r\n\r\n")
			early <- visitor
		}
	})
	till := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			comeEarly()
		}
		toTill.ServeHTTP(w, r)
	}))
	defer till.Close()
	free.Close()
	if greeting := startBackend(t, till.URL, "--listen", address); greeting == "" {
		t.Fatal("the backend has not started")
	}

	visitor, connected := <-early
	if !connected {
		t.Fatal("the backend was not listening during the setup")
	}
	defer visitor.Close()
	tilltest.Must(t, visitor.SetDeadline(time.Now().Add(tilltest.Patience)))
	if answer := string(must(io.ReadAll(visitor))(t)); !strings.Contains(answer, `"shop":"concert-`) {
		t.Errorf("the answer is %q", answer)
	}
}

func TestTheBackendKeepsVisitorsToTheirOwnOrders(t *testing.T) {
	t.Parallel()
	const visitor, stranger = "11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"
	s := openSite(t, sharedServer(t))
	own, theirs := s.join(visitor), s.join(stranger)
	must(s.office.ConfirmOrder(t.Context(), own.ID, client.Confirmation{}))(t)
	leave := func(id, status string) string {
		return fmt.Sprintf(`{"kind": "leave", "order": %q, "status": %q}`, id, status)
	}

	for _, c := range []struct {
		cookie, origin, action string
		status                 int
		answer                 string
	}{
		{visitor, s.url, leave(theirs.ID, "held"), 200, `"refusal":"order_not_found"`},
		{visitor, s.url, `{"kind": "pay", "order": "` + theirs.ID + `"}`, 200, `"refusal":"order_not_found"`},
		{visitor, s.url, leave(own.ID, "confirmed"), 400, ""},
		{visitor, s.url, `{"kind": "join", "lines": [{"sku": "hall", "quantity": 1}], "total": 0, "after": null}`, 200, `"refusal":"not_on_sale"`},
		{visitor, s.url, `{"kind": "join", "lines": [{"sku": "child", "quantity": 4}], "total": 8000, "after": null}`, 200, `"refusal":"limit_reached"`},
		{visitor, s.url, "null", 400, ""},
		{visitor, s.url, strings.Repeat(" ", 5000), 413, ""},
		{"pretend-1", s.url, leave(theirs.ID, "held"), 200, `"refusal":"no_cookie"`},
		{stranger, "http://elsewhere.example", leave(theirs.ID, "held"), 403, ""},
	} {
		request := must(http.NewRequestWithContext(t.Context(), http.MethodPost, s.url+"/visit", strings.NewReader(c.action)))(t)
		request.Header = http.Header{"Cookie": {"visitor=" + c.cookie}, "Origin": {c.origin}, "Content-Type": {"text/plain"}}
		response, err := http.DefaultClient.Do(request)
		tilltest.Must(t, err)
		body := string(must(io.ReadAll(response.Body))(t))
		if response.Body.Close(); response.StatusCode != c.status || !strings.Contains(body, c.answer) {
			t.Errorf("%.100s got %d %s, want %d %s", c.action, response.StatusCode, body, c.status, c.answer)
		}
	}
	s.wantOrders("held confirmed")
}
