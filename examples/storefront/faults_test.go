package storefront_test

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"till/client"
	"till/internal/service/tilltest"
)

func TestADoubleClickPressesOneButton(t *testing.T) {
	t.Parallel()
	s := openSite(t, sharedServer(t))
	b := s.visit()
	b.click("#join")

	// The worst case: whatever has appeared is under the pointer, and the second click is slow.
	secondClick := func(selector string) {
		x, y := b.middleOf(selector)
		b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
		b.want(`document.getElementById("trouble").innerText`, "")
	}
	secondClick("#pay")
	secondClick("#leave")
	b.want(`document.querySelector("dialog").open`, "false")
	b.click("#leave")
	secondClick("#really-leave")
	b.sees("#question", `^Give up your seats\?$`)
	b.click("#stay")

	// A double tap is not counted as one, but is quick.
	b.eval(`["leave", "really-leave"].forEach((id) => document.getElementById(id).click())`)
	b.want(`document.querySelector("dialog").open`, "true")
	s.wantOrders("held")

	b.click("#really-leave")
	b.sees("#heading", "^You are off the waitlist$")
	b.sees("#detail", "^You have not been charged")
	s.wantOrders("cancelled")
}

func TestAReloadWhileSalesArePausedKeepsThePlaceAndTheTurn(t *testing.T) {
	t.Parallel()
	s := openSite(t, sharedServer(t), "--stock", "0")
	sell := func(active bool) { tilltest.Must(t, s.patchTickets(client.ItemPatch{Active: &active})) }
	sell(false)
	b := s.visit()
	b.sees("#heading", "^Sales are paused$")
	sell(true)
	b.click("#join")
	b.sees("#figure", "^1$")

	sell(false)
	s.open(b).sees("#detail", "^Sales are paused. You keep your place")
	b.sees("#figure", "^1$")
	b.screenshot("paused")
	sell(true)
	tilltest.Must(t, s.addSeat())
	b.sees("#heading", "^Your turn$")

	sell(false)
	s.visit().sees("#heading", "^Sales are paused$") // The list of items has caught up.
	s.open(b).sees("#pay", `^Pay \$45\.00$`)
	b.click("#pay")
	b.sees("#heading", "^You are going$")
}

func TestEachActionHappensOnceThoughItsAnswerIsLost(t *testing.T) {
	t.Parallel()
	s := openSite(t, sharedServer(t))
	b := s.visit()
	s.loseNextAnswer()
	b.click("#join")
	b.sees("#trouble", "^Joining… No answer yet")
	b.click("#leave")
	s.loseNextAnswer()
	b.click("#really-leave")
	b.sees("#heading", "^You are off the waitlist$")
	b.click("#join")
	b.sees("#heading", "^Your turn$")
	s.loseNextAnswer()
	b.click("#pay")
	b.sees("#heading", "^You are going$")
	b.want(`document.getElementById("trouble").innerText`, "")
	s.wantOrders("confirmed cancelled")
}

func TestAReloadDuringAJoinFindsThePlace(t *testing.T) {
	t.Parallel()
	for name, arrivesLate := range map[string]bool{"whose answer is lost": false, "that is still on its way": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := openSite(t, sharedServer(t), "--stock", "0")
			b, sent := s.visit(), make(chan func(), 1)
			s.onNextAction(func(passOn func()) bool {
				sent <- passOn
				<-t.Context().Done()
				return false
			})
			b.click("#join")
			arrive := <-sent
			if !arrivesLate {
				arrive()
				b.eval("sessionStorage.clear()") // As if the tab had been closed.
			}
			s.open(b).sees("#figure", "^1$")
			if arrivesLate {
				arrive()
			}
			tilltest.Must(t, s.addSeat())
			b.sees("#heading", "^Your turn$")
			s.wantOrders("held")
		})
	}
}

func TestAnActionNeverDoesMoreThanThePageShowed(t *testing.T) {
	t.Parallel()
	ctx, s := t.Context(), openSite(t, sharedServer(t), "--stock", "0")
	awaitStatus := func(status client.OrderStatus) {
		tilltest.Eventually(t, "the order is "+string(status), func() bool { return s.orders()[0].Status == status })
	}
	b := s.visit()
	s.beforeNextAction(func() error { return s.patchTickets(client.ItemPatch{Price: new(int64(50_00))}) })
	b.click("#join")
	b.sees("#trouble", "^The price has just changed")
	b.sees("#join", `\$50\.00$`)
	b.click("#join")

	b.click("#leave")
	s.beforeNextAction(func() error {
		defer awaitStatus(client.OrderHeld)
		return s.addSeat()
	})
	b.click("#really-leave")
	b.sees("#trouble", "^Your order changed just then")
	b.sees("#heading", "^Your turn$")

	s.beforeNextAction(func() error {
		defer awaitStatus(client.OrderExpired)
		_, err := s.office.ExtendOrder(ctx, s.orders()[0].ID, client.Extension{HoldSeconds: 1})
		return err
	})
	b.click("#pay")
	b.sees("#heading", "^Your time ran out$")
	b.sees("#detail", "^You have not been charged")
	s.wantOrders("expired")
}

