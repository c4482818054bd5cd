// What has happened to an order, and who did it.

import { call } from "./api.js";
import { count, joined, time } from "./format.js";
import { watchPages } from "./pages.js";
import { inMoneyAndPoints } from "./refund.js";
import { EVERY } from "./view.js";
import { card, own, row } from "./widgets.js";

const EVENTS_A_PAGE = 50;
const MOST_KEYS = 1000;

/** @type {Record<string, string>} */
const HAPPENINGS = {
  "order.waiting": "Joined the line",
  "order.left": "Left the line",
  "order.held": "Held",
  "order.extended": "Hold extended",
  "order.confirmed": "Confirmed",
  "order.cancelled": "Cancelled",
  "order.expired": "Expired",
  "order.referenced": "Payment reference added",
  "order.closed": "Closed for good",
  "order.refunded": "Refunded",
};
const BY_THE_CLOCK = ["order.left", "order.held", "order.expired"];

/** @typedef {import("./types.js").OrderEvent} OrderEvent */

/** @param {import("./view.js").View} view @param {(sku: string) => string} nameOf */
export function historyCard(view, nameOf) {
  const { shop, address: { id } } = view;
  const keyNames = loadKeyNames(shop);
  const pages = watchPages(view, "its history", EVERY.sometimes, async (cursor) => {
    /** @type {import("./types.js").Page<OrderEvent>} */
    const page = await shop.get(["orders", id, "events"], { cursor, limit: EVENTS_A_PAGE });
    const names = await keyNames;
    return { ...page, data: page.data.map((event) => ({ ...event, who: actorOf(event, names) })) };
  });

  /** @param {import("./types.js").Order} order @param {number} index */
  function refundDetail(order, index) {
    const refund = order.refunds[index];
    return joined(
      inMoneyAndPoints(shop.moneyOf(order), refund),
      refund.lines.map(({ sku, quantity }) => `${quantity} × ${nameOf(sku)}`).join(", "),
      refund.lines.length > 0 && (refund.restock ? "back on sale" : "not restocked"),
      refund.unearned && `${count(refund.unearned, "earned point")} taken back`,
      refund.reason && `“${refund.reason}”`);
  }

  // An event of an earlier release lacks the newer fields, so a refund is taken from the order as it is now.
  return (/** @type {import("./types.js").Order} */ order) => card({ id: "history", title: "History" }, pages(({ seq, type, at, who, data }) => {
    const refund = type === "order.refunded" && data.refunds.length <= order.refunds.length && refundDetail(order, data.refunds.length - 1);
    const until = (type === "order.held" || type === "order.extended") && `until ${time(data.expires_at)}`;
    return row(seq, own(joined(HAPPENINGS[type] ?? type, refund, until)), own(joined(time(at), who)));
  }, "Nothing yet."));
}

/** @param {OrderEvent} event @param {Map<string, string | null>} names */
function actorOf({ actor, type }, names) {
  if (actor === null) return BY_THE_CLOCK.includes(type) ? "by till" : "by a key that was not recorded";
  return actor === "admin" ? "by the admin key" : `by ${names.get(actor) || `key ${actor}`}`;
}

/** Names are a courtesy: a key that cannot be looked up is shown by its id. @param {import("./shop.js").Shop} shop */
async function loadKeyNames(shop) {
  const query = { limit: MOST_KEYS };
  const lists = await Promise.allSettled([
    shop.allows("manage") && shop.get(["keys"], query),
    shop.allows("admin") && call(shop.secret, { path: ["keys"], query }),
  ]);
  /** @type {import("./types.js").Key[]} */
  const keys = lists.flatMap((list) => (list.status === "fulfilled" && list.value ? list.value.data : []));
  return new Map([shop.key, ...keys].map((key) => [key.id, key.name]));
}
