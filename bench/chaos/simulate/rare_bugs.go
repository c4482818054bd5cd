package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// A rareBug was found by one seed in thousands, and any change to till moves that seed. So it has a test of its own.
type rareBug struct {
	name, pkg, test string
	edit
}

var rare = []rareBug{
	{
		"a late call after its retry's refusal", "till/internal/engine", "TestARefusalAfterALostReplyIsWithheld",
		edit{"internal/engine/do.go", "refused && s.decider", "false && refused && s.decider"},
	},
	{
		"a lag aged from when it was first seen", "till/internal/engine", "TestALagIsAsOldAsTheLedgersHeadToAServerThatHasJustStarted",
		edit{"internal/engine/lag.go", "max(unseen,", "max(0*unseen,"},
	},
	{
		"no holds in a stale Redis, so no outage", "till/internal/engine/vigil", "TestSeeingNoHoldsDoesNotHideAnOutage",
		edit{"internal/engine/vigil/vigil.go", "v.unsure || lag > v.patience ||", "v.unsure ||"},
	},
	{
		"no holds after a silence, so no outage", "till/internal/engine/vigil", "TestSeeingNoHoldsDoesNotHideAnOutage",
		edit{"internal/engine/vigil/vigil.go", "wasSilent := v.hasLooked", "wasSilent := false"},
	},
	{
		"an outage while grace is given", "till/internal/engine/vigil", "TestAnOutageWhileGraceIsGivenNeedsItsOwn",
		edit{"internal/engine/vigil/vigil.go", "if after.ended.Equal(v.ableFrom) && v.able.After(v.awake) {", "if v.able = time.Now(); true {"},
	},
	{
		"a turn's hold that ends unseen", "till/ledger", "TestAHoldThatEndsInTheStepOfItsTurnWakesTheWaitlist",
		edit{"shop/post/names.go", "n.addTurns(choice)", "_ = choice"},
	},
	{
		"grace for an undone hold whose order now waits", "till/lua/store", "TestGraceForAHoldThatWasUndoneDoesNotMakeItsWaitingSuccessorOne",
		edit{"shop/post/state.go", " || read.Order.Status != order.Status", ""},
	},
	{
		"grace for the holds of a lost epoch", simulation, "TestGraceIsGivenAgainInANewEpoch",
		edit{"internal/engine/pulse.go", "s.tracker.State().SameHands(st)", "true"},
	},
	{
		"grace for the holds of another Redis", simulation, "TestGraceIsGivenAgainIfAnotherRedisListedTheHolds",
		edit{"internal/engine/pulse.go", "isAnyLeft := ", "isAnyLeft := false && "},
	},
	{
		"grace for the holds of a stale Redis", simulation, "TestGraceReachesAHoldThatOnlyTheLedgerHasJustGot",
		edit{"internal/engine/pulse.go", "if st.Sync() { // A stale row", "if false { //"},
	},
	{
		"stores that answer a look and do no work", simulation, "TestARedisThatAnswersLooksAndDecidesNothingIsAnOutage",
		edit{"internal/engine/queue.go", "q.decider.vigil.SawBatch()", ""},
	},
	{
		"an old epoch that a failover brings back", simulation, "TestAnOldEpochThatAFailoverBringsBackIsRetired",
		edit{"internal/recovery/load.go", "if err == nil { // A failover", "if false { //"},
	},
	{
		"a refill from before a restore", simulation, "TestARefillDoesNotOutliveARestore",
		edit{"shop/plan/refill.go", " || p.epoch != c.Epoch", ""},
	},
	{
		"a sale between the steps of a close", simulation, "TestAClockThatIsBehindSellsNothingInADayThatIsClosing",
		edit{"internal/engine/decider.go", "max(now, committed.Clock)", "now"},
	},
	{
		"a ticket judged by a later durability", simulation, "TestATicketIsNotUnknownBecauseItsShopTurnsSync",
		edit{"internal/engine/standings.go", "head == nil && !st.Sync()", "head == nil && !s.tracker.State().Sync()"},
	},
}

// failsItsTest returns an error unless the test passes without the bug, and fails with it.
func (b rareBug) failsItsTest(ctx context.Context, dir string) error {
	if said, err := b.runTest(ctx, dir); err != nil {
		return fmt.Errorf("even without the bug: %w\n%s", err, said)
	}
	if said, err := b.runTest(ctx, dir, b.edit); !strings.Contains(string(said), "--- FAIL: "+b.test) {
		return errors.Join(fmt.Errorf("not caught by %s:\n%s", b.test, said), err)
	}
	return nil
}

func (b rareBug) runTest(ctx context.Context, dir string, edits ...edit) ([]byte, error) {
	if b.pkg == simulation {
		program, err := build(ctx, dir, edits...)
		if err != nil {
			return nil, err
		}
		return exec.CommandContext(ctx, program, "-test.run", b.test).CombinedOutput()
	}
	_, project, err := findSources(ctx)
	edited := map[string]string{}
	if err := errors.Join(err, apply(edited, project, edits)); err != nil {
		return nil, err
	}
	overlay, err := writeOverlay(dir, edited)
	if err != nil {
		return nil, err
	}
	return exec.CommandContext(ctx, "go", "test", "-vet=off", "-overlay", overlay, "-run", b.test, b.pkg).CombinedOutput()
}
