// Making, resuming, rotating and deleting a webhook.

import { Basis } from "./basis.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { checkField, fieldGrid, folded, textField, wholeField } from "./fields.js";
import { count, number } from "./format.js";
import { hostOf } from "./overview-webhooks.js";
import { focusOnSecret } from "./tray.js";
import { note, own, remark } from "./widgets.js";

const EVENT_TYPES = [
  "order.waiting", "order.left", "order.held", "order.extended", "order.confirmed", "order.referenced", "order.cancelled", "order.expired",
  "order.refunded", "order.closed", "item.saved", "item.deleted", "stock.adjusted", "points.adjusted", "coupon.saved", "customer.erased", "day.closed",
  "day.refilled", "location.saved", "item.overridden",
];
const OVERLAP_HOURS = { usual: 24, most: 168 };

/** @typedef {import("./shop.js").Shop} Shop */
/** @typedef {import("./types.js").Webhook} Webhook */

/** @param {Shop} shop */
export function openNewWebhook(shop) {
  const url = textField("url", "Address", { required: true, placeholder: "https://", hint: "till posts each event there, in order, until it is accepted." });
  const past = checkField("after", "Send all past events too");
  const batch = wholeField("batch", "Most events in one request", { min: 2, max: 1000, placeholder: "One at a time" });
  const types = EVENT_TYPES.map((type) => checkField(type, type));
  openDialog(shop, {
    subject: "new webhook",
    title: "New webhook",
    content: [url.element, past.element, batch.element, folded("Only some events", fieldGrid(types))],
    action: "Create",
    plan() {
      const ticked = types.filter((field) => field.read()).map((field) => field.name);
      const body = { url: url.read(), batch: batch.read(), after: past.read() ? 0 : null, types: ticked.length > 0 ? ticked : null };
      return {
        title: "Making the webhook (if it is listed, give it a new secret)",
        request: shop.request("POST", ["webhooks"], body),
        outcome: ["secretMade", "the webhook"],
      };
    },
    after: focusOnSecret,
  });
}

/** @param {Shop} shop @param {Webhook} webhook */
export function openResumeWebhook(shop, webhook) {
  const host = hostOf(webhook);
  const failedAt = (/** @type {Webhook} */ { last_response }) => (last_response?.error ? last_response.seq : null);
  const basis = new Basis(webhook, () => shop.get(["webhooks", webhook.id]), (now) => ({ "The event that fails": String(failedAt(now) ?? "none") }));
  const skip = checkField("after", "Skip what it failed to take. That is never sent.");
  openDialog(shop, {
    subject: `webhook ${webhook.id}`,
    title: ["Deliver to ", own(host), " now"],
    content: [
      webhook.reason && remark("warn", `till paused it: ${webhook.reason}. Resume it only if you trust this address.`),
      note(basis.shows(({ lag, position }) => `It is ${count(lag, "event")} behind, and goes on after event ${number(position)}.`)),
      failedAt(webhook) !== null && skip.element,
    ],
    action: "Resume",
    basis,
    plan: () => ({
      title: `Resuming ${host}`,
      request: shop.request("POST", ["webhooks", webhook.id, "resume"], { after: skip.read() ? failedAt(basis.value) : null }),
      outcome: ["pausedOrResumed", host],
    }),
  });
}

/** @param {Shop} shop @param {Webhook} webhook */
export function openRotateWebhook(shop, webhook) {
  const host = hostOf(webhook);
  const hours = wholeField("overlap_seconds", "Hours for which the old one signs too", {
    value: OVERLAP_HOURS.usual, max: OVERLAP_HOURS.most, required: true, hint: "Make it 0 if the old one has leaked.",
  });
  openDialog(shop, {
    subject: `webhook ${webhook.id}`,
    title: ["New secret for ", own(host)],
    content: hours.element,
    action: "Make it",
    plan: () => ({
      title: `A new secret for ${host}`,
      request: shop.request("POST", ["webhooks", webhook.id, "rotate"], { overlap_seconds: hours.read() * 3600 }),
      outcome: ["secretMade", host],
    }),
    after: focusOnSecret,
  });
}

/** @param {Shop} shop @param {Webhook} webhook */
export function openDeleteWebhook(shop, webhook) {
  const host = hostOf(webhook);
  openDialog(shop, {
    subject: `webhook ${webhook.id}`,
    title: ["Delete the webhook to ", own(host), "?"],
    content: h("p", {}, "It gets no more events, not even those that it is behind by. To stop it for a while, pause it."),
    action: "Delete",
    danger: true,
    plan: () => ({
      title: `Deleting the webhook to ${host}`,
      request: shop.request("DELETE", ["webhooks", webhook.id]),
      outcome: ["deleted", `the webhook to ${host}`],
    }),
  });
}
