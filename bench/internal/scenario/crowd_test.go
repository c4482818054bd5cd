package scenario

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const soldOutBody = `{"code":"sold_out"}`

func record(t *testing.T, c *Crowd, call Call, status int, body string, want Outcome) {
	t.Helper()
	if got, err := c.Record(call, status, []byte(body)); got != want || err != nil {
		t.Fatalf("status %d is %q, %v; want %q", status, got, err, want)
	}
}

// booksOf returns the books of a shop with one customer that has sold some of its stock.
func booksOf(stock, sold int64) Books {
	return Books{
		Items:  map[string]*ItemBooks{"item-0": {Available: stock - sold, Sold: sold, LedgerUnits: sold}},
		Points: OpeningPoints - 100*sold, LedgerOrders: sold, LedgerTotal: 100 * sold,
	}
}

func TestEachKindOfErrorInTheBooksIsFound(t *testing.T) {
	c := NewCrowd(HotItem, oneItem(10), 1)
	for range 3 {
		record(t, c, c.Next(), 201, "", Accepted)
	}
	if found := c.Differences(booksOf(10, 3)); found != nil {
		t.Fatalf("true books differ: %q", found)
	}
	for want, falsify := range map[string]func(*Books){
		"orders in the ledger: the service has 2, its answers add up to 3": func(b *Books) { b.LedgerOrders-- },
		"takings in the ledger":      func(b *Books) { b.LedgerTotal++ },
		"customers' points":          func(b *Books) { b.Points -= 100 },
		"item-0 available":           func(b *Books) { b.Items["item-0"].Available++ },
		"item-0 held":                func(b *Books) { b.Items["item-0"].Held++ },
		"item-0 sold":                func(b *Books) { b.Items["item-0"].Sold++ },
		"item-0 units in the ledger": func(b *Books) { b.Items["item-0"].LedgerUnits-- },
		"item-0 is missing":          func(b *Books) { clear(b.Items) },
	} {
		books := booksOf(10, 3)
		falsify(&books)
		if found := c.Differences(books); len(found) != 1 || !strings.HasPrefix(found[0], want) {
			t.Errorf("found %q, want %q", found, want)
		}
	}
}

func TestBooksThatAgreeWithWrongAnswersStillDiffer(t *testing.T) {
	oversold := NewCrowd(HotItem, oneItem(1), 1)
	record(t, oversold, oversold.Next(), 201, "", Accepted)
	record(t, oversold, oversold.Next(), 201, "", Accepted)
	if found := oversold.Differences(booksOf(1, 2)); !slices.Equal(found, []string{"item-0 is oversold by 1"}) {
		t.Errorf("two sales of one unit: %q", found)
	}

	undersold := NewCrowd(HotItem, oneItem(1), 1)
	record(t, undersold, undersold.Next(), 409, soldOutBody, Refused)
	if found := undersold.Differences(booksOf(1, 0)); len(found) != 1 {
		t.Errorf("a refusal with stock left: %q", found)
	}
}

func TestARetryCountsOnceWhicheverCopyIsAnswered(t *testing.T) {
	c := NewCrowd(HotItem, oneItem(10), 1)
	call := c.Next()
	record(t, c, call, 503, "", Unavailable)
	record(t, c, call, 0, "", NoAnswer)
	record(t, c, Call{Route: ListItems}, 503, "", Unavailable)
	if unsettled := c.TakeUnsettled(); !slices.Equal(unsettled, []Call{call, call}) {
		t.Fatalf("unsettled: %v", unsettled)
	}
	record(t, c, call, 201, "", Accepted)
	record(t, c, call, 201, "", Replayed)
	if c.Differences(booksOf(10, 1)) != nil || c.Differences(booksOf(10, 2)) == nil {
		t.Error("the books must show the order once")
	}
}

