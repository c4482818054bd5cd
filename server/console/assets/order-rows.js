// How orders appear in lists.

import { h } from "./dom.js";
import { count, joined, sum, time } from "./format.js";
import { link, pill, row } from "./widgets.js";

const STILL_MS = 2500;

/** @typedef {import("./types.js").Order} Order */

/** @type {Record<string, import("./widgets.js").Tone>} */
const TONES = { confirmed: "good", held: "warn", waiting: "warn" };

/** @param {Order} order @returns {import("./widgets.js").State} */
export function orderState({ status, refunds }) {
  const ofUnits = refunds.filter((refund) => refund.lines.length > 0);
  const exchanges = ofUnits.filter((refund) => refund.replaced_by).length;
  const what = exchanges === 0 ? "refunded" : exchanges === ofUnits.length ? "exchanged" : "exchanged and refunded";
  const text = status === "refunded" ? what : status === "confirmed" && refunds.length > 0 ? `part ${what}` : status;
  return [text, TONES[status] ?? "plain"];
}

/** @param {import("./shop.js").Shop} shop @param {Order} order */
export function orderRow(shop, order) {
  const { id, customer, lines, total, created_at } = order;
  const goods = lines.length === 1 ? `${lines[0].quantity} × ${lines[0].sku}` : count(sum(lines, (line) => line.quantity), "unit");
  const summary = joined(shop.moneyOf(order).format(total), goods, time(created_at), order.location && shop.locationName(order.location));
  return row(id, link(shop.address(["orders", id]), customer), summary, pill(orderState(order)));
}

/**
 * In a busy shop, the newest orders would slide away from someone who is aiming at one. So the list
 * holds still while the pointer or the keyboard moves in it, and only for a moment after.
 */
export function steadyList() {
  let stillUntil = 0;
  /** @type {{cursor: unknown, page: any} | undefined} */
  let shown;
  const hold = () => {
    stillUntil = performance.now() + STILL_MS;
  };
  return {
    /** @template T @param {() => Promise<T>} load @param {unknown} [cursor] Another page is shown at once. @returns {Promise<T>} */
    async load(load, cursor) {
      const page = await load();
      if (!shown || shown.cursor !== cursor || performance.now() >= stillUntil) shown = { cursor, page };
      return shown.page;
    },
    /** @param {import("./dom.js").Content} content */
    around: (content) => h("div", { class: "orders", onpointermove: hold, onpointerdown: hold, onkeydown: hold }, content),
  };
}
