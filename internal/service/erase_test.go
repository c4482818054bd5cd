package service_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"till/internal/service/tilltest"
)

// The id of the customer to erase is also in every reference and reason of theirs, so one search finds all.
const (
	leaver  = "quentin.zyx@example.org"
	erasure = "/customers/" + leaver + "?forfeit=true"
)

func leaversOrder(sku, more string) string {
	return fmt.Sprintf(`{"customer": %q, "reference": "cart of %[1]s", "payment": "points",
		"lines": [{"sku": %q, "quantity": 2}] %s}`, leaver, sku, more)
}

// leaveTraces does all that the released server can store of a customer, and returns the path of a sale.
func leaveTraces(s tilltest.Stall, round string) (sale string) {
	s.Call("PUT", "/items/hat", "", `{"name": "Hat", "price": 5, "unlimited": true, "limit_per_customer": 100}`)
	s.Call("POST", "/customers/"+leaver+"/points", "top-up "+round, `{"amount": 500, "reason": "gift to `+leaver+`"}`).Want(200)
	hold := func(key string) string {
		return "/orders/" + s.Call("POST", "/orders", key+round, leaversOrder("hat", `, "hold_seconds": 600`)).Want(201).Text("id")
	}
	s.Call("POST", hold("dropped ")+"/cancel", "", "").Want(200)
	s.Call("POST", "/orders", "plain "+round, leaversOrder("hat", "")).Want(201)
	sale = hold("sale ")
	s.Call("POST", sale+"/confirm", "", `{"payment_reference": "card of `+leaver+`"}`).Want(200)
	s.Call("POST", sale+"/refunds", "refund "+round, `{"lines": [{"sku": "hat", "quantity": 1}], "reason": "`+leaver+` asked"}`).Want(200)
	return sale
}

// leaveAnOrphan hides some stock from the ledger, which then cannot take the customer's order for it.
func leaveAnOrphan(t *testing.T, stores *tilltest.Stores, s tilltest.Stall, sku string, orphans int) {
	s.Call("PUT", "/items/"+sku, "", `{"name": "Rare", "price": 0, "initial_stock": 2}`).Want(201)
	s.AwaitRedis()
	stores.SQL(t, `UPDATE till.stocks SET available = 0 WHERE sku = $1`, sku)
	s.Call("POST", "/orders", sku, leaversOrder(sku, ""))
	s.Await("", fmt.Sprintf(`{"status": {"decided_by": "redis", "orphans": %d}}`, orphans))
	stores.SQL(t, `UPDATE till.stocks SET available = 2 WHERE sku = $1`, sku)
	s.Call("POST", "/rebuild", "", "").Want(200)
	s.AwaitRedis()
}

// decided repeats a request while its outcome is unknown.
func decided(t *testing.T, s tilltest.Stall, method, path, key, body string) (answer *tilltest.Response) {
	t.Helper()
	tilltest.Eventually(t, method+" "+path+" is decided", func() bool {
		answer = s.Call(method, path, key, body)
		return answer.Status != http.StatusServiceUnavailable
	})
	return answer
}

// pagesNamingTheLeaver also fills whatever caches the server has.
func pagesNamingTheLeaver(t *testing.T, s tilltest.Stall, sale string) (pages []string) {
	t.Helper()
	for _, path := range []string{"/events?limit=1000", "/orders?status=cancelled", "/orphans", "/refunds", sale, sale + "/events"} {
		if strings.Contains(string(decided(t, s, "GET", path, "", "").Want(200).Body), leaver) {
			pages = append(pages, path)
		}
	}
	return pages
}