func TestAnAnswerThatNoScenarioExpectsIsAnError(t *testing.T) {
	c := NewCrowd(HotItem, oneItem(10), 1)
	for status, code := range map[int]string{400: "invalid_request", 401: "unauthorized", 409: "insufficient_points", 500: "internal"} {
		if _, err := c.Record(c.Next(), status, fmt.Appendf(nil, `{"code":%q}`, code)); err == nil || !strings.Contains(err.Error(), code) {
			t.Errorf("%d %s: %v", status, code, err)
		}
	}
}

func crowdOf(t *testing.T, name string) *Crowd {
	t.Helper()
	s, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return NewCrowd(s, s.Items(0), 100)
}

func TestTheStormSendsEachOrderFourTimes(t *testing.T) {
	c, copies := crowdOf(t, "retry-storm"), map[Call]int{}
	for range 4 * 3000 {
		copies[c.Next()]++
	}
	for key := uint64(1); key < 2000; key++ {
		if n := copies[c.buyOne(key)]; n != 4 {
			t.Fatalf("order %d was sent %d times", key, n)
		}
	}
}

func TestAHoldIsConfirmedUnderItsOwnID(t *testing.T) {
	c := crowdOf(t, "hold-confirm")
	record(t, c, c.Next(), 201, `{"id":"abc"}`, Accepted)
	if got := *c.books.Items["item-0"]; got != (ItemBooks{Available: ampleStock - 1, Held: 1}) {
		t.Errorf("after the hold: %+v", got)
	}
	confirm := c.Next()
	if path := string(confirm.AppendPath(nil)); path != "/orders/abc/confirm" {
		t.Errorf("then came %s", path)
	}
	record(t, c, confirm, 200, "", Accepted)
	if diff := cmp.Diff(booksOf(ampleStock, 1).Items, c.books.Items); diff != "" {
		t.Error(diff)
	}
}

func TestTheCafeMixesItsRoutesAndFavoursAFewItems(t *testing.T) {
	c, routes, items := crowdOf(t, "cafe"), map[Route]int{}, map[uint16]int{}
	for range 10_000 {
		call := c.Next()
		if routes[call.Route]++; call.Route == Order {
			items[call.cart[0].item]++
		}
	}
	for route, want := range map[Route]int{ListItems: 4000, Ranking: 1000, TopUp: 1000, Order: 4000} {
		if got := routes[route]; got < want-200 || got > want+200 {
			t.Errorf("%d calls of %s, want about %d", got, route.Pattern(), want)
		}
	}
	if len(items) != menuLength || items[0] < 8*items[9] {
		t.Errorf("not Zipf over the whole menu: %v", items)
	}
}

func TestEachOrderOfABatchIsBookedByItsOwnResult(t *testing.T) {
	const created, unknown = `{"status":201,"order":{}}`, `{"status":503,"problem":{"status":503}}`
	answer := func(results ...string) string { return `{"data":[` + strings.Join(results, ",") + `]}` }
	results := slices.Repeat([]string{created}, BatchSize)
	c := crowdOf(t, "batch")
	record(t, c, c.Next(), 200, answer(results...), Accepted)

	second := c.Next()
	results[7] = unknown
	record(t, c, second, 200, answer(results...), Unavailable)
	unsettled := c.TakeUnsettled()
	if c.Orders() != 2*BatchSize-1 || !slices.Equal(unsettled, []Call{c.buyOne(BatchSize + 7)}) {
		t.Fatalf("%d orders, and unsettled: %v", c.Orders(), unsettled)
	}
	alone := strings.TrimSuffix(string(unsettled[0].AppendBody(nil)), "}")
	if batch := string(second.AppendBody(nil)); !strings.Contains(batch, alone+`,"idempotency_key":"key-107"}`) {
		t.Errorf("the retry %s is not in its batch %s", alone, batch)
	}

	results[7] = `{"status":400,"problem":{}}`
	for _, wrong := range []string{answer(results...), answer(results[8:]...), "{"} {
		if _, err := c.Record(c.Next(), 200, []byte(wrong)); err == nil {
			t.Errorf("took the answer %s", wrong)
		}
	}
}

