package audit_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"till/internal/audit"
	"till/internal/service/tilltest"
	"till/shop"
	"till/shop/event"
	"till/shop/plan"
	"till/shop/shoptest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

func run(s tilltest.Stall) (report audit.Report) {
	s.Call("POST", "/audit", "", "").Want(200).Decode(&report)
	return report
}

// stock gives a stall something in every projection and every key.
func stock(t *testing.T, server *tilltest.Server) (s tilltest.Stall, hold uuid.UUID) {
	s = server.OpenStall(t, `{"durability": "async", "ranking_days": 1}`)
	s.Call("PUT", "/items/hat", "", `{"name": "Hat", "price": 5, "initial_stock": 9, "restock_to": 9, "limit_per_customer": 3}`).Want(201)
	s.Call("POST", "/customers/ana/points", "top-up", `{"amount": 100}`).Want(200)
	s.Call("POST", "/orders", "hat", `{"customer": "ana", "payment": "points", "lines": [{"sku": "hat", "quantity": 2}]}`).Want(201)
	hold = uuid.MustParse(s.Hold("hold").Want(201).Text("id"))
	if report := run(s); len(report.Differences) > 0 || report.Seq != 5 || report.RedisValues == nil {
		t.Fatalf("before any damage: %+v", report)
	}
	return s, hold
}

func wantDifference(t *testing.T, s tilltest.Stall, damage any, want string) {
	t.Helper()
	if found := strings.Join(run(s).Differences, "\n"); !strings.Contains(found, want) {
		t.Errorf("after %q the audit found %q, want %q", damage, found, want)
	}
}

func TestAuditFindsDamageToTheLedger(t *testing.T) {
	stores := tilltest.NewStores(t)
	server := stores.Serve(t, tilltest.NewClock(t, "2030-01-01T12:00:00Z").Use)
	for damage, want := range map[string]string{
		`UPDATE till.stocks SET available = 8 WHERE sku = 'hat' AND`:                       `available of "hat" is 8, but the events give 7`,
		`UPDATE till.item_definitions SET definition = definition || '{"price": 1}' WHERE`: `item "hat" is`,
		`DELETE FROM till.balances WHERE`:                                                  `points of "ana" is 0, but the events give 90`,
		`UPDATE till.balances SET customer = 'ben' WHERE`:                                  `points of "ben" is 90, but the events give 0`,
		`UPDATE till.allowances SET units = 1 WHERE`:                                       `allowance of "ana" in "hat" is 1`,
		`UPDATE till.folded_units SET units = 3 WHERE`:                                     `units of "hat" on 2030-01-01 is 3`,
		`UPDATE till.daily_sales SET total = 11 WHERE`:                                     `takings of "points" on 2030-01-01 is 11`,
		`UPDATE till.unconfirmed_orders SET status = 'expired' WHERE`:                      `"status":"expired"`,
		`DELETE FROM till.unconfirmed_orders WHERE`:                                        `is nothing`,
		`DELETE FROM till.order_days WHERE`:                                                `not found by date`,
	} {
		s, _ := stock(t, server)
		stores.SQL(t, damage+` shop = (SELECT number FROM till.shops WHERE id = $1)`, s.ID)
		wantDifference(t, s, damage, want)
	}
	s, _ := stock(t, server)
	stores.SQL(t, `ALTER TABLE till.records DISABLE TRIGGER insert_only`)
	stores.SQL(t, `DELETE FROM till.records WHERE seq = 3`)
	wantDifference(t, s, "deleting an event", "events 3 to 3 are missing")
}

func TestAuditFindsDamageToRedis(t *testing.T) {
	stores := tilltest.NewStores(t)
	server := stores.Serve(t, tilltest.NewClock(t, "2030-01-01T12:00:00Z").Use)
	digest := shop.DigestOf("hat")
	for want, damage := range map[string][]string{
		`points of "ana" is 91, but the events give 90`:     {"HINCRBY", "accounts", "ana", "1"},
		`points of "ben" is 1, but the events give nothing`: {"HINCRBY", "accounts", "ben", "1"},
		`allowance of "ana" in "hat" is nothing`:            {"HDEL", "accounts", "ana\x00allowance\x00hat"},
		`available of "hat" is 1,`:                          {"HSET", "accounts", "\x00available\x00hat", "1"},
		`item "hat" is nothing`:                             {"HDEL", "definitions", "item:hat"},
		`catalog of "hat" is nothing`:                       {"ZREM", "catalog", "\x00hat"},
		`catalog of "refilled  / hat / 9" is nothing`:       {"ZREM", "catalog", "\x03\x00hat\x009"},
		`window of "hat" is 3`:                              {"ZINCRBY", "window", "-1", "hat"},
		`day:0 of "hat" is nothing`:                         {"ZREM", "day:0", "hat"},
		`dedup:1 of ` + uuid.UUID(digest).String():          {"SREM", "dedup:1", string(digest[:])},
		`holds of`:  {"HDEL", "holds", "HOLD"},
		`expiry of`: {"ZINCRBY", "expiry", "1", "HOLD"},
	} {
		s, hold := stock(t, server)
		command := []string{damage[0], fmt.Sprintf("till:{%s}:v2:1:%s", s.ID, damage[1])}
		for _, argument := range damage[2:] {
			command = append(command, strings.ReplaceAll(argument, "HOLD", string(hold[:])))
		}
		_, err := stores.Redis.Do(t.Context(), command...)
		tilltest.Must(t, err)
		wantDifference(t, s, damage, want)

		s.Call("POST", "/rebuild", "", "").Want(200)
		s.WantSold(0)
	}
}

func TestAuditRaisesNoFalseAlarmDuringTraffic(t *testing.T) {
	stores, clock := tilltest.NewStores(t), tilltest.NewClock(t, "2030-01-01T12:00:00Z")
	auditor, seller := stores.Serve(t, clock.Use), stores.Serve(t, clock.Use)
	s := auditor.OpenStall(t, `{"durability": "async"}`)
	selling, err := seller.Engine.Shop(t.Context(), s.ID)
	tilltest.Must(t, err)

	var traffic sync.WaitGroup
	done := make(chan struct{})
	for seed := range uint64(4) {
		traffic.Go(func() {
			model := shoptest.NewModel(shop.DefaultSettings(), shop.Head{Clock: selling.Now()})
			for crowd := shoptest.NewCrowd(seed, model); ; clock.Advance(100 * time.Millisecond) {
				for _, request := range crowd.Round().Requests {
					if _, erases := request.Command.(*plan.EraseCustomer); erases {
						continue // It would make the audit start again.
					}
					if command, ok := request.Command.(plan.OrderCommand); ok {
						command.Target().Read = nil // This model has only some of the shop.
					}
					result, err := selling.Do(t.Context(), request)
					if err == nil && result.Event != nil && result.Event.Order != nil && result.Event.Type != event.OrderWaiting {
						model.Orders[result.Event.Order.ID] = result.Event.Order // So that later requests are about it.
					}
				}
				select {
				case <-done:
					return
				default:
				}
			}
		})
	}
	defer traffic.Wait()
	defer close(done)
	audits := 0
	tilltest.Eventually(t, "ten audits have met new events", func() bool {
		before := selling.Row().Head.Seq
		report := run(s)
		if len(report.Differences) > 0 || report.RedisValues == nil {
			t.Fatalf("%+v", report)
		}
		if report.Seq > 200 && selling.Row().Head.Seq > before {
			audits++
		}
		return audits == 10
	})
}