func TestATurnClosesTheQuestionAboutLeaving(t *testing.T) {
	t.Parallel()
	s := openSite(t, sharedServer(t), "--stock", "0")
	b := s.visit()
	b.click("#join")
	b.click("#leave")
	b.sees("#question", `^Leave the waitlist\?$`)
	tilltest.Must(t, s.addSeat())
	b.sees("#heading", "^Your turn$")
	b.want(`document.querySelector("dialog").open + " " + document.activeElement.id`, "false heading")
}

func TestABuyerIsToldOfRefunds(t *testing.T) {
	t.Parallel()
	ctx, s := t.Context(), openSite(t, sharedServer(t))
	b := s.visit()
	b.choose("child", "1")
	b.click("#join")
	b.click("#pay")
	b.sees("#detail", `^You paid \$65\.00\.`)

	id := s.orders()[0].ID
	must(s.office.RefundOrder(ctx, id, client.NewRefund{Lines: []client.Quantity{{SKU: "child", Quantity: 1}}}))(t)
	s.open(b).sees("#detail", `^You paid \$65\.00, and \$20\.00 has been refunded`)
	b.sees("#booking", "^1 adult ticket$")

	must(s.office.CancelOrder(ctx, id, client.Cancellation{IfStatus: client.OrderConfirmed}))(t)
	b.sees("#heading", "^Your order was refunded$")
	b.sees("#detail", `^You paid \$65\.00, and \$65\.00 has been refunded`)
	b.screenshot("refunded")
}

func TestASecondTabKeepsUp(t *testing.T) {
	t.Parallel()
	s := openSite(t, sharedServer(t), "--opens-in", "1h")
	first := s.visit()
	first.sees("#figure", `^(59|1:00):\d\d$`)
	second := s.open(first.another())
	second.sees("#heading", "^The sale starts in$")

	first.click("#join")
	second.sees("#heading", "^You are in the draw$")
	// With no tickets to poll, only word from the other tab can tell it.
	first.eval(`window.fetch = ((real) => (url, init) => url.includes("/tickets/") ? new Promise(() => {}) : real(url, init))(window.fetch)`)
	second.click("#leave")
	second.click("#really-leave")
	first.sees("#heading", "^You are off the waitlist$")

	// Both join at once, with different parties.
	second.choose("child", "1")
	pressed := make(chan struct{})
	s.onNextAction(func(passOn func()) bool {
		select {
		case <-pressed:
		case <-time.After(tilltest.Patience):
		}
		passOn()
		return true
	})
	second.click("#join")
	tilltest.Eventually(t, "the second tab's join is on its way", func() bool { return s.meddle.Load() == nil })
	first.click("#join")
	first.sees("#heading", "^You are in the draw$")
	close(pressed)
	second.sees("#trouble", "^You had already joined")
	second.sees("#booking", "^1 adult ticket$")
	s.wantOrders("waiting cancelled")
}

func TestASaleSaysWhenItIsSoldOutOrOver(t *testing.T) {
	t.Parallel()
	s := openSite(t, sharedServer(t), "--stock", "1")
	if shop := must(s.office.Get(t.Context()))(t); shop.Currency != "USD" {
		t.Errorf("the shop's currency is %q", shop.Currency)
	}
	rival, b := s.join("ana"), s.visit()
	b.sees("#held", "^1$")
	b.sees("#heading", "^The sale is on$") // That seat may yet come back.
	must(s.office.ConfirmOrder(t.Context(), rival.ID, client.Confirmation{}))(t)
	b.sees("#heading", "^Sold out$")
	b.screenshot("sold-out")

	b.click("#join")
	b.sees("#detail", "^Too few seats are left")
	b.sees("#heading", `^Sold out\. Your place$`)
	tilltest.Must(t, s.patchTickets(client.ItemPatch{EndsAt: new(time.Now())}))
	b.sees("#detail", `^You have not been charged\. The sale is over\.$`)
	b.want("document.getElementById('join').hidden", "true")
}
