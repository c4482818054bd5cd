package client_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"till/client"
	"till/internal/service/tilltest"
)

// TestEveryOperationAndFieldOfTheAPI goes by the server's own description, so it fails when the
// API gains a route that the client lacks, or an answer gains a field.
func TestEveryOperationAndFieldOfTheAPI(t *testing.T) {
	t.Parallel()
	tour := &tour{T: t}
	till := connect(t, client.Config{Transport: tour})
	shop := till.Shop("tour")
	tour.shops(till, shop)
	tour.items(shop)
	tour.orders(shop)
	tour.reports(shop)
	tour.keys(shop)
	tour.webhooks(shop)
	tour.waitlist(shop)
	tour.draw(shop)
	tour.money(shop)
	tour.catalogue(shop)
	tour.sale(shop)
	tour.locations(shop)
	tour.locationReports(shop)
	tour.serviceKeys(till)
	tour.recovery(till, shop)
	want(t, "the shop's first row", slices.ContainsFunc(collect(t, shop.Trail(t.Context())), func(r *client.TrailRow) bool { return r.Action == "shop.created" }), true)
	tour.deleting(shop)
	want(t, "its last", slices.ContainsFunc(collect(t, till.Trail(t.Context())), func(r *client.TrailRow) bool { return r.Action == "shop.deleted" }), true)

	spec := must(openapi3.NewLoader().LoadFromData(must(till.OpenAPI(t.Context()))(t)))(t)
	for path, item := range spec.Paths.Map() {
		for method := range item.Operations() {
			pattern := regexp.MustCompile("^" + method + " " + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "[^/]+") + "$")
			forBrowsers := strings.HasPrefix(path, "/console") || method == http.MethodHead
			if !forBrowsers && !slices.ContainsFunc(tour.called, pattern.MatchString) {
				t.Errorf("no method of the client called %s %s", method, path)
			}
		}
	}
}

// A tour calls each method, and keeps the last answer to compare with what the method returned.
type tour struct {
	*testing.T
	mu     sync.Mutex
	called []string
	answer []byte
}

func (t *tour) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.called = append(t.called, request.Method+" "+request.URL.EscapedPath())
	t.answer, err = io.ReadAll(response.Body)
	response.Body = io.NopCloser(bytes.NewReader(t.answer))
	return response, err
}

// whole requires that a value holds all of the last answer.
func whole[T any](value T, err error) func(*tour) T {
	return func(t *tour) T {
		t.Helper()
		tilltest.Must(t, err)
		var sent, kept any
		tilltest.Must(t, json.Unmarshal(t.answer, &sent))
		tilltest.Must(t, json.Unmarshal(must(json.Marshal(value))(t), &kept))
		want(t, fmt.Sprintf("what a %T keeps", value), withoutZeros(kept), withoutZeros(sent))
		return value
	}
}

func wholeList[T any](t *tour, list []T) []T {
	t.Helper()
	whole(map[string]any{"data": list}, nil)(t)
	return list
}

// withoutZeros drops the fields that Go does not tell from absent ones.
func withoutZeros(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			if member == nil || member == false || member == "" || member == 0.0 {
				delete(value, name)
			} else {
				withoutZeros(member)
			}
		}
	case []any:
		for _, element := range value {
			withoutZeros(element)
		}
	}
	return value
}

func (t *tour) shops(till *client.Client, shop *client.ShopClient) {
	ctx := t.Context()
	tilltest.Must(t, till.Ping(ctx))
	tilltest.Must(t, till.Ready(ctx))
	settings := client.ShopSettings{Durability: client.Sync, TimeZone: "Asia/Seoul", DayStartsAt: "02:00", RankingDays: 3, KeyRetentionHours: 48, Currency: "KRW", CurrencyDecimals: new(0)}
	want(t, "settings", whole(shop.Create(ctx, settings))(t).ShopSettings, settings)
	wantFailure(t, errOf(shop.Create(ctx, client.ShopSettings{})), client.ErrSettingsDiffer)
	want(t, "ranking days", whole(shop.Change(ctx, client.ShopChange{RankingDays: 5}))(t).RankingDays, 5)
	want(t, "decimals", whole(shop.Change(ctx, client.ShopChange{CurrencyDecimals: new(2)}))(t).CurrencyDecimals, new(2))
	want(t, "selling", whole(shop.Get(ctx))(t).Status.Selling, true)
	want(t, "id", whole(shop.Get(ctx))(t).ID, "tour")
	want(t, "listed", slices.ContainsFunc(collect(t, till.Shops(ctx)), func(s *client.Shop) bool { return s.ID == "tour" }), true)
}

