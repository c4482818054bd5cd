package console_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/device"
	"github.com/chromedp/chromedp/kb"

	"till/service"
	"till/service/tilltest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

const markup = `<img src=x onerror=alert(1)><b>녹차</b>`

// chartedOrders reports whether the area under the chart's line comes to so many orders.
const chartedOrders = `(want) => {
	const top = Number(document.getElementById("chart-top").textContent);
	const points = document.getElementById("chart-line").getAttribute("d").slice(1).split("L").map((point) => point.split(" "));
	const area = points.slice(1).reduce((sum, [x, y], i) => sum + (x - points[i][0]) * top * (1 - y / 100), 0);
	return Math.abs(area - want) < 0.01;
}`

type cafe struct {
	*tilltest.Server
	t      *testing.T
	stores *tilltest.Stores
	keys   int
}

func newCafe(t *testing.T) *cafe {
	c := &cafe{t: t, stores: tilltest.NewStores(t)}
	c.Server = c.stores.Serve(t, func(config *service.Config) { config.WebhooksAllowPrivate = true })
	c.call("PUT", "", `{"durability": "sync"}`).Want(201)
	c.call("PUT", "/items/latte", `{"name": "Latte", "price": 450, "initial_stock": 50, "limit_per_customer": 40}`).Want(201)
	c.call("PUT", "/items/a%2Fb%20%23c", `{"name": "`+markup+`", "price": 1, "initial_stock": 1, "product": "odd"}`).Want(201)
	return c
}

func (c *cafe) call(method, path, body string) *tilltest.Response {
	c.t.Helper()
	c.keys++
	return c.Call(c.t, tilltest.Request{Method: method, Path: "/v1/shops/cafe" + path, Body: body, Key: fmt.Sprint(c.keys)})
}

func (c *cafe) order(customer, sku string, quantity int) (id string) {
	body := fmt.Sprintf(`{"customer": %q, "payment": "external", "lines": [{"sku": %q, "quantity": %d}]}`, customer, sku, quantity)
	return c.call("POST", "/orders", body).Want(201).Text("id")
}

func (b *browser) signIn(address, key string) {
	b.t.Helper()
	b.do(chromedp.Navigate(address + "/console"))
	b.sees("h2", "Sign in")
	b.press(key + kb.Enter)
}

func TestAnOperatorRunsASaleByKeyboard(t *testing.T) {
	t.Parallel()
	c, b := newCafe(t), newBrowser(t)
	c.Call(t, tilltest.Request{Method: "PUT", Path: "/v1/shops/books"}).Want(201)
	b.do(chromedp.EmulateViewport(1280, 800))
	b.signIn(c.URL(), "wrong")
	b.sees("#sign-in", "not accepted")
	b.signIn(c.URL(), tilltest.AdminKey)
	b.sees(".empty", "No items")
	c.Call(t, tilltest.Request{Method: "PUT", Path: "/v1/shops/later"}).Want(201)
	b.press(kb.ArrowDown) // From books to the café.
	b.sees("#items", "50 left")
	b.sees("#decider", "Redis")
	b.sees("#lag", "0 events")
	b.sees("#rate", "0")

	id := c.order("ana", "latte", 3)
	c.order(markup, "a/b #c", 1)
	b.sees("#orders-today", "2")
	b.waitFor(chartedOrders, 2)
	b.sees("#ranking li:first-child", "Latte")
	b.sees("#items", "sold out")
	for _, list := range []string{"#items", "#ranking", "#orders"} {
		b.sees(list, markup)
	}

	b.tabTo("Add stock: Latte")
	b.press(kb.Enter + "-99" + kb.Enter)
	b.sees("#stock-dialog .error", "range")
	b.press(kb.Escape + kb.Enter + "10" + kb.Tab + "delivery" + kb.Enter)
	b.sees("#items", "57 left")
	b.tabTo("Pause: Latte")
	b.press(kb.Enter)
	b.sees("#items", "paused")
	c.call("GET", "/items/latte", "").Want(200, `{"active": false, "available": 57, "limit_per_customer": 40}`)
	b.press(kb.Enter) // The focus has stayed on the button.
	b.sees("#notice", "no longer paused")

	b.tabTo("Order id")
	b.press(id + kb.Enter)
	b.sees("#orders li:only-child", "ana")
	b.tabTo("ana")
	b.press(kb.Enter)
	b.sees("#order-dialog", id)
	b.tabTo("Units of latte")
	b.press(kb.ArrowUp + kb.ArrowUp + kb.Enter)
	b.sees("#orders", "part refunded")
	c.call("GET", "/items/latte", "").Want(200, `{"active": true, "available": 59, "sold": 1}`)

	b.waitFor(`() => [...document.getElementById("shop")].map((o) => o.value + (o.selected ? "*" : "")).join() === "books,cafe*,later"`)
	c.stores.Redis.Kill()
	b.sees("#decider", "Postgres")
	b.do(chromedp.Reload())
	b.sees("#items", "59 left")
	if foreign := b.eval(`performance.getEntriesByType("resource").map((r) => r.name).filter((url) => !url.startsWith(origin))`); foreign != "" {
		t.Errorf("the page loaded %s", foreign)
	}
	b.tabTo("Sign out")
	b.press(kb.Enter)
	b.sees("h2", "Sign in")
	if left := b.eval(`sessionStorage.length + " " + document.body.textContent.includes("Latte")`); left != "0 false" {
		t.Errorf("stored keys, and whether the shop's data is left: %s", left)
	}
}

