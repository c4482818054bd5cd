// What has happened to an order, and who did it.

import { watchActors } from "./actors.js";
import { count, joined, time } from "./format.js";
import { at } from "./locations.js";
import { watchPages } from "./pages.js";
import { inMoneyAndPoints } from "./refund.js";
import { EVERY } from "./view.js";
import { card, own, row } from "./widgets.js";

const EVENTS_A_PAGE = 50;

/** @type {Record<string, string>} */
const HAPPENINGS = {
  "order.waiting": "Joined the waitlist",
  "order.left": "Left the waitlist",
  "order.held": "Held",
  "order.extended": "Hold extended",
  "order.confirmed": "Confirmed",
  "order.cancelled": "Cancelled",
  "order.expired": "Expired",
  "order.referenced": "Payment reference added",
  "order.closed": "Closed for good",
  "order.refunded": "Refunded",
};
const BY_THE_CLOCK = ["order.left", "order.held", "order.extended", "order.expired"];

/** @typedef {import("./types.js").OrderEvent} OrderEvent */

/** @param {import("./view.js").View} view @param {(sku: string) => string} nameOf */
export function historyCard(view, nameOf) {
  const { shop, address: { id } } = view;
  const nameOfActor = watchActors(view);
  /** @type {ReturnType<typeof watchPages<OrderEvent>>} */
  const pages = watchPages(view, "its history", EVERY.sometimes, (cursor) => shop.get(["orders", id, "events"], { cursor, limit: EVENTS_A_PAGE }));

  /** @param {import("./types.js").Order} order @param {number} index */
  function refundDetail(order, index) {
    const refund = order.refunds[index];
    return joined(
      inMoneyAndPoints(shop.moneyOf(order), refund),
      refund.lines.map(({ sku, quantity }) => `${quantity} × ${nameOf(sku)}`).join(", "),
      refund.lines.length > 0 && (refund.restock ? `back on sale${at(shop, refund.location)}` : "not restocked"),
      refund.unearned && `${count(refund.unearned, "earned point")} taken back`,
      refund.reason && `“${refund.reason}”`);
  }

  // An event of an earlier release lacks the newer fields, so a refund is taken from the order as it is now.
  return (/** @type {import("./types.js").Order} */ order) => card({ id: "history", title: "History" }, pages(({ seq, type, at: when, actor, data }) => {
    const refund = type === "order.refunded" && data.refunds.length <= order.refunds.length && refundDetail(order, data.refunds.length - 1);
    const until = (type === "order.held" || type === "order.extended") && `until ${time(data.expires_at)}`;
    const what = refund && order.refunds[data.refunds.length - 1].replaced_by ? "Exchanged" : HAPPENINGS[type] ?? type;
    const who = actor ? nameOfActor(actor) : BY_THE_CLOCK.includes(type) ? "till" : "a key that was not recorded";
    return row(seq, own(joined(what, refund, until)), own(joined(time(when), `by ${who}`)));
  }, "Nothing yet."));
}
