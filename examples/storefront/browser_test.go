package storefront_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"till/internal/service/tilltest"
)

var chromium struct {
	sync.Once
	ctx context.Context
	err error
}

// A tab is a window of headless Chromium. A script error fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// newVisitor returns a tab with cookies of its own.
func newVisitor(t *testing.T) *tab {
	chromium.Do(func() {
		ctx, cancel := chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(
			chromedp.DisableGPU, chromedp.StartTimeout(tilltest.Patience), chromedp.Flag("disable-component-update", true), chromedp.Flag("lang", "en-US")))
		tilltest.ForPackage(t).Cleanup(cancel)
		chromium.ctx, chromium.err = ctx, chromedp.Do(ctx) //nolint:fatcontext // It is set once.
	})
	if chromium.err != nil {
		t.Fatalf("start Chromium (`scripts/need chromium` installs it): %v", chromium.err)
	}
	return newTab(t, chromium.ctx, chromedp.WithNewBrowserContext())
}

// another returns a second tab of the same visitor.
func (b *tab) another() *tab { return newTab(b.t, b.ctx) }

func newTab(t *testing.T, parent context.Context, options ...chromedp.ContextOption) *tab {
	ctx, cancel := chromedp.NewContext(parent, options...)
	t.Cleanup(cancel)
	tilltest.Must(t, chromedp.Do(ctx, chromedp.EmulateViewport(1100, 900)))
	listening, stop := context.WithCancel(ctx)
	messages, done := chromedp.Console(listening), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err == nil && message.IsException() {
				t.Errorf("the page logged %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		stop()
		<-done
	})
	return &tab{t, ctx}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	tilltest.Must(b.t, chromedp.Do(b.ctx, steps...))
}

func (b *tab) eval(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	tilltest.Must(b.t, err)
	return value
}

func (b *tab) want(expression, want string) {
	b.t.Helper()
	if got := b.eval(expression); got != want {
		b.t.Fatalf("%s is %q, want %q", expression, got, want)
	}
}

func (b *tab) waitFor(function string, args ...any) {
	b.t.Helper()
	poll := chromedp.PollFunction[bool](function, chromedp.WithPollingArgs(args...),
		chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(tilltest.Patience))
	if _, err := chromedp.Run(b.ctx, poll); err != nil {
		b.t.Fatalf("waiting for %q: %v; the page shows:\n%s", args, err, b.eval("document.body.innerText"))
	}
}

// sees waits until an element is visible, and its text matches the pattern.
func (b *tab) sees(selector, pattern string) {
	b.t.Helper()
	b.waitFor(`(selector, pattern) => {
		const element = document.querySelector(selector);
		return element.checkVisibility() && new RegExp(pattern).test(element.innerText);
	}`, selector, pattern)
}

func (b *tab) awaitPressable(selector string) {
	b.t.Helper()
	b.waitFor(`(selector) => {
		const button = document.querySelector(selector);
		return button.checkVisibility() && !button.disabled && !button.ariaDisabled && !button.closest("[data-busy]");
	}`, selector)
}

// middleOf waits until a button can be pressed, and returns where it is.
func (b *tab) middleOf(selector string) (x, y float64) {
	b.t.Helper()
	b.awaitPressable(selector)
	_, err := fmt.Sscan(b.eval(`((button) => {
		button.scrollIntoView({ block: "nearest" });
		const box = button.getBoundingClientRect();
		return (box.x + box.width / 2) + " " + (box.y + box.height / 2);
	})(document.querySelector("`+selector+`"))`), &x, &y)
	tilltest.Must(b.t, err)
	return x, y
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.MouseClickXY(b.middleOf(selector)))
}

// choose types a number of tickets.
func (b *tab) choose(sku, quantity string) {
	b.t.Helper()
	b.awaitPressable("#" + sku)
	b.eval(`document.getElementById("` + sku + `").focus()`)
	b.do(chromedp.KeyEvent(quantity))
}

// tabTo presses Tab, and requires that this brings the focus to the element.
func (b *tab) tabTo(id string) {
	b.t.Helper()
	b.awaitPressable("#" + id)
	b.do(chromedp.KeyEvent(kb.Tab))
	b.want("document.activeElement.id", id)
}

// screenshot saves the page at two widths among the test's artifacts, which `go test -artifacts` keeps.
func (b *tab) screenshot(name string) {
	b.t.Helper()
	for _, width := range []int64{360, 1100} {
		b.do(chromedp.EmulateViewport(width, 900))
		b.want("document.documentElement.scrollWidth <= innerWidth", "true")
		image, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		tilltest.Must(b.t, err)
		tilltest.Must(b.t, os.WriteFile(filepath.Join(b.t.ArtifactDir(), fmt.Sprint(name, "-", width, ".png")), image, 0o600))
	}
}
