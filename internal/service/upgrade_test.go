package service_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"till/internal/service/tilltest"
)

// The manual says to stop the old servers first. One that is left running must do no harm.
func TestAnUpgradeUnderTraffic(t *testing.T) {
	for _, durability := range []string{"async", "sync"} {
		t.Run(durability, func(t *testing.T) {
			t.Parallel()
			testUpgrade(t, fmt.Sprintf(`{"durability": %q}`, durability))
		})
	}
}

func testUpgrade(t *testing.T, settings string) {
	stores := tilltest.NewStores(t)
	released, process := stores.ServeReleased(t)
	old := released.OpenStall(t, settings)
	hold := old.Hold("hold").Want(201)
	oldBuyers := buyUntilRefused(t, old, 4)
	tilltest.Eventually(t, "the old server is busy", func() bool {
		var item struct {
			Sold int `json:"sold"`
		}
		old.Get("/items/shoe").Decode(&item)
		return item.Sold > 50
	})

	s := old.On(stores.Serve(t))
	stopCrowd, sold := s.Crowd(4), 0
	for _, bought := range oldBuyers() {
		for key, answer := range bought {
			var repeat *tilltest.Response
			tilltest.Eventually(t, "the new server answers", func() bool { repeat = s.Buy(key); return repeat.Status != 503 })
			if repeat.Want(201); answer.Status == 201 {
				repeat.Want(201, string(answer.Body))
			}
			sold++
		}
	}
	s.Await("", `{"status": {"decided_by": "redis"}}`)
	epoch := func() any { return stores.SQL(t, `SELECT epoch FROM till.shops`)[0][0] }
	takenOver := epoch()
	sold += stopCrowd() // The old server's rebuild waits for the ledger to stand still.

	for round := range 2 {
		old.Call("POST", "/rebuild", "", `{"accept_redis_loss": true, "accept_ledger_loss": true}`)
		old.Call("PATCH", "", "", `{"durability": "sync", "ranking_days": 2}`)
		old.Buy(fmt.Sprint("late ", round)).Want(503)
		s.Buy(fmt.Sprint("after the old one's rebuild ", round)).Want(201)
		sold++
		if round == 0 {
			process.Kill()
			must(t, process.Restart(t.Context()))
		}
	}
	if now := epoch(); now != takenOver {
		t.Errorf("the old server moved the shop from epoch %v to %v", takenOver, now)
	}
	s.Hold("hold").Want(201, string(hold.Body))
	s.Call("POST", "/orders/"+hold.Text("id")+"/confirm", "", "").Want(200)
	s.WantSold(sold + 1)
}

// buyUntilRefused returns a function that waits for each buyer's first failure, and gives all their answers by key.
func buyUntilRefused(t *testing.T, s tilltest.Stall, buyers int) func() []map[string]*tilltest.Response {
	finished := make(chan map[string]*tilltest.Response, buyers)
	for buyer := range buyers {
		go func() {
			answers := map[string]*tilltest.Response{}
			for status := 201; status == 201 && t.Context().Err() == nil; {
				key := fmt.Sprint("old ", buyer, " ", len(answers))
				answers[key] = s.Buy(key)
				status = answers[key].Status
			}
			finished <- answers
		}()
	}
	return func() (all []map[string]*tilltest.Response) {
		tilltest.Eventually(t, "the old server is shut out", func() bool { return len(finished) == buyers })
		for range buyers {
			all = append(all, <-finished)
		}
		return all
	}
}

func TestAFrozenServerOfTheReleaseIsRefusedWhenItWakes(t *testing.T) {
	for _, durability := range []string{"async", "sync"} {
		t.Run(durability, func(t *testing.T) {
			t.Parallel()
			stores := tilltest.NewStores(t)
			released, process := stores.ServeReleased(t)
			old := released.OpenStall(t, fmt.Sprintf(`{"durability": %q}`, durability))
			first := old.Buy("first").Want(201)
			must(t, process.Freeze())

			s := old.On(stores.Serve(t))
			decided(t, s, "GET", "/items/shoe", "", "").Want(200)
			s.AwaitRedis()
			must(t, process.Thaw())
			var both sync.WaitGroup // A refusal may take seconds.
			both.Go(func() { old.Buy("second").Want(503) })
			both.Go(func() { old.Call("PUT", "/items/hat", "", `{"name": "Hat", "price": 1}`).Want(503) })
			both.Wait()
			s.Buy("first").Want(201, string(first.Body))
			s.Get("/items/hat").Want(404)
			s.WantSold(1)
		})
	}
}

func TestAShopOfALaterReleaseIsLeftAlone(t *testing.T) {
	for change, named := range map[string]string{`format = 99`: "format 99"} {
		t.Run(change, func(t *testing.T) {
			t.Parallel()
			stores := tilltest.NewStores(t)
			server := stores.Serve(t)
			s, other := server.OpenStall(t, `{"durability": "sync"}`), server.OpenStall(t, `{}`)
			row := func() string {
				return fmt.Sprint(stores.SQL(t, `SELECT epoch, seq FROM till.shops WHERE id = $1`, s.ID))
			}
			stores.SQL(t, `UPDATE till.shops SET revision = revision + 1, `+change+` WHERE id = $1`, s.ID)
			before := row()

			tilltest.Eventually(t, "the refusal names "+named, func() bool {
				answer := s.Buy("sale")
				return answer.Status == 503 && strings.Contains(answer.Text("detail"), named)
			})
			s.Call("POST", "/rebuild", "", `{"accept_redis_loss": true}`)
			if after := row(); after != before {
				t.Errorf("the shop went from %s to %s", before, after)
			}
			other.Buy("sale").Want(201)
		})
	}
}
