package console_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"till/internal/service"
	"till/internal/service/tilltest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

const markup = `<img src=x onerror=alert(1)><b>녹차</b>`

var (
	shared struct {
		sync.Mutex
		stores *tilltest.Stores
		server *tilltest.Server
	}
	serial atomic.Int64
)

func sharedServer(t *testing.T) *tilltest.Server {
	shared.Lock()
	defer shared.Unlock()
	if shared.server == nil {
		shared.stores = tilltest.NewStores(tilltest.ForPackage(t))
		shared.server = shared.stores.Serve(tilltest.ForPackage(t), func(config *service.Config) { config.WebhooksAllowPrivate = true })
	}
	return shared.server
}

// A cafe is a test's own sync shop, which sells 50 lattes at $4.50.
type cafe struct {
	t       *testing.T
	id      string
	server  *tilltest.Server
	network *network
}

func newCafe(t *testing.T) *cafe { return newCafeOn(t, sharedServer(t)) }

func newCafeOn(t *testing.T, server *tilltest.Server) *cafe {
	c := &cafe{t, fmt.Sprint("cafe-", serial.Add(1)), server, newNetwork(t, server.URL())}
	c.call("PUT", "", `{"durability": "sync", "currency": "USD"}`).Want(201)
	c.call("PUT", "/items/latte", `{"name": "Latte", "price": 450, "initial_stock": 50}`).Want(201)
	return c
}

func (c *cafe) call(method, path, body string) *tilltest.Response {
	c.t.Helper()
	return c.server.Call(c.t, tilltest.Request{Method: method, Path: "/v1/shops/" + c.id + path, Body: body, Key: fmt.Sprint(serial.Add(1))})
}

// order returns the id of a new order, which has any further members of JSON.
func (c *cafe) order(customer, sku string, quantity int, more ...string) string {
	c.t.Helper()
	body := fmt.Sprintf(`{"customer": %q, "payment": "external", "lines": [{"sku": %q, "quantity": %d}]`, customer, sku, quantity)
	members := append([]string{body}, more...)
	return c.call("POST", "/orders", strings.Join(members, ", ")+"}").Want(201).Text("id")
}

func (c *cafe) key(scope string) string {
	c.t.Helper()
	return c.call("POST", "/keys", fmt.Sprintf(`{"scope": %q, "name": "the %s desk"}`, scope, scope)).Want(201).Text("secret")
}

// open follows a link to one of the café's views, such as "/items", and signs in as the admin.
func (c *cafe) open(view string) *tab {
	c.t.Helper()
	return c.openWith(tilltest.AdminKey, view)
}

func (c *cafe) openWith(key, view string) *tab {
	c.t.Helper()
	b := newTab(c.t)
	b.do(chromedp.Navigate(c.network.url + "/console#" + c.id + view))
	b.signIn(key)
	b.sees("#bar", "Sign out")
	return b
}

func (b *tab) signIn(key string) {
	b.t.Helper()
	b.focus("Admin key")
	b.eval(fmt.Sprintf("document.activeElement.value = %q", key))
	b.press(kb.Enter)
}

// visit goes to another view of the same shop, as a pasted link does.
func (b *tab) visit(view string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`location.hash = location.hash.split(/[/?]/)[0] + %q`, view))
}
