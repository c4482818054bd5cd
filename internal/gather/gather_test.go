package gather

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const callTime = 4 * time.Millisecond

func TestWhatArrivesWhileTheLanesAreTakenGoesTogether(t *testing.T) {
	for name, each := range map[string]struct {
		asked, calls []int
		took         time.Duration
	}{
		"a lone question waits for nothing":   {[]int{1}, []int{1}, callTime},
		"the lane goes straight on for a few": {[]int{Crowd - 1, 2, 3}, []int{Crowd - 1, 5}, 2 * callTime},
		"it rests after a crowd":              {[]int{callCost, 2, 3}, []int{callCost, 5}, 2*callTime + callTime/2},
		"and less after a larger one":         {[]int{3 * callCost, 3}, []int{3 * callCost, 3}, 2*callTime + callTime/4},
		"a full call takes no more":           {[]int{1, Most - 2, 3}, []int{1, Most - 2, 3}, 3*callTime + callTime*callCost/(callCost+Most-2)},
	} {
		synctest.Test(t, func(t *testing.T) {
			var calls []int
			g := New(NewLanes(1, 0), func(_ context.Context, questions []int) ([]int, error) {
				calls = append(calls, len(questions))
				time.Sleep(callTime)
				return questions, nil
			})
			var askers sync.WaitGroup
			began := time.Now()
			for i, count := range each.asked {
				askers.Go(func() {
					questions := slices.Repeat([]int{i}, count)
					if answers, err := g.Ask(t.Context(), questions...); err != nil || !slices.Equal(answers, questions) {
						t.Errorf("%s: asker %d got %v, %v", name, i, answers, err)
					}
				})
				synctest.Wait()
			}
			if askers.Wait(); !slices.Equal(calls, each.calls) || time.Since(began) != each.took {
				t.Errorf("%s: calls of %v took %v, want %v in %v", name, calls, time.Since(began), each.calls, each.took)
			}
		})
	}
}

func TestAStuckCallCostsOthersNoMoreThanTheirPatience(t *testing.T) {
	for leaves, want := range map[bool]time.Duration{false: time.Second, true: 0} {
		synctest.Test(t, func(t *testing.T) {
			lanes, stuck := NewLanes(1, time.Second), make(chan int)
			defer close(stuck)
			go lanes.Run(func(leave func()) int {
				if leaves {
					leave()
				}
				return <-stuck
			})
			synctest.Wait()
			began := time.Now()
			if lanes.Run(func(func()) int { return 1 }); time.Since(began) != want {
				t.Errorf("behind a call that leaves (%t), another waited %v", leaves, time.Since(began))
			}
		})
	}
}

func TestOnlyADecidedCrowdMakesARush(t *testing.T) {
	for _, each := range []struct {
		others        int
		decided, want bool
	}{{Crowd - 1, true, true}, {Crowd - 2, true, false}, {Crowd - 1, false, false}} {
		synctest.Test(t, func(t *testing.T) {
			var r Rush
			r.Begin(each.others + 1)
			if r.End(1, each.decided); r.On() != each.want {
				t.Errorf("%+v: the rush is %t", each, r.On())
			}
			if time.Sleep(rushLinger); r.On() {
				t.Error("the rush outlasted its crowd")
			}
		})
	}
}
