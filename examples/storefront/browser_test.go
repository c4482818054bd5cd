package main

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"till/internal/service/tilltest"
)

// A browser is headless Chromium with one tab. A script error fails the test.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) *browser {
	ctx, cancel := chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(
		chromedp.DisableGPU, chromedp.StartTimeout(tilltest.Patience), chromedp.WindowSize(1100, 760), chromedp.Flag("disable-component-update", true)))
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("start Chromium (`scripts/need chromium` installs it): %v", err)
	}
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err == nil && message.IsException() {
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

func (b *browser) open(url string) {
	b.t.Helper()
	tilltest.Must(b.t, chromedp.Do(b.ctx, chromedp.Navigate(url)))
}

// sees waits until an element is visible and enabled, and its text matches the pattern.
func (b *browser) sees(selector, pattern string) {
	b.t.Helper()
	const shows = `(selector, pattern) => {
		const element = document.querySelector(selector);
		return element.checkVisibility() && !element.disabled && new RegExp(pattern).test(element.innerText);
	}`
	poll := chromedp.PollFunction[bool](shows, chromedp.WithPollingArgs(selector, pattern),
		chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(tilltest.Patience))
	if _, err := chromedp.Run(b.ctx, poll); err != nil {
		page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
		b.t.Fatalf("waiting for %q in %s: %v; the page shows:\n%s", pattern, selector, err, page)
	}
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.sees(selector, "")
	tilltest.Must(b.t, chromedp.Do(b.ctx, chromedp.Click(chromedp.CSS(selector))))
}

// screenshot saves the page among the test's artifacts, which `go test -artifacts` keeps.
func (b *browser) screenshot(name string) {
	b.t.Helper()
	image, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	tilltest.Must(b.t, err)
	tilltest.Must(b.t, os.WriteFile(filepath.Join(b.t.ArtifactDir(), name+".png"), image, 0o600))
}