func TestErasureLeavesNoTrace(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	first := stores.Serve(t).OpenStall(t, `{"durability": "async"}`)
	second := first.On(stores.Serve(t))
	sale := leaveTraces(first, "old")
	leaveAnOrphan(t, stores, first, "relic", 1)
	leaveAnOrphan(t, stores, first, "rarity", 2)
	leaveTraces(first, "new")
	first.Call("PUT", "/coupons/X", "", `{"amount_off": 1, "max_uses_per_customer": 5}`).Want(201)
	first.Call("POST", "/orders", "coupon", leaversOrder("hat", `, "coupon": "X"`)).Want(201)
	wait := first.Call("POST", "/orders", "wait", strings.Replace(
		leaversOrder("relic", `, "hold_seconds": 60, "wait_seconds": 60`), `"quantity": 2`, `"quantity": 3`, 1)).Want(201, `{"status": "waiting"}`)
	first.Call("POST", "/orders/"+wait.Text("id")+"/cancel", "", "").Want(200)
	wantTraces(t, stores, "ledger", "redis")
	for _, s := range []tilltest.Stall{first, second} {
		if pages := pagesNamingTheLeaver(t, s, sale); len(pages) != 6 {
			t.Fatalf("beforehand, only %v name the customer", pages)
		}
	}

	stopCrowd := second.Crowd(2)
	alias := decided(t, first, "DELETE", erasure, "", "").Want(200).Text("alias")
	for _, s := range []tilltest.Stall{second, first} {
		if pages := pagesNamingTheLeaver(t, s, sale); pages != nil {
			t.Errorf("%v still name the customer", pages)
		}
	}
	wantTraces(t, stores)
	sold := stopCrowd()
	first.WantSold(sold)

	second.Call("POST", "/orders", "plain old", leaversOrder("hat", "")).Want(422, `{"code": "key_reused"}`)
	second.Call("POST", sale+"/cancel", "", `{"if_status": "confirmed"}`).Want(200, `{"status": "refunded", "customer": "`+alias+`"}`)
	first.Call("POST", "/rebuild", "", "").Want(200)
	first.WantSold(sold)
	first.Call("POST", "/orders", "plain new", leaversOrder("hat", "")).Want(422, `{"code": "key_reused"}`)
	first.Get("/customers/"+alias).Want(200, `{"points": 0}`)
	wantTraces(t, stores)
}

// Each of their requests falls before the erasure and goes with it, or after it and is a stranger's.
func TestErasureBesideTheCustomersOwnRequests(t *testing.T) {
	t.Parallel()
	for _, decider := range []string{"async", "sync", "ledger"} {
		t.Run(decider, func(t *testing.T) {
			t.Parallel()
			stores := tilltest.NewStores(t)
			first := stores.Serve(t).OpenStall(t, fmt.Sprintf(`{"durability": %q}`, strings.Replace(decider, "ledger", "sync", 1)))
			second := first.On(stores.Serve(t))
			leaveTraces(first, "before")
			if decider == "ledger" {
				stores.Redis.Kill()
				first.Await("", `{"status": {"decided_by": "ledger"}}`)
			}

			stop := keepShopping(t, first, second)
			first.Await("/orders?reference=busy&limit=1", `{"data": [{}]}`)
			decided(t, first, "DELETE", erasure, "", "").Want(200)
			stop()
			second.Call("POST", "/audit", "", "").Want(200, `{"differences": []}`)
			misplaced := stores.SQL(t, `SELECT seq, type::text FROM till.events WHERE data->>'customer' IS NOT NULL
				AND (data->>'customer' = $1) <> (seq > (SELECT max(seq) FROM till.events WHERE type::text = 'customer.erased'))`, leaver)
			if len(misplaced) > 0 {
				t.Errorf("these events are on the wrong side of the erasure: %v", misplaced)
			}

			decided(t, second, "DELETE", erasure, "", "").Want(200)
			if decider == "ledger" {
				must(t, stores.Redis.Restart(t.Context()))
				first.AwaitRedis()
			}
			wantTraces(t, stores)
		})
	}
}

// keepShopping has the customer top up and buy at each stall, until the function that it returns is called.
func keepShopping(t *testing.T, stalls ...tilltest.Stall) (stop func()) {
	var shoppers sync.WaitGroup
	done := make(chan struct{})
	order := strings.NewReplacer(`"points"`, `"external"`, "cart of "+leaver, "busy").Replace(leaversOrder("shoe", ""))
	for i, s := range stalls {
		shoppers.Go(func() {
			for round, pace := 0, time.Tick(5*time.Millisecond); ; round++ {
				for path, body := range map[string]string{"/orders": order, "/customers/" + leaver + "/points": `{"amount": 1}`} {
					if answer := s.Call("POST", path, fmt.Sprint(i, " ", round, body[:8]), body); answer.Status/100 != 2 && answer.Status != 503 {
						t.Error(answer)
					}
				}
				select {
				case <-done:
					return
				case <-pace:
				}
			}
		})
	}
	stop = sync.OnceFunc(func() { close(done); shoppers.Wait() })
	t.Cleanup(stop)
	return stop
}

