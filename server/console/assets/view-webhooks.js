// The endpoints that a shop's events are sent to.

import { openDeleteWebhook, openNewWebhook, openResumeWebhook, openRotateWebhook } from "./dialog-webhook.js";
import { h } from "./dom.js";
import { hostOf, webhookRow } from "./overview-webhooks.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { pauseButton } from "./pause.js";
import { EVERY } from "./view.js";
import { button, card, heading } from "./widgets.js";

/** @type {import("./view.js").Opener} */
export function webhooksView(view) {
  const { shop } = view;
  const pages = watchPages(view, "webhooks", EVERY.often, (cursor) => shop.get(["webhooks"], { cursor, limit: PAGE_SIZE }));

  /** @param {import("./types.js").Webhook} webhook */
  function actions(webhook) {
    const { id, status, failures } = webhook;
    const name = hostOf(webhook);
    /** @param {string} label @param {typeof openDeleteWebhook} open @param {string} [style] */
    const opener = (label, open, style) => button(label, () => open(shop, webhook), { class: style, "aria-label": `${label}: ${name}` });
    return h("div", { class: "actions many" },
      status === "active"
        ? [
          failures > 0 && opener("Retry", openResumeWebhook),
          pauseButton(shop, { id: `webhook ${id}`, name, active: true }, () => shop.request("POST", ["webhooks", id, "pause"])),
        ]
        : opener("Resume", openResumeWebhook),
      opener("New secret", openRotateWebhook),
      opener("Delete", openDeleteWebhook, "danger"));
  }

  return () => [
    heading("Webhooks", "They tell your other systems of each sale, refund and change.", button("New webhook", () => openNewWebhook(shop), { class: "primary" })),
    card({ id: "webhooks", title: "Endpoints" }, pages((webhook) => webhookRow(webhook, actions(webhook)), "None.")),
  ];
}
