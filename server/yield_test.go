package server

import (
	"testing"
	"testing/synctest"
	"time"

	"till/shop"
)

func TestOnlyDecidedOrdersMakeARush(t *testing.T) {
	for answer, want := range map[error]bool{nil: true, &shop.Refusal{Code: shop.SoldOut}: true, errBusy: false} {
		synctest.Test(t, func(t *testing.T) {
			s := new(Server)
			order := s.yielding(route{scope: sell, handle: func(*Server, *call) error {
				time.Sleep(time.Millisecond)
				return answer
			}})
			for range 8 {
				go func() { _ = order(s, nil) }()
			}
			if time.Sleep(2 * time.Millisecond); s.rush.On() != want {
				t.Errorf("after a crowd was answered with %v, the rush is %t", answer, !want)
			}
			if time.Sleep(time.Second); s.rush.On() {
				t.Error("the rush outlasted its crowd")
			}
		})
	}
}
