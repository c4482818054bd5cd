package storefront_test

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"till/client"
	"till/internal/service/tilltest"
	"till/sdk/nodetest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

var shared struct {
	sync.Once
	server *tilltest.Server
}

func sharedServer(t *testing.T) *tilltest.Server {
	shared.Do(func() {
		lasting := tilltest.ForPackage(t)
		shared.server = tilltest.NewStores(lasting).Serve(lasting)
	})
	return shared.server
}

// A site is a running storefront, behind a proxy that can meddle with visitors' actions.
type site struct {
	t      *testing.T
	url    string
	office *client.ShopClient
	meddle atomic.Pointer[meddler] // With the next action only.
}

// A meddler stands in for the network. It may pass the action on, and returns whether its answer arrives.
type meddler func(passOn func()) (answered bool)

// startBackend does as `make storefront` does, and returns its greeting. By default the sale is on, with no crowd.
func startBackend(t *testing.T, tillURL string, flags ...string) string {
	nodetest.Build(t, "examples/storefront/dist/main.js")
	args := append([]string{"examples/storefront/dist/main.js", "--listen", "127.0.0.1:0", "--opens-in", "0", "--crowd", "0"}, flags...)
	backend := nodetest.Command(t, nodetest.Path("."), []string{"TILL_URL=" + tillURL, "TILL_ADMIN_KEY=" + tilltest.AdminKey}, "node", args...)
	backend.Stderr = t.Output()
	printed := must(backend.StdoutPipe())(t)
	tilltest.Must(t, backend.Start())
	t.Cleanup(func() { _ = backend.Wait() }) // The end of the test has killed it.
	greeting, _ := bufio.NewReader(printed).ReadString('\n')
	return greeting
}

func openSite(t *testing.T, server *tilltest.Server, flags ...string) *site {
	greeting := startBackend(t, server.URL(), flags...)
	told := regexp.MustCompile(`^Open (\S+) .* the shop (\S+)\.`).FindStringSubmatch(greeting)
	if told == nil {
		t.Fatalf("the backend printed %q", greeting)
	}
	s := &site{t: t, office: server.Client.Shop(told[2])}
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(told[1]))(t))
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	front := httptest.NewServer(s.meddling(proxy))
	t.Cleanup(front.Close)
	s.url = front.URL
	return s
}

func (s *site) meddling(proxy http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var meddle *meddler
		if r.Method == http.MethodPost {
			meddle = s.meddle.Swap(nil)
		}
		if meddle == nil {
			proxy.ServeHTTP(w, r)
			return
		}
		body, _ := io.ReadAll(r.Body)
		action, answer := r.Clone(s.t.Context()), httptest.NewRecorder()
		action.Body = io.NopCloser(bytes.NewReader(body))
		if !(*meddle)(func() { proxy.ServeHTTP(answer, action) }) {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		_, _ = answer.Body.WriteTo(w)
	}
}

func (s *site) onNextAction(meddle meddler) { s.meddle.Store(&meddle) }

func (s *site) loseNextAnswer() {
	s.onNextAction(func(passOn func()) bool {
		passOn()
		return false
	})
}

// beforeNextAction makes a change after the visitor has pressed, and before the backend hears of it.
func (s *site) beforeNextAction(change func() error) {
	s.onNextAction(func(passOn func()) bool {
		if err := change(); err != nil {
			s.t.Error(err)
		}
		passOn()
		return true
	})
}

// visit opens the page as a new visitor.
func (s *site) visit() *tab { return s.open(newVisitor(s.t)) }

func (s *site) open(b *tab) *tab {
	b.do(chromedp.Navigate(s.url))
	return b
}

func (s *site) patchTickets(patch client.ItemPatch) (err error) {
	for _, sku := range []string{"adult", "child"} {
		if _, err = s.office.PatchItem(s.t.Context(), sku, patch); err != nil {
			break
		}
	}
	return err
}

func (s *site) startSale() {
	tilltest.Must(s.t, s.patchTickets(client.ItemPatch{StartsAt: new(time.Now())}))
}

func (s *site) addSeat() error {
	_, err := s.office.AdjustStock(s.t.Context(), "hall", client.StockAdjustment{Add: new(int64(1))})
	return err
}

// join puts somebody else in the waitlist, for one seat.
func (s *site) join(customer string) *client.Order {
	return must(s.office.PlaceOrder(s.t.Context(), client.NewOrder{
		Customer: customer, Lines: []client.Quantity{{SKU: "adult", Quantity: 1}}, Payment: client.PaymentExternal, HoldSeconds: 600, WaitSeconds: 600,
	}))(s.t)
}

// orders returns all of the shop's, newest first.
func (s *site) orders() (orders []*client.Order) {
	for order, err := range s.office.Orders(s.t.Context(), client.OrderQuery{}) {
		orders = append(orders, must(order, err)(s.t))
	}
	return orders
}

func (s *site) statuses() string {
	var statuses []string
	for _, order := range s.orders() {
		statuses = append(statuses, string(order.Status))
	}
	return strings.Join(statuses, " ")
}

func (s *site) wantOrders(statuses string) {
	s.t.Helper()
	if got := s.statuses(); got != statuses {
		s.t.Fatalf("the shop's orders are %q, want %q", got, statuses)
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		tilltest.Must(t, err)
		return value
	}
}
