package shoptest

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"till/shop"
)

// A Decider takes one step in a store. The model is as it was before that step.
type Decider func(shop.Batch) shop.Step

// A Trial runs a decider beside the model.
type Trial struct {
	Model  *Model
	Decide Decider
	// Seen counts the event types and refusal codes so far, so a test can tell that it met them.
	Seen map[string]int
}

// Only the ledger keeps LastPeriodSeq, and Redis knows better whether more is due.
var alike = cmp.Options{
	cmpopts.EquateEmpty(), cmpopts.IgnoreFields(shop.Head{}, "LastPeriodSeq"), cmpopts.IgnoreFields(shop.Step{}, "MoreDue", "Stalled", "NextExpiry"),
}

// Offer has both sides take steps until the batch is answered, and fails at the first difference.
func (trial *Trial) Offer(t testing.TB, batch shop.Batch) (outcomes []shop.Outcome) {
	t.Helper()
	for len(batch.Requests) > 0 {
		batch.Token = shop.NewToken()
		got := trial.Decide(batch)
		reached := batch
		if len(got.Outcomes) > 0 { // A store may leave the end of a long batch for its next step.
			reached.Requests = batch.Requests[:len(got.Outcomes)]
		}
		want := trial.Model.Step(reached)
		if !cmp.Equal(want, got, alike) {
			t.Fatalf("step %d differs (-Go +store):\n%s\nbatch:\n%s", want.Head.Entry, cmp.Diff(want, got, alike), describe(batch))
		}
		if err := trial.Model.CheckBooks(); err != nil {
			t.Fatalf("after step %d: %v\nbatch:\n%s", want.Head.Entry, err, describe(batch))
		}
		trial.count(want)
		outcomes = append(outcomes, want.Outcomes...)
		batch.Requests = batch.Requests[len(want.Outcomes):]
	}
	return outcomes
}

func (trial *Trial) count(step shop.Step) {
	if step.Entry != nil {
		for _, event := range step.Entry.Events {
			trial.Seen[string(event.Type)]++
			trial.Seen[fmt.Sprintf("%s from %s", event.Type, event.Was)]++
			if event.Order != nil {
				trial.countOrder(event.Order)
			}
		}
	}
	for _, outcome := range step.Outcomes {
		if trial.Seen[string(outcome.AskLedger)]++; outcome.Refusal != nil {
			trial.Seen[string(outcome.Refusal.Code)]++
			trial.Seen[string(outcome.Refusal.Cause)]++
		}
	}
}

func (trial *Trial) countOrder(order *shop.Order) {
	last := shop.Refund{}
	if len(order.Refunds) > 0 {
		last = *order.LastRefund()
	}
	for what, met := range map[string]bool{
		"a discount": shop.DiscountOf(order.Lines) > 0, "a split payment": order.Points > 0 && order.Points < order.Total,
		"an exchange": order.Replaces != nil, "points taken back": last.Unearned > 0, "a refund of a total": last.Total > 0 && last.Lines == nil,
		"a refund of a deleted item": order.Lines[0].Taken.Gone, "a refund to an alias": order.Erased,
		"a drawn lot": order.Status == shop.Waiting && order.Wait.Lot < 1<<52,
	} {
		if met {
			trial.Seen[what]++
		}
	}
}

// WantEverythingSeen fails if the trials never met some event or refusal.
func WantEverythingSeen(t testing.TB, seen map[string]int) {
	t.Helper()
	wanted := []any{
		"order.confirmed from held", "order.confirmed from expired", shop.ForKey, shop.ItemNotFound, shop.OrderNotFound,
		shop.SoldOut, shop.NotOnSale, shop.LimitReached, shop.InsufficientPoints, shop.PriceChanged, shop.StockChanged,
		shop.OutOfRange, shop.WrongStatus, shop.RefundExceedsOrder, shop.MustWait, shop.CouponNotFound, shop.CouponNotValid,
		shop.CouponUsedUp, shop.AlreadyPaid, shop.InUse, shop.InvalidRequest, shop.AlreadyWaiting, "order.held from waiting",
		"a discount", "a split payment", "an exchange", "points taken back", "a refund of a total",
		"a refund of a deleted item", "a refund to an alias", "a drawn lot",
	}
	for _, each := range shop.EventTypes() {
		wanted = append(wanted, each)
	}
	for _, each := range wanted {
		if seen[fmt.Sprint(each)] == 0 {
			t.Errorf("no batch led to %s", each)
		}
	}
}

func describe(batch shop.Batch) (text string) {
	for i, request := range batch.Requests {
		text += fmt.Sprintf("%d: %T%+v\n", i, request.Command, request.Command)
	}
	return text
}