// losingProxy passes requests on to the server, and loses the answer to the first POST.
func losingProxy(t *testing.T, server string) string {
	target, err := url.Parse(server)
	tilltest.Must(t, err)
	var lost atomic.Bool
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(response *http.Response) error {
		if response.Request.Method == http.MethodPost && !lost.Swap(true) {
			return http.ErrHandlerTimeout
		}
		return nil
	}
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	return front.URL
}

func TestOnAPhoneWithScopedKeysAndAPoorConnection(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	for i := range 25 {
		c.call("PUT", fmt.Sprintf("/items/z%02d", i), `{"name": "`+strings.Repeat("W", 256)+`", "price": 1, "unlimited": true}`).Want(201)
	}
	receiver := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(receiver.Close)
	c.call("POST", "/webhooks", `{"url": "`+receiver.URL+`/token"}`).Want(201)
	c.order(strings.Repeat("W", 128), "z00", 1)
	address, b := losingProxy(t, c.URL()), newBrowser(t)
	b.do(chromedp.Emulate(device.IPhoneSE))

	manager := c.call("POST", "/keys", `{"scope": "manage"}`).Want(201)
	b.signIn(address, manager.Text("secret"))
	b.sees("#webhook-health", "1 failing")
	b.sees("#webhooks", "404")
	b.sees("#ranking", "WWW")
	b.sees("#orders", "WWW")
	b.tap("#next")
	b.sees("#items li:last-child", "z24")
	if widths := b.eval(`document.documentElement.scrollWidth + " " + innerWidth`); widths != "320 320" {
		t.Errorf("the page and the screen are %s wide", widths)
	}
	b.tap("#find-item input")
	b.press("odd" + kb.Enter)
	b.sees("#items li:only-child", markup)
	b.tap(`#items [data-part="add"]`)
	b.sees("#stock-dialog", markup)
	b.press("5" + kb.Enter)
	b.sees("#stock-dialog .error", "It may have worked")
	b.screenshot("phone")
	b.tap("#stock-dialog .primary")
	b.sees("#notice", "now has 6 left")
	c.call("GET", "/items/a%2Fb%20%23c", "").Want(200, `{"available": 6}`)

	c.call("DELETE", "/keys/"+manager.Text("id"), "").Want(204)
	b.sees("#sign-in", "no longer accepted")
	b.press(c.call("POST", "/keys", `{"scope": "read"}`).Want(201).Text("secret") + kb.Enter)
	b.sees("#webhook-lag", "needs a manage key")
	b.tap(`#items li:first-child [data-part="pause"]`)
	b.sees("#notice", "needs a manage key")
	c.Stop()
	b.sees("#trouble", "till did not answer")
}

func TestOnlyTheConsolesFilesAreServed(t *testing.T) {
	t.Parallel()
	srv := tilltest.NewStores(t).Serve(t)
	for _, path := range []string{"/console", "/console/", "/console/main.js"} {
		response, err := http.Get(srv.URL() + path)
		tilltest.Must(t, err)
		response.Body.Close()
		if policy := response.Header.Get("Content-Security-Policy"); response.StatusCode != http.StatusOK || !strings.HasPrefix(policy, "default-src 'none'") {
			t.Errorf("%s: %s, with the policy %q", path, response.Status, policy)
		}
	}
	for _, path := range []string{"/console/missing.js", "/console/..%2Fconsole.go"} {
		srv.Call(t, tilltest.Request{Method: "GET", Path: path}).Want(404)
	}
}
