package console_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"till/internal/service/tilltest"
	"till/shop/event"
)

// takeSecret returns the secret that has the focus, and puts it away.
func (b *tab) takeSecret() string {
	b.t.Helper()
	b.waitFor(`() => document.activeElement.matches(".secret")`)
	secret := b.eval("document.activeElement.value")
	b.want(fmt.Sprintf("JSON.stringify(sessionStorage).includes(%q)", secret), "false")
	b.use("I have it")
	b.counts(".secret", 0)
	return secret
}

func TestKeysAreMadeRevokedAndResumedAndLeaveATrail(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	b := c.open("/settings")
	b.use("Edit")
	b.fill("Points earned", "2.5"+kb.Enter)
	b.sees("#settings", "2.5% of the money paid")
	c.call("GET", "", "").Want(200, `{"earn_basis_points": 250}`)

	b.use("Keys")
	b.use("New key")
	b.press("office" + kb.Enter)
	b.sees("dialog", "Fill in “Scope”")
	b.set("Scope", "manage")
	b.use("Create")
	office := b.takeSecret()
	c.server.Call(t, tilltest.Request{Method: "POST", Path: "/v1/shops/" + c.id + "/keys", Body: `{"scope": "read", "name": "spare"}`, Bearer: office}).Want(201)

	b.use("Revoke: office")
	b.use("Revoke")
	b.sees("#changes", "Revoked office. That suspended 1 key and paused 0 webhooks.")
	b.sees("#keys li:only-child", "spare", "suspended")
	b.use("Resume: spare")
	b.sees("#changes", "spare is active again")

	b.use("Trail")
	b.sees("#trail", "Key resumed: spare", "Key suspended: spare", "Key revoked: office · manage", "earn basis points from 0 to 250", "Shop created", "by the admin key")
	b.set("Whose trail", "all")
	b.sees("#trail", " · cafe-")
}

func TestAWebhookIsMadeSkippedPausedRotatedAndDeleted(t *testing.T) {
	t.Parallel()
	c := newCafe(t)
	receiver := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(receiver.Close)
	b := c.open("/webhooks")
	b.use("New webhook")
	b.press("nowhere" + kb.Enter)
	b.sees("dialog", "“Address”")
	b.want(`[...document.querySelectorAll("dialog details input")].map((e) => e.name).join(" ")`, strings.Trim(fmt.Sprint(event.Types()), "[]"))
	b.fill("Address", receiver.URL+"/token"+kb.Tab+" "+kb.Enter)
	first := b.takeSecret()
	b.sees("#webhooks", "failing", "404", "1 behind")

	b.use("Retry")
	b.press(" " + kb.Enter)
	b.sees("#webhooks", "0 behind")
	b.use("Pause")
	b.sees("#webhooks", "paused")
	b.use("New secret")
	b.press(kb.Enter)
	if second := b.takeSecret(); second == first || !strings.HasPrefix(second, "whsec_") {
		t.Errorf("the secrets are %q and %q", first, second)
	}
	b.use("Delete")
	b.use("Delete")
	b.sees("#webhooks", "None")
	b.use("Trail")
	b.sees("#trail", "Webhook deleted", "Webhook rotated", "Webhook paused", "Webhook created")
}