func (t *tour) items(shop *client.ShopClient) {
	ctx := t.Context()
	from, until := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC), time.Date(2120, 1, 2, 3, 4, 5, 0, time.UTC)
	shoe := client.ItemDefinition{
		Name: "Shoe", Price: 10, Product: "footwear", InitialStock: 20, Active: new(true), LimitPerCustomer: new(int64(9)),
		LimitGroup: "drop", StartsAt: &from, EndsAt: &until, RestockTo: new(int64(5)), Waitlist: "shoes", KeepSeconds: new(int64(60)),
	}
	want(t, "definition", whole(shop.SaveItem(ctx, "shoe", shoe))(t).ItemDefinition, shoe)
	tea := whole(shop.SaveItem(ctx, "tea", client.ItemDefinition{Name: "Tea", Unlimited: true, Active: new(false)}))(t)
	want(t, "an inactive item without a limit", []any{tea.Available, *tea.Active}, []any{(*int64)(nil), false})

	want(t, "added", *whole(shop.AdjustStock(ctx, "shoe", client.StockAdjustment{Add: new(int64(5)), Reason: "delivery"}))(t).Available, 25)
	wantFailure(t, errOf(shop.AdjustStock(ctx, "shoe", client.StockAdjustment{Set: new(int64(0)), Expect: new(int64(0))})), client.ErrStockChanged)
	want(t, "read", *whole(shop.Item(ctx, "shoe"))(t).Available, 25)
	tilltest.Eventually(t, "the list has the product", func() bool {
		return len(wholeList(t, collect(t, shop.Items(ctx, client.ItemQuery{Product: "footwear"})))) == 1
	})

	want(t, "topped up", whole(shop.AdjustPoints(ctx, "ana", client.PointsAdjustment{Amount: 100, Reason: "gift"}))(t).Points, 100)
	want(t, "balance", whole(shop.Balance(ctx, "ana"))(t).Points, 100)
}

func (t *tour) orders(shop *client.ShopClient) {
	ctx := t.Context()
	hold := whole(shop.PlaceOrder(ctx, client.NewOrder{
		IdempotencyKey: "cart", Customer: "ana", Lines: shoes(3), Payment: client.PaymentPoints,
		HoldSeconds: 60, ExpectedTotal: new(int64(30)), Reference: "web",
	}))(t)
	want(t, "status", hold.Status, client.OrderHeld)
	want(t, "extended", whole(shop.ExtendOrder(ctx, hold.ID, client.Extension{HoldSeconds: 600}))(t).ExpiresAt.After(hold.ExpiresAt), true)
	want(t, "paid", whole(shop.ConfirmOrder(ctx, hold.ID, client.Confirmation{PaymentReference: "ch_1"}))(t).PaymentReference, "ch_1")

	problem, _ := errors.AsType[*client.Problem](errOf(shop.CancelOrder(ctx, hold.ID, client.Cancellation{IfStatus: client.OrderHeld})))
	want(t, "the status in the way", whole(problem, nil)(t).OrderStatus, client.OrderConfirmed)

	refund := whole(shop.RefundOrder(ctx, hold.ID, client.NewRefund{Lines: shoes(1), Restock: new(false), Reason: "worn"}))(t).Refunds[0]
	want(t, "refund", refund, client.Refund{Lines: shoes(1), Amount: 10, Total: 10, Points: 10, Reason: "worn", At: refund.At})
	want(t, "cancelled", whole(shop.CancelOrder(ctx, hold.ID, client.Cancellation{IfStatus: client.OrderConfirmed}))(t).Status, client.OrderRefunded)
	want(t, "refunds", len(whole(shop.Order(ctx, hold.ID))(t).Refunds), 2)

	for _, result := range shop.PlaceOrders(ctx, crowd(2)) {
		placed := must(result.Order, result.Err)(t)
		want(t, "an order of a batch", placed, must(shop.Order(ctx, placed.ID))(t))
	}
	for query, count := range map[client.OrderQuery]int{
		{}: 3, {Customer: "1"}: 1, {Reference: "web"}: 1, {IdempotencyKey: "cart"}: 1, {Status: client.OrderConfirmed}: 2,
		{From: "2020-01-01"}: 3, {From: "2220-01-01"}: 0, {To: "2020-01-01"}: 0,
	} {
		want(t, fmt.Sprintf("orders with %+v", query), len(collect(t, shop.Orders(ctx, query))), count)
	}
}