func TestRevisitsGoRoundEveryOrderAndCheckTheAnswer(t *testing.T) {
	const orders = 50
	for name, want := range map[string]Outcome{"repeats": Replayed, "order-reads": Read} {
		c := crowdOf(t, name)
		for n := range orders {
			record(t, c, c.Next(), 201, fmt.Sprintf(`{"id":"<%d>"}`, n), Accepted)
		}
		if err := c.Revisit(); err != nil {
			t.Fatal(err)
		}
		seen := map[uint64]bool{}
		for range orders {
			call := c.Next()
			seen[call.key] = true
			record(t, c, call, 200, fmt.Sprintf(`{"id":"<%d>"}`, call.key), want)
		}
		if len(seen) != orders || c.Orders() != orders {
			t.Errorf("%s: came back to %d of %d orders", name, len(seen), c.Orders())
		}
		if _, err := c.Record(c.Next(), 200, []byte(`{"id":"another"}`)); err == nil {
			t.Errorf("%s: took another order for the one it asked for", name)
		}
	}
}

func TestCheckoutsCatchALimitThatIsNotKeptOrIsTooTight(t *testing.T) {
	c, routes := crowdOf(t, "card-checkout"), map[Route]int{}
	for range 2000 { // A shop that refuses nobody.
		call := c.Next()
		routes[call.Route]++
		record(t, c, call, 201, `{"id":"abc"}`, Accepted)
	}
	if routes[Hold] != 1000 || routes[Cancel] < 100 || routes[Cancel] > 200 || c.Orders() != int64(routes[Confirm]) {
		t.Errorf("%d orders from the calls %v", c.Orders(), routes)
	}
	if found := c.Differences(c.books); len(found) != 1 || !strings.HasSuffix(found[0], "more than their limit") {
		t.Errorf("found %q", found)
	}

	c = crowdOf(t, "card-checkout")
	for checkout := range greedyEvery {
		_, err := c.Record(c.Next(), 409, []byte(`{"code":"limit_reached"}`))
		if triesTwice := checkout >= greedyEvery-2; triesTwice != (err == nil) {
			t.Errorf("refusing checkout %d: %v", checkout, err)
		}
	}
}

func TestACheckoutHoldsSeveralItemsAndThenPays(t *testing.T) {
	c := NewCrowd(Checkout, Checkout.Items(0), 0)
	sizes := map[int]bool{}
	for range 100 {
		hold := c.Next()
		body := string(hold.AppendBody(nil))
		sizes[strings.Count(body, `"sku"`)] = true
		record(t, c, hold, 201, `{"id": "cart"}`, Accepted)
		confirm := c.Next()
		record(t, c, confirm, 200, "", Accepted)
		if paid := string(confirm.AppendBody(nil)); !strings.Contains(body, `"reference":"`) || !strings.Contains(paid, `"payment_reference":"`) {
			t.Fatalf("held with %s, and paid with %s", body, paid)
		}
	}
	if want := (map[int]bool{1: true, 2: true, 3: true, 4: true, 5: true}); !cmp.Equal(sizes, want) || c.Orders() != 100 {
		t.Errorf("%d orders, in carts of %v", c.Orders(), sizes)
	}
}

func TestOnlyAnItemThatSoldLessMayBeMissingFromTheRanking(t *testing.T) {
	c := NewCrowd(HotItem, oneItem(10), 1)
	for range 3 {
		record(t, c, c.Next(), 201, "", Accepted)
	}
	for least, differences := range map[int64]int{0: 1, 2: 1, 3: 0} {
		books := booksOf(10, 3)
		books.Items["item-0"].LedgerUnits, books.LeastRanked = 0, least
		if found := c.Differences(books); len(found) != differences {
			t.Errorf("with a ranking that ends at %d units, found %q", least, found)
		}
	}
}
