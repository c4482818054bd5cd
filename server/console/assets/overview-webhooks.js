// How the webhooks are doing.

import { count, joined, number } from "./format.js";
import { EVERY } from "./view.js";
import { card, link, loaded, own, pill, row, rows, tile } from "./widgets.js";

/** @typedef {import("./types.js").Webhook} Webhook */

/** A shop has at most 100, which is one page. @param {import("./view.js").View} view */
export function watchWebhooks(view) {
  /** @type {import("./poll.js").Source<Webhook[]>} */
  const source = view.watch("webhooks", EVERY.sometimes, async () => (await view.shop.get(["webhooks"])).data);
  return {
    tile: () => tile({ id: "webhook-health", title: "Webhooks", stale: source.problem, ...(source.data && summaryOf(source.data)) }),
    card: () => Boolean(source.data?.length) && card({ id: "webhooks", title: "Webhooks", aside: link(view.shop.address(["webhooks"]), "Manage") },
      loaded(source, (webhooks) => rows(webhooks.map((webhook) => webhookRow(webhook)), ""))),
  };
}

/** @param {Webhook[]} webhooks @returns {{value: string, tone: import("./widgets.js").Tone, detail: string}} */
function summaryOf(webhooks) {
  if (webhooks.length === 0) return { value: "None", tone: "plain", detail: "no endpoints" };
  const detail = `${count(Math.max(...webhooks.map((webhook) => webhook.lag)), "event")} to deliver`;
  const failing = webhooks.map(stateOf).filter(([, tone]) => tone === "bad").length;
  const paused = webhooks.filter((webhook) => webhook.status === "paused").length;
  if (failing > 0) return { value: `${failing} failing`, tone: "bad", detail };
  return paused > 0 ? { value: `${paused} paused`, tone: "warn", detail } : { value: "Healthy", tone: "good", detail };
}

/** The rest of the address may hold a token. @param {Webhook} webhook */
export const hostOf = ({ url }) => url.split("/")[2].split(/[?#]/)[0].split("@").pop() ?? "";

/** @param {Webhook} webhook @param {import("./dom.js").Content} [actions] */
export function webhookRow(webhook, actions) {
  const last = webhook.last_response;
  const answer = last ? last.error ?? `answered ${last.status}` : "nothing sent yet";
  const detail = joined(`${number(webhook.lag)} behind`, answer, webhook.reason, webhook.types?.join(", "));
  return row(webhook.id, [own(hostOf(webhook)), " ", pill(stateOf(webhook))], detail, actions);
}

/** @param {Webhook} webhook @returns {import("./widgets.js").State} */
function stateOf({ status, failures }) {
  if (status === "paused") return [status, "warn"];
  if (status === "disabled") return [status, "bad"];
  return failures > 0 ? ["failing", "bad"] : ["healthy", "good"];
}