func (t *tour) reports(shop *client.ShopClient) {
	ctx := t.Context()
	want(t, "ranking", whole(shop.Ranking(ctx, client.RankingQuery{Limit: 1}))(t).Ranks, []client.Rank{{Rank: 1, SKU: "shoe", Name: "Shoe", Units: 2}})
	want(t, "ranks long ago", len(whole(shop.Ranking(ctx, client.RankingQuery{From: "2020-01-01", To: "2020-01-02"}))(t).Ranks), 0)
	today := whole(shop.Ranking(ctx, client.RankingQuery{Period: client.PeriodToday}))(t)
	want(t, "the days of today", today.From, today.To)
	want(t, "rows of sales", len(wholeList(t, collect(t, shop.Sales(ctx, client.SalesQuery{})))), 2)
	want(t, "rows long ago", len(collect(t, shop.Sales(ctx, client.SalesQuery{To: "2020-01-01"}))), 0)

	var events []*client.Event
	for event, err := range shop.Events(ctx, client.EventQuery{Follow: true}) {
		if events = append(events, must(event, err)(t)); len(events) == 5 {
			break
		}
	}
	want(t, "item", must(events[0].Item())(t).SKU, "shoe")
	want(t, "stock", *must(events[2].StockAdjusted())(t), client.StockAdjusted{SKU: "shoe", Delta: 5, Available: 25, Reason: "delivery"})
	want(t, "points", *must(events[3].PointsAdjusted())(t), client.PointsAdjusted{Customer: "ana", Amount: 100, Points: 100, Reason: "gift"})
	want(t, "order", must(events[4].Order())(t).Reference, "web")
	want(t, "an order read from an item's event fails", errOf(events[0].Order()) != nil, true)
}

func (t *tour) keys(shop *client.ShopClient) {
	ctx := t.Context()
	key := whole(shop.CreateKey(ctx, client.NewKey{Scope: client.ScopeRead, Name: "reports"}))(t)
	reader := connect(t, client.Config{Key: key.Secret}).Shop(shop.ID())
	wantSold(t, reader, 2)
	wantFailure(t, errOf(reader.PlaceOrder(ctx, shoeFor("ben"))), client.ErrForbidden)
	want(t, "keys", len(wholeList(t, collect(t, shop.Keys(ctx)))), 1)
	tilltest.Must(t, shop.DeleteKey(ctx, key.ID))
	wantFailure(t, shop.DeleteKey(ctx, key.ID), client.ErrNotFound)

	for _, keep := range []bool{true, false} {
		maker := must(shop.CreateKey(ctx, client.NewKey{Scope: client.ScopeManage}))(t)
		makers := connect(t, client.Config{Key: maker.Secret}).Shop(shop.ID())
		made := must(makers.CreateKey(ctx, client.NewKey{Scope: client.ScopeRead}))(t)
		hook := must(makers.CreateWebhook(ctx, client.NewWebhook{URL: sharedServer().URL(), Types: []client.EventType{client.EventDayClosed}}))(t)
		want(t, "made by", []string{made.CreatedBy, hook.CreatedBy}, []string{maker.ID, maker.ID})

		revoked := must(shop.RevokeKey(ctx, maker.ID, client.Revocation{Keep: keep}))(t)
		stopped := whole(shop.Webhook(ctx, hook.ID))(t)
		if keep {
			want(t, "after a rotation", []any{*revoked, stopped.Status}, []any{client.RevokedKey{}, client.WebhookActive})
		} else {
			want(t, "revoked with it", *revoked, client.RevokedKey{Keys: []string{made.ID}, Webhooks: []string{hook.ID}})
			want(t, "its webhook", []any{stopped.Status, stopped.Reason != ""}, []any{client.WebhookPaused, true})
			want(t, "its key", wholeList(t, collect(t, shop.Keys(ctx)))[0].Status, client.KeySuspended)
			want(t, "resumed", whole(shop.ResumeKey(ctx, made.ID))(t).Status, client.KeyActive)
		}
		tilltest.Must(t, errors.Join(shop.DeleteKey(ctx, made.ID), shop.DeleteWebhook(ctx, hook.ID)))
	}
}

func (t *tour) webhooks(shop *client.ShopClient) {
	ctx := t.Context()
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) }))
	defer receiver.Close()
	hook := whole(shop.CreateWebhook(ctx, client.NewWebhook{
		URL: receiver.URL, Types: []client.EventType{client.EventItemSaved}, After: new(int64(0)), Batch: 10,
	}))(t)
	tilltest.Eventually(t, "a delivery has failed", func() bool {
		last := whole(shop.Webhook(ctx, hook.ID))(t).LastResponse
		return last != nil && last.Status == http.StatusTeapot
	})
	want(t, "paused", whole(shop.PauseWebhook(ctx, hook.ID))(t).Status, client.WebhookPaused)
	want(t, "position", whole(shop.ResumeWebhook(ctx, hook.ID, client.WebhookResumption{After: new(int64(3))}))(t).Position, 3)
	rotated := whole(shop.RotateWebhookSecret(ctx, hook.ID, client.WebhookRotation{OverlapSeconds: new(int64(0))}))(t)
	want(t, "a new secret", rotated.Secret != "" && rotated.Secret != hook.Secret, true)
	want(t, "webhooks", len(wholeList(t, collect(t, shop.Webhooks(ctx)))), 1)
	tilltest.Must(t, shop.DeleteWebhook(ctx, hook.ID))
}

