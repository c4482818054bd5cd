// Which store is deciding, how far the ledger is behind, and how the webhooks are doing.

import { all, Problem } from "./api.js";
import { byId, count, number, show, showRows } from "./dom.js";

/** @typedef {import("./dom.js").Tone} Tone */

/** @type {Record<string, [string, Tone]>} */
const DECIDERS = { redis: ["Redis", "good"], ledger: ["Postgres", "warn"], none: ["Not selling", "bad"] };

/** @param {import("./api.js").Shop} shop */
export function healthPanel(shop) {
  return async () => {
    const { durability, status } = await shop([]);
    if (status.halted) show(byId("decider"), "Halted", "bad");
    else show(byId("decider"), ...DECIDERS[status.decided_by]);
    show(byId("durability"), `${durability} shop, epoch ${status.epoch}`);
    show(byId("lag"), count(status.outbox_lag, "event"));
    show(byId("orphans"), status.orphans ? `${count(status.orphans, "orphan")} to look at` : "not yet in the ledger", status.orphans ? "bad" : "plain");
  };
}

/** @param {import("./api.js").Shop} shop */
export function webhooksPanel(shop) {
  let forbidden = false;
  byId("webhook-card").hidden = true;
  return async () => {
    if (forbidden) return;
    try {
      showWebhooks(await all((query) => shop(["webhooks"], { query })));
    } catch (error) {
      forbidden = error instanceof Problem && error.status === 403;
      if (!forbidden) throw error;
      show(byId("webhook-health"), "Hidden", "plain");
      show(byId("webhook-lag"), "needs a manage key");
    }
  };
}

/** @param {any[]} webhooks */
function showWebhooks(webhooks) {
  const troubled = webhooks.map(stateOf).filter(([, tone]) => tone === "bad").length;
  const paused = webhooks.filter((webhook) => webhook.status === "paused").length;
  const health = byId("webhook-health");
  if (webhooks.length === 0) show(health, "None", "plain");
  else if (troubled > 0) show(health, `${troubled} failing`, "bad");
  else if (paused > 0) show(health, `${paused} paused`, "warn");
  else show(health, "Healthy", "good");
  const lag = Math.max(0, ...webhooks.map((webhook) => webhook.lag));
  show(byId("webhook-lag"), webhooks.length ? `${count(lag, "event")} to deliver` : "no endpoints");

  byId("webhook-card").hidden = webhooks.length === 0;
  showRows(byId("webhooks"), "webhook-row", webhooks, (webhook) => webhook.id, (row, webhook) => {
    const last = webhook.last_response;
    show(row.host, webhook.url.split("/")[2].split(/[?#]/)[0].split("@").pop()); // The rest may hold a token.
    show(row.summary, `${number(webhook.lag)} behind · ${last ? last.error ?? `answered ${last.status}` : "nothing sent yet"}`);
    show(row.status, ...stateOf(webhook));
  });
}

/** @param {any} webhook @returns {[string, Tone]} */
function stateOf({ status, failures }) {
  if (status === "paused") return [status, "warn"];
  if (status === "disabled") return [status, "bad"];
  return failures > 0 ? ["failing", "bad"] : ["healthy", "good"];
}