func TestErasureFinishesAfterEverythingCrashesInTheMiddle(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewPrivateStores(t)
	doomed := stores.Serve(t)
	s := doomed.OpenStall(t, `{"durability": "async"}`)
	leaveTraces(s, "once")
	s.AwaitRedis()

	_, answered := holdUpErasure(t, stores, s)
	stores.Postgres.Crash()
	stores.Redis.Kill()
	(<-answered).Want(503)
	doomed.Stop()

	must(t, stores.Postgres.Restart(t.Context()))
	must(t, stores.Redis.Restart(t.Context()))
	if traces(t, stores, leaver)["ledger"] == "" {
		t.Fatal("the erasure was done before the crash")
	}
	s = s.On(stores.Serve(t))
	s.WantSold(0)
	tilltest.Eventually(t, "both stores have let go", func() bool { return len(traces(t, stores, leaver)) == 0 })
}

func TestErasureReachesAnOrphanThatTurnsUpLater(t *testing.T) {
	t.Parallel()
	stores := tilltest.NewStores(t)
	released, process := stores.ServeReleased(t)
	s := released.OpenStall(t, `{"durability": "async"}`)
	leaveTraces(s, "committed")
	s.AwaitRedis()
	lock := begin(t, stores, `LOCK till.shops IN EXCLUSIVE MODE`)
	s.Call("POST", "/orders", "lost", leaversOrder("hat", "")).Want(201)
	process.Kill()
	stores.Redis.Kill()
	must(t, lock.Rollback(t.Context()))

	s = s.On(stores.Serve(t))
	s.Call("POST", "/rebuild", "", `{"accept_redis_loss": true}`)
	decided(t, s, "PATCH", "", "", `{"durability": "sync"}`).Want(200)
	decided(t, s, "DELETE", erasure, "", "").Want(200)
	must(t, stores.Redis.Restart(t.Context()))
	s.Await("", `{"status": {"decided_by": "redis", "orphans": 1}}`)
	s.WantSold(0)
	wantTraces(t, stores)
}

// holdUpErasure starts one, and keeps it from rewriting the record until the transaction ends.
func holdUpErasure(t *testing.T, stores *tilltest.Stores, s tilltest.Stall) (pgx.Tx, <-chan *tilltest.Response) {
	lock := begin(t, stores, `SELECT FROM till.records WHERE customer = '`+leaver+`' ORDER BY seq DESC LIMIT 1 FOR UPDATE`)
	answered := make(chan *tilltest.Response, 1)
	go func() { answered <- s.Call("DELETE", erasure, "", "") }()
	tilltest.Eventually(t, "the erasure has come to that record", func() bool {
		return len(stores.SQL(t, `SELECT FROM pg_stat_activity
			WHERE datname = current_database() AND wait_event = 'transactionid' AND query LIKE '%till.records%'`)) > 0
	})
	return lock, answered
}

func TestARefundInMidErasureDoesNotBringTheCustomerBack(t *testing.T) {
	t.Parallel()
	for _, decider := range []string{"redis", "ledger"} {
		t.Run(decider, func(t *testing.T) {
			t.Parallel()
			stores := tilltest.NewStores(t)
			server := stores.Serve(t)
			s := server.OpenStall(t, `{"durability": "sync"}`)
			sale := leaveTraces(s, "once")
			var many []string // More than one step of the rewriting takes.
			for i := range 450 {
				many = append(many, strings.Replace(leaversOrder("shoe", fmt.Sprintf(`, "idempotency_key": "%d"`, i)), `"points"`, `"external"`, 1))
			}
			s.Call("POST", "/orders/batch", "", `{"orders": [`+strings.Join(many, ",")+`]}`).Want(200)
			if decider == "ledger" {
				stores.Redis.Kill()
			}
			s.Await("", `{"status": {"decided_by": "`+decider+`"}}`)

			lock, answered := holdUpErasure(t, stores, s)
			refund := decided(t, s, "POST", sale+"/refunds", "meanwhile", `{"total": 1}`).Want(200)
			s.Call("POST", "/orders", "plain once", leaversOrder("hat", "")).Want(422)
			s.Get("/customers/"+leaver+"/statement").Want(200, `{"data": []}`)
			if decider == "ledger" {
				must(t, stores.Redis.Restart(t.Context()))
			} else {
				s.Call("POST", "/rebuild", "", "").Want(200)
			}
			s.AwaitRedis()
			decided(t, s, "POST", sale+"/cancel", "", `{"if_status": "confirmed"}`).Want(200, `{"customer": "`+refund.Text("customer")+`"}`)
			must(t, lock.Rollback(t.Context()))
			<-answered
			decided(t, s, "DELETE", erasure, "", "").Want(200)
			wantTraces(t, stores)
			s.WantSold(900)
		})
	}
}
