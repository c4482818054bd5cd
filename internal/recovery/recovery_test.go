package recovery_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"till/internal/recovery"
	"till/internal/service/tilltest"
	"till/ledger"
	"till/shop"
)

func TestMain(m *testing.M) { tilltest.Main(m) }

var (
	must  = tilltest.Must
	steps = []recovery.Step{recovery.Drain, recovery.Fence, recovery.Retire, recovery.Load, recovery.CatchUp, recovery.Open}
)

// rebuild runs a planned recovery of its own, as another server would, calling before at each step.
func rebuild(ctx context.Context, server *tilltest.Server, id string, before func(recovery.Step)) error {
	row, err := server.Ledger.Shop(ctx, shop.Ref{ID: id})
	if err != nil {
		return err
	}
	r := recovery.Recovery{
		Redis: server.Redis, Ledger: server.Ledger, Planned: true,
		Progress: func(step recovery.Step, _ int) { before(step) }, Saw: func(ledger.ShopRow, time.Time) {},
	}
	return r.Run(ctx, row)
}

func wantOneEpochInRedis(t *testing.T, stores *tilltest.Stores, id string) {
	t.Helper()
	reply, err := stores.Redis.Do(t.Context(), "KEYS", "till:{"+id+"}:v2:*:*")
	must(t, err)
	keys, _ := reply.AsStrSlice()
	epochs := map[string]bool{}
	for _, key := range keys {
		epochs[strings.Split(key, ":")[3]] = true
	}
	if len(epochs) != 1 {
		t.Errorf("Redis has keys of epochs %v", epochs)
	}
}

func TestAnyServerFinishesARecoveryThatWasAbandoned(t *testing.T) {
	stores := tilltest.NewStores(t)
	server := stores.Serve(t)
	var stalls []tilltest.Stall
	var stops []func() int
	for _, durability := range []string{"async", "sync"} {
		for _, last := range steps {
			s := server.OpenStall(t, fmt.Sprintf(`{"durability": %q}`, durability))
			s.Hold("hold").Want(201)
			ctx, die := context.WithCancel(t.Context())
			err := rebuild(ctx, server, s.ID, func(step recovery.Step) {
				if step == last {
					die()
				}
			})
			if die(); err == nil {
				t.Fatalf("a recovery that died before %s went on", last)
			}
			stalls, stops = append(stalls, s), append(stops, s.Crowd(1))
		}
	}
	for i, s := range stalls {
		s.Await("", `{"status": {"decided_by": "redis"}}`)
		s.WantSold(stops[i]())
		s.Get("/items/shoe").Want(200, `{"held": 1}`)
		s.Get("").Want(200, `{"status": {"orphans": 0}}`)
		wantOneEpochInRedis(t, stores, s.ID)
	}
}

// One recovery stalls before a step, a second runs from start to end, and the first wakes up.
func TestAnOvertakenRecoveryDoesNoHarm(t *testing.T) {
	stores := tilltest.NewStores(t)
	server := stores.Serve(t)
	for _, stallAt := range steps {
		s := server.OpenStall(t, `{"durability": "sync"}`)
		stop := s.Crowd(2)
		var once sync.Once
		must(t, rebuild(t.Context(), server, s.ID, func(step recovery.Step) {
			if step == stallAt {
				once.Do(func() { must(t, rebuild(t.Context(), server, s.ID, func(recovery.Step) {})) })
			}
		}))
		s.WantSold(stop())
		wantOneEpochInRedis(t, stores, s.ID)
	}
}

func TestWhatIsSoldDuringALoadIsInRedisAfterIt(t *testing.T) {
	for name, wait := range map[string]time.Duration{"the same day": time.Second, "over midnight": time.Hour} {
		t.Run(name, func(t *testing.T) {
			clock := tilltest.NewClock(t, "2030-01-01T23:30:00Z")
			server := tilltest.NewStores(t).Serve(t, clock.Use)
			s := server.OpenStall(t, `{"durability": "sync"}`)
			hold := s.Hold("hold").Want(201).Text("id")
			var sold []*tilltest.Response
			must(t, rebuild(t.Context(), server, s.ID, func(step recovery.Step) {
				if (step == recovery.CatchUp || step == recovery.Open) && len(sold) < 2 {
					s.Call("POST", "/orders/"+hold+"/confirm", "", "").Want(200)
					clock.Advance(wait)
					sold = append(sold, s.Buy(fmt.Sprint(len(sold))).Want(201))
					s.Hold(fmt.Sprint("hold ", len(sold))).Want(201)
				}
			}))
			s.WantSold(3)
			for i, first := range sold {
				s.Buy(fmt.Sprint(i)).Want(201, string(first.Body))
			}
		})
	}
}

func TestALoadThatRedisForgetsIsNeverOpened(t *testing.T) {
	stores := tilltest.NewStores(t)
	server := stores.Serve(t)
	s := server.OpenStall(t, `{"durability": "sync"}`)
	first := s.Buy("first").Want(201)
	loseKeys := func(step recovery.Step) {
		if step == recovery.Open {
			row, err := server.Ledger.Shop(t.Context(), shop.Ref{ID: s.ID})
			_, delErr := stores.Redis.Do(t.Context(), "DEL", fmt.Sprintf("till:{%s}:v2:%d:dedup:1", s.ID, row.Head.Epoch))
			must(t, errors.Join(err, delErr))
		}
	}
	if err := rebuild(t.Context(), server, s.ID, loseKeys); err == nil {
		t.Error("an epoch without its keys was opened")
	}
	s.WantSold(1)
	s.Buy("first").Want(201, string(first.Body))
}
