package gather

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
)

func TestAThriftyGathererCallsBesideAnotherCallOnlyWithEnoughQuestions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls, answer := make(chan int, 3), make(chan struct{})
		g := Gatherer[int, int]{Thrifty: true, AnswerAll: func(_ context.Context, questions []int) ([]int, error) {
			calls <- len(questions)
			<-answer
			return questions, nil
		}}
		var askers sync.WaitGroup
		for i, each := range []struct{ questions, wantCalls int }{{1, 1}, {enough - 1, 1}, {1, 2}, {enough, 2}} {
			askers.Go(func() {
				questions := slices.Repeat([]int{i}, each.questions)
				if answers, err := g.Ask(t.Context(), questions...); err != nil || !slices.Equal(answers, questions) {
					t.Errorf("asker %d got %v, %v", i, answers, err)
				}
			})
			if synctest.Wait(); len(calls) != each.wantCalls {
				t.Errorf("after asker %d there are %d calls, want %d", i, len(calls), each.wantCalls)
			}
		}
		close(answer)
		askers.Wait()
		if sizes := []int{<-calls, <-calls, <-calls}; !slices.Equal(sizes, []int{1, enough, enough}) {
			t.Errorf("the calls had %v questions", sizes)
		}
	})
}
