package shoptest

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"till/shop"
	"till/shop/account"
	"till/shop/event"
	"till/shop/plan"
	"till/shop/post"
)

// A Store takes one step, with the batch that it has had planned from its own reader.
type Store func(plan func(post.Reader) *post.Batch) post.Step

// A Round is requests that come together.
type Round struct {
	Requests []plan.Request
	Now      shop.Instant
	Paused   shop.Paused
}

// RoundOf returns one of some commands, each under a new key if it takes one.
func RoundOf(now shop.Instant, commands ...plan.Command) Round {
	round := Round{Now: now}
	for _, command := range commands {
		request := plan.Request{Command: command}
		if keyed, ok := command.(plan.KeyedCommand); ok {
			request = plan.Keyed(shop.NewToken(), keyed)
		}
		round.Requests = append(round.Requests, request)
	}
	return round
}

// A Trial runs a store beside the model, and does for both what the engine does.
type Trial struct {
	Model *Model
	Store Store
	// Desk is the server whose turn it is. Another has another cache.
	Desk *plan.Desk
	// Seen counts the event types and refusal codes so far, so a test can tell that it met them.
	Seen map[string]int
}

// NewDesk returns that of a server which has cached nothing. Its draws follow from a name, so that a seed replays.
func NewDesk(name ...string) *plan.Desk {
	draws := 0
	return &plan.Desk{Cache: &plan.Cache{}, NewSecret: func() shop.Bytes {
		draws++
		return shop.Bytes(fmt.Sprint(name, draws))
	}}
}

// Lenient takes empty for nil. It passes over what is plainly equal, which cmp would take ten times as long to walk.
var Lenient = cmp.Options{cmp.FilterValues(reflect.DeepEqual, cmp.Ignore()), cmpopts.EquateEmpty()}

// Each store has its own way to know what is due, and only the ledger keeps the whole head.
var alike = cmp.Options{
	Lenient, cmpopts.IgnoreFields(shop.Head{}, "LastPeriodSeq", "EarnRate"), cmpopts.IgnoreFields(post.Step{}, "Due", "NextExpiry", "Fresh", "Edition", "Outlook"),
}

// Plan plans the round's next step.
func (trial *Trial) Plan(t testing.TB, reader post.Reader, round Round) *plan.Batch {
	t.Helper()
	batch, err := trial.Desk.Plan(t.Context(), reader, plan.Occasion{
		Now: round.Now, Today: shop.DayOf(round.Now.Time()), Head: trial.Model.Head, Paused: round.Paused, Departures: plan.DeparturesPerStep,
	}, round.Requests)
	if err != nil {
		t.Fatal(err)
	}
	return batch
}

// Offer has both sides take steps until the round is answered, and fails at the first difference.
func (trial *Trial) Offer(t testing.TB, round Round) []plan.Outcome {
	t.Helper()
	var (
		outcomes []plan.Outcome
		again    []int
	)
	for rest, idle := round, 0; len(rest.Requests) > 0; {
		entry := trial.Model.Head.Entry
		answered := trial.step(t, rest)
		if idle++; len(answered) > 0 || trial.Model.Head.Entry > entry {
			idle = 0
		} else if idle > 100 {
			t.Fatalf("the steps do nothing:\n%s", describe(rest))
		}
		outcomes, rest.Requests = append(outcomes, answered...), rest.Requests[len(answered):]
	}
	retry := Round{Now: round.Now, Paused: round.Paused}
	for i, request := range round.Requests {
		if trial.followUp(request.Command, &outcomes[i]) {
			again, retry.Requests = append(again, i), append(retry.Requests, request)
		}
		if trial.Seen[string(outcomes[i].Ask)]++; outcomes[i].Refusal != nil {
			trial.Seen[string(outcomes[i].Refusal.Code)]++
			trial.Seen[string(outcomes[i].Refusal.Cause)]++
		}
	}
	if len(again) > 0 {
		for i, outcome := range trial.Offer(t, retry) {
			outcomes[again[i]] = outcome
		}
	}
	return outcomes
}

// followUp gives a command what the store has asked for, and reports whether it must be sent again.
func (trial *Trial) followUp(command plan.Command, outcome *plan.Outcome) bool {
	if erase, ok := command.(*plan.EraseCustomer); ok && outcome.Ask == post.ForCustomer {
		erase.Read = trial.Model.Customer(erase.Customer)
		return true
	}
	if outcome.Ask != post.ForOrder && outcome.Ask != post.ForHold {
		return outcome.Ask == plan.Again
	}
	target := command.(plan.OrderCommand).Target()
	if target.Read = trial.Model.Read(target.ID); target.Read == nil {
		*outcome = plan.Outcome{Refusal: &shop.Refusal{Code: shop.OrderNotFound}}
	}
	return target.Read != nil && command.Describe().Writes
}

