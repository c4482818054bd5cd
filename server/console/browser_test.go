package console_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"till/internal/service/tilltest"
)

// labelOf is a script's function that gives a control's name, as a person would read or hear it.
const labelOf = `((e) => (e.ariaLabel ?? e.labels?.[0]?.innerText ?? e.innerText).trim())`

// Opening a window costs more than most tests do, so they pass theirs on.
var chromium struct {
	sync.Mutex
	ctx         context.Context
	freeWindows []context.Context
}

func takeWindow(t *testing.T) context.Context {
	chromium.Lock()
	defer chromium.Unlock()
	if last := len(chromium.freeWindows) - 1; last >= 0 {
		window := chromium.freeWindows[last]
		chromium.freeWindows = chromium.freeWindows[:last]
		return window
	}
	window, cancel := chromedp.NewContext(cmp.Or(chromium.ctx, context.Background()), firstWindowOptions()...)
	tilltest.ForPackage(t).Cleanup(cancel)
	if err := chromedp.Do(window); err != nil {
		t.Fatalf("start Chromium (`scripts/need chromium` installs it): %v", err)
	}
	chromium.ctx = cmp.Or(chromium.ctx, window) //nolint:fatcontext // Only the first window is kept, as the parent of the rest.
	return window
}

func firstWindowOptions() []chromedp.ContextOption {
	if chromium.ctx != nil {
		return nil
	}
	return []chromedp.ContextOption{chromedp.WithAllocatorOptions(chromedp.DisableGPU, chromedp.StartTimeout(tilltest.Patience),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-back-forward-cache", true), chromedp.Flag("lang", "en-US"))}
}

func freeWindow(window context.Context) {
	chromium.Lock()
	defer chromium.Unlock()
	chromium.freeWindows = append(chromium.freeWindows, window)
}

// A tab is a window of headless Chromium. A script error or a breach of the page's content
// security policy fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func newTab(t *testing.T) *tab {
	b := &tab{t, takeWindow(t)}
	b.do(chromedp.EmulateViewport(1280, 800))
	listening, stop := context.WithCancel(b.ctx)
	messages, done := chromedp.Console(listening), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err == nil && message.Source != "network" && (message.IsException() || message.Type == chromedp.ConsoleError) {
				t.Errorf("the page logged %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		stop()
		<-done
		b.eval("sessionStorage.clear()")
		b.do(chromedp.Navigate("about:blank"))
		freeWindow(b.ctx)
	})
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, tilltest.Patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatalf("%v; the page shows:\n%s", err, b.text())
	}
}

func (b *tab) eval(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

func (b *tab) text() string {
	b.t.Helper()
	return b.eval(`[...document.querySelectorAll("main, #tray, dialog")].map((e) => e.innerText.replace(/\n+/g, " | ")).join("\n")`)
}

// want ends the test unless the expression has the value now.
func (b *tab) want(expression, want string) {
	b.t.Helper()
	if got := b.eval(expression); got != want {
		b.t.Fatalf("%s is %q, want %q", expression, got, want)
	}
}

// waitFor waits until the function returns true for the arguments.
func (b *tab) waitFor(function string, args ...any) {
	b.t.Helper()
	poll := chromedp.PollFunction[bool](function, chromedp.WithPollingArgs(args...),
		chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(tilltest.Patience))
	if _, err := chromedp.Run(b.ctx, poll); err != nil {
		b.t.Fatalf("waiting for %s %q: %v; the page shows:\n%s", function, args, err, b.text())
	}
}

// sees waits until an element is visible, is not being replaced, and shows all the texts.
func (b *tab) sees(selector string, texts ...string) {
	b.t.Helper()
	b.waitFor(`(selector, texts) => [...document.querySelectorAll(selector)].some((e) =>
		e.checkVisibility() && !e.querySelector("[aria-busy]") && texts.every((text) => e.innerText.includes(text)))`, selector, texts)
}

// counts waits until so many elements match.
func (b *tab) counts(selector string, want int) {
	b.t.Helper()
	b.waitFor(`(selector, want) => document.querySelectorAll(selector).length === want`, selector, want)
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// focus waits for the control whose name starts with the label, and gives it the focus.
func (b *tab) focus(label string) {
	b.t.Helper()
	b.waitFor(`(label) => {
		const controls = (document.querySelector("dialog[open]") ?? document).querySelectorAll("a, button, input, select, summary");
		const control = [...controls].find((e) => e.checkVisibility() && `+labelOf+`(e).startsWith(label));
		control?.focus();
		return control === document.activeElement;
	}`, label)
}

func (b *tab) use(label string) {
	b.t.Helper()
	b.focus(label)
	b.press(kb.Enter)
}

// fill types over whatever the field holds.
func (b *tab) fill(label, text string) {
	b.t.Helper()
	b.focus(label)
	b.eval("document.activeElement.select()")
	b.press(text)
}

// set gives a list or a date a value, since their pickers are not part of the page.
func (b *tab) set(label, value string) {
	b.t.Helper()
	b.focus(label)
	b.eval(fmt.Sprintf(`((e) => (e.value = %q, ["input", "change"].map((type) => e.dispatchEvent(new Event(type, {bubbles: true})))))(document.activeElement)`, value))
}

// offers ends the test unless those are the buttons in an element now.
func (b *tab) offers(selector string, labels ...string) {
	b.t.Helper()
	b.counts(selector+" button", len(labels)) // The parts of a page load apart.
	b.want(fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.innerText)`, selector+" button"), strings.Join(labels, ","))
}

// tabTo presses Tab until the focus is on the control, and returns how many presses that took.
func (b *tab) tabTo(label string) int {
	b.t.Helper()
	var passed []string
	for range 100 {
		focused := b.eval(`document.activeElement.matches("body, h1, section") ? "" : ` + labelOf + `(document.activeElement)`)
		if strings.HasPrefix(focused, label) {
			return len(passed)
		}
		passed = append(passed, focused)
		b.press(kb.Tab)
	}
	b.t.Fatalf("Tab never reaches %q, only %q", label, passed)
	return 0
}

// middleOf returns where on the screen a control is.
func (b *tab) middleOf(label string) (x, y float64) {
	b.t.Helper()
	b.focus(label)
	_, err := fmt.Sscan(b.eval(`((r) => (r.x + r.width / 2) + " " + (r.y + r.height / 2))(document.activeElement.getBoundingClientRect())`), &x, &y)
	tilltest.Must(b.t, err)
	return x, y
}

// screenshot saves the page among the test's artifacts, which `go test -artifacts` keeps.
func (b *tab) screenshot(name string) {
	b.t.Helper()
	image, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	tilltest.Must(b.t, err)
	tilltest.Must(b.t, os.WriteFile(filepath.Join(b.t.ArtifactDir(), name+".png"), image, 0o600))
}