func (t *tour) recovery(till *client.Client, shop *client.ShopClient) {
	ctx := t.Context()
	want(t, "differences", whole(shop.Audit(ctx))(t).Differences, []string{})
	before, steps := must(shop.Get(ctx))(t), 0
	after := must(shop.Rebuild(ctx, client.RebuildOptions{Progress: func(client.RebuildProgress) { steps++ }}))(t)
	want(t, "a new epoch, with progress", after.Status.Epoch > before.Status.Epoch && steps > 0, true)
	want(t, "orphans", len(collect(t, shop.Orphans(ctx))), 0)
	want(t, "Redis is up", whole(till.Status(ctx))(t).RedisUp, true)
	want(t, "metrics", bytes.Contains(must(till.Metrics(ctx))(t), []byte("till_requests_total")), true)
}

func TestTextArrivesAsItIs(t *testing.T) {
	t.Parallel()
	shop, ctx := anyShop(t, 0), t.Context()
	var orders []client.NewOrder
	for _, text := range []string{"a/b 1", "..", ".", "%2F", "?x=1#y", `"quoted"`, `back\slash`, " spaced ", "<한정&판>", "\ufffd", "\u2028😀"} {
		want(t, "SKU", must(shop.SaveItem(ctx, text, client.ItemDefinition{Name: text, Unlimited: true}))(t).SKU, text)
		want(t, "customer", must(shop.Balance(ctx, text))(t).Customer, text)
		order := client.NewOrder{
			IdempotencyKey: text, Customer: text, Reference: text, Payment: client.PaymentExternal, Lines: []client.Quantity{{SKU: text, Quantity: 1}},
		}
		placed := must(shop.PlaceOrder(ctx, order))(t)
		want(t, "order", []string{placed.Customer, placed.Reference, placed.Lines[0].SKU}, []string{text, text, text})
		want(t, "found by its key", collect(t, shop.Orders(ctx, client.OrderQuery{IdempotencyKey: text})), []*client.Order{placed})
		orders = append(orders, order)
	}
	for i, result := range shop.PlaceOrders(ctx, orders) {
		again := must(result.Order, result.Err)(t)
		want(t, "a repeat in a batch", []any{again.Replayed, again.Customer}, []any{true, orders[i].Customer})
	}
}

func TestTextThatJSONWouldAlterIsNotSent(t *testing.T) {
	t.Parallel()
	w := &wire{}
	shop := w.shop(t, anyShop(t, 1), client.Config{})
	for _, spoil := range []func(*client.NewOrder){
		func(o *client.NewOrder) { o.Customer = "an\xe4" },
		func(o *client.NewOrder) { o.Lines[0].SKU = "\xff" },
		func(o *client.NewOrder) { o.IdempotencyKey = "\xff" },
		func(o *client.NewOrder) { o.IdempotencyKey = "two\nlines" },
	} {
		order := shoeFor("ana")
		spoil(&order)
		wantFailure(t, errOf(shop.PlaceOrder(t.Context(), order)), client.ErrInvalidRequest)
	}
	wantFailure(t, errOf(shop.SaveItem(t.Context(), "cap", client.ItemDefinition{Name: "\xff"})), client.ErrInvalidRequest)
	want(t, "requests", len(w.sent()), 0)
}

func TestDoPassesJSONThrough(t *testing.T) {
	t.Parallel()
	shop := anyShop(t, 1)
	var answer json.RawMessage
	tilltest.Must(t, sharedServer().Client.Do(t.Context(), client.Request{
		Method: http.MethodPost, Path: client.ShopPath(shop.ID(), "customers", "a/b", "points"), IdempotencyKey: "k", Body: json.RawMessage(`{"amount": 7}`),
	}, &answer))
	want(t, "answer", string(answer), `{"customer":"a/b","points":7,"points_owed":0}`)
}

func TestBadConfigurationIsRefused(t *testing.T) {
	good := []string{"http://127.0.0.1:8080"}
	for _, config := range []client.Config{
		{}, {URLs: []string{"127.0.0.1:8080"}}, {URLs: []string{"ftp://127.0.0.1"}}, {URLs: []string{good[0], good[0] + "?key=1"}},
		{URLs: good, Key: "secret\n"}, {URLs: good, RetryFor: -1}, {URLs: good, AttemptTimeout: -1},
	} {
		if _, err := client.New(config); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: error %v, want one that keeps the key to itself", config, err)
		}
	}
}

func TestImportsOnlyTheStandardLibrary(t *testing.T) {
	for _, path := range must(build.ImportDir(".", 0))(t).Imports {
		if !must(build.Import(path, ".", build.FindOnly))(t).Goroot {
			t.Errorf("the client imports %s", path)
		}
	}
}