func (trial *Trial) step(t testing.TB, round Round) []plan.Outcome {
	t.Helper()
	var batch *plan.Batch
	got := trial.Store(func(reader post.Reader) *post.Batch {
		batch = trial.Plan(t, reader, round)
		return batch.Batch
	})
	if got.Entry != nil || len(got.Verdicts) > 0 { // Otherwise the store has only rolled its window, or said what is due.
		if err := trial.compare(*batch.Batch, got); err != nil {
			t.Fatalf("at entry %d: %v\n%s", got.Head.Entry, err, describe(round))
		}
	}
	if now := max(batch.Now, got.Head.Clock); got.Due == (post.Due{}) && len(got.Verdicts) > 0 {
		if due := trial.Model.DueInAWaitlist(now); due != nil {
			t.Fatalf("at entry %d the store has overlooked %s\n%s", got.Head.Entry, due.AppendJSON(nil), describe(round))
		} else if err := trial.Model.CheckOutlook(now); err != nil {
			t.Fatalf("at entry %d: %v\n%s", got.Head.Entry, err, describe(round))
		}
	}
	trial.count(got)
	return trial.Desk.Answer(batch, &got)
}

func (trial *Trial) compare(batch post.Batch, got post.Step) error {
	if last := len(got.Verdicts) - 1; last >= 0 && got.Verdicts[last].Ask == post.ForCustomer { // Only Redis has to ask.
		got.Verdicts = got.Verdicts[:last]
	}
	batch.Requests = batch.Requests[:len(got.Verdicts)] // A store may leave the rest for its next step.
	want, err := trial.Model.Post(&batch)
	if err != nil {
		return err
	} else if !cmp.Equal(want, got, alike) {
		return fmt.Errorf("the steps differ (-Go +store):\n%s", cmp.Diff(want, got, alike))
	}
	return trial.Model.CheckBooks()
}

func (trial *Trial) count(step post.Step) {
	for name := range trial.Model.Outlook {
		trial.Seen[name.Kind.String()]++
	}
	if trial.Seen["a stale definition"] += len(step.Fresh); step.Entry == nil {
		return
	}
	for _, e := range step.Entry.Events {
		trial.Seen[string(e.Type)]++
		trial.Seen[fmt.Sprintf("%s from %s", e.Type, e.Was)]++
		if e.Order != nil {
			trial.countOrder(e.Order)
		}
	}
}

func (trial *Trial) countOrder(order *shop.Order) {
	last := shop.Refund{}
	if len(order.Refunds) > 0 {
		last = *order.LastRefund()
	}
	isTurn := order.Status == shop.Held && order.Wait != nil && order.Wait.Rank > 0
	for what, met := range map[string]bool{
		"a discount": shop.DiscountOf(order.Lines) > 0, "a split payment": order.Points > 0 && order.Points < order.Total,
		"an exchange": order.Replaces != nil, "a saving passed on": order.SavedWith != "",
		"points taken back": last.Unearned > 0, "a refund of a total": last.Total > 0 && len(last.Lines) == 0,
		"a refund of a deleted item": slices.ContainsFunc(order.Lines, func(line shop.Line) bool { return line.Gone }), "a refund to an alias": order.Erased,
		"a part": order.StockCount() > len(order.Lines), "a later choice": order.Choice > 0, "a claim that is kept": order.KeepsClaims,
		"a drawn rank":         order.Status == shop.Waiting && order.Wait.Rank < shop.LateRanks,
		"a turn at a location": isTurn && order.Location != "", "a return elsewhere": last.Restock && last.Location != order.Location,
		"a turn for a cart": isTurn && len(order.Lines) > 1, "a turn for a later choice": isTurn && order.Choice > 0,
		"a turn through a part": isTurn && order.StockCount() > len(order.Lines), "a withdrawal": order.Wait != nil && order.Wait.Withdrew,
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
		"order.confirmed from held", "order.confirmed from expired", post.ForKey, shop.ItemNotFound, shop.OrderNotFound,
		shop.SoldOut, shop.NotOnSale, shop.LimitReached, shop.InsufficientPoints, shop.PriceChanged, shop.StockChanged,
		shop.OutOfRange, shop.WrongStatus, shop.RefundExceedsOrder, shop.MustWait, shop.CouponNotFound, shop.CouponNotValid,
		shop.CouponUsedUp, shop.AlreadyPaid, shop.InUse, shop.InvalidRequest, shop.AlreadyWaiting, shop.AboveLimitPerOrder,
		shop.CannotWait, shop.NestedParts, shop.IsAPart, shop.ClaimUsedUp, "a part", "a later choice", "a claim that is kept",
		"order.held from waiting", "a turn for a cart", "a turn for a later choice", "a turn through a part", "a withdrawal",
		shop.LocationNeeded, shop.LocationNotFound, shop.ChangesByLocation, "a turn at a location", "a return elsewhere",
		account.Kept, shop.WaitsForTooMany, shop.WaitsInTwoLists, shop.WaitsForUnlike, shop.ChangesWaitlist,
		"a discount", "a split payment", "an exchange", "a saving passed on", "points taken back", "a refund of a total",
		"a refund of a deleted item", "a refund to an alias", "a drawn rank", "a stale definition", post.ForHold, post.Later,
	}
	for _, each := range event.Types() {
		wanted = append(wanted, each)
	}
	for _, each := range wanted {
		if seen[fmt.Sprint(each)] == 0 {
			t.Errorf("no batch led to %s", each)
		}
	}
}

func describe(round Round) (text string) {
	for i, request := range round.Requests {
		text += fmt.Sprintf("%d: %T%+v\n", i, request.Command, request.Command)
	}
	return text
}
