package console_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const patience = 30 * time.Second

// A browser is headless Chromium with one tab. A script error or a breach of the page's
// content security policy fails the test.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) *browser {
	ctx, cancel := chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(
		chromedp.DisableGPU, chromedp.StartTimeout(patience), chromedp.Flag("disable-component-update", true), chromedp.Flag("lang", "en-US")))
	if err := chromedp.Do(ctx); err != nil {
		cancel()
		t.Fatalf("start Chromium (`scripts/need chromium` installs it): %v", err)
	}
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err == nil && message.Source != "network" && (message.IsException() || message.Type == chromedp.ConsoleError) {
				t.Errorf("the page logged %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		cancel()
		<-done
	})
	return &browser{t, ctx}
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.t.Fatalf("%v; the page shows:\n%s", err, b.eval("document.body.innerText"))
	}
}

func (b *browser) eval(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// waitFor waits until the function returns true for the arguments.
func (b *browser) waitFor(function string, args ...any) {
	b.t.Helper()
	poll := chromedp.PollFunction[bool](function, chromedp.WithPollingArgs(args...),
		chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(patience))
	if _, err := chromedp.Run(b.ctx, poll); err != nil {
		b.t.Fatalf("waiting for %s %q: %v; the page shows:\n%s", function, args, err, b.eval("document.body.innerText"))
	}
}

// sees waits until an element is visible and shows the text.
func (b *browser) sees(selector, text string) {
	b.t.Helper()
	b.waitFor(`(selector, text) => [...document.querySelectorAll(selector)].some((e) => e.checkVisibility() && e.innerText.includes(text))`, selector, text)
}

func (b *browser) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// tabTo presses Tab until the focus is on the control whose label starts with the text.
func (b *browser) tabTo(label string) {
	b.t.Helper()
	var passed []string
	for range 100 {
		focused := b.eval(`((e) => e === document.body ? "" : e.ariaLabel ?? e.labels?.[0]?.innerText ?? e.innerText)(document.activeElement)`)
		if strings.HasPrefix(strings.TrimSpace(focused), label) {
			return
		}
		passed = append(passed, focused)
		b.press(kb.Tab)
	}
	b.t.Fatalf("Tab never reaches %q, only %q", label, passed)
}

func (b *browser) tap(selector string) {
	b.t.Helper()
	b.do(chromedp.Tap(chromedp.CSS(selector), chromedp.NodeVisible))
}

// screenshot saves the page among the test's artifacts, which `go test -artifacts` keeps.
func (b *browser) screenshot(name string) {
	b.t.Helper()
	image, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	if err == nil {
		err = os.WriteFile(filepath.Join(b.t.ArtifactDir(), name+".png"), image, 0o600)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}
