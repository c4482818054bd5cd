// One order: what it holds, how it was paid, and what can be done with it.

import { ifFound } from "./api.js";
import { openExchange } from "./dialog-exchange.js";
import { openCancel, openConfirm, openExtend } from "./dialog-hold.js";
import { openRefundAmount, openRefundLines } from "./dialog-refund.js";
import { h } from "./dom.js";
import { ABOUT_ALIASES, isAlias } from "./erased.js";
import { count, fullName, joined, number, sum, time, unitsOf } from "./format.js";
import { exchangeLoader, exchangesCard } from "./order-exchanges.js";
import { historyCard } from "./order-history.js";
import { orderState } from "./order-rows.js";
import { inMoneyAndPoints, leftToRefund } from "./refund.js";
import { EVERY } from "./view.js";
import { button, card, columns, facts, heading, link, loaded, note, own, pill, remark, row, rows } from "./widgets.js";

/** @typedef {import("./types.js").Order} Order */
/** @typedef {import("./shop.js").Shop} Shop */

/** @type {import("./view.js").Opener} */
export function orderView(view) {
  const { shop, address: { id } } = view;
  /** Null for an item that has been deleted. @type {Map<string, import("./types.js").Item | null>} */
  const items = new Map();
  const nameOf = (/** @type {string} */ sku) => fullName(items.get(sku) ?? { name: sku, sku });
  const loadExchanges = exchangeLoader(shop);
  const source = view.watch("the order", EVERY.often, async () => {
    /** @type {Order | null} */
    const order = await ifFound(shop.get(["orders", id]));
    const unknown = order?.lines.filter(({ sku }) => !items.has(sku)) ?? [];
    await Promise.allSettled(unknown.map(async ({ sku }) => items.set(sku, await ifFound(shop.get(["items", sku])))));
    return order && { ...order, exchanges: await loadExchanges(order) };
  });
  const history = historyCard(view, nameOf);

  /** @param {Order} order */
  const actions = (order) => [
    order.status === "confirmed" && [
      button("Refund units", () => openRefundLines(shop, order, nameOf)),
      leftToRefund(order) > 0 && button("Refund an amount", () => openRefundAmount(shop, order)),
      !isAlias(order.customer) && button("Exchange", () => openExchange(shop, order, nameOf, (sku) => items.get(sku)?.product)),
    ],
    order.status === "held" && [
      button("Confirm", () => openConfirm(shop, order), { class: "primary" }),
      button("Extend", () => openExtend(shop, order)),
    ],
    order.status === "expired" && order.choice !== null && !isAlias(order.customer) && button("Confirm late", () => openConfirm(shop, order)),
    (order.status === "held" || order.status === "waiting") && button("Cancel order", () => openCancel(shop, order), { class: "danger" }),
  ];

  return () => [
    heading(["Order", source.data && [" of ", own(source.data.customer)]],
      [h("code", {}, id), " ", source.data && pill(orderState(source.data))],
      source.data && shop.allows("sell") && actions(source.data)),
    loaded(source, (order) => (order ? columns(
      h("div", { class: "stack wide" },
        isAlias(order.customer) && remark("plain", ABOUT_ALIASES),
        exchangesCard(shop, order, order.exchanges),
        card({ id: "lines", title: "Items" }, rows(order.lines.map((line) => lineRow(shop, order, line, nameOf(line.sku))), "")),
        history(order)),
      card({ id: "details", title: "Details" }, details(shop, order)),
    ) : note("There is no such order. Look for it under Orders."))),
  ];
}

/** @param {Shop} shop @param {Order} order @param {import("./types.js").Line} line @param {string} name */
function lineRow(shop, order, { sku, quantity, unit_price, discount, refunded, uses }, name) {
  const { format } = shop.moneyOf(order);
  const swapped = order.refunds.filter((refund) => refund.replaced_by).flatMap((refund) => refund.lines);
  const exchanged = sum(swapped, (line) => (line.sku === sku ? line.quantity : 0));
  return row(sku, link(shop.address(["items", sku]), name),
    joined(`${number(quantity)} × ${format(unit_price)}`, discount && `${format(discount)} off`,
      exchanged && `${number(exchanged)} exchanged`, refunded > exchanged && `${number(refunded - exchanged)} refunded`,
      uses && `each takes ${unitsOf(uses)}`),
    h("b", {}, format(quantity * unit_price - discount)));
}

/** @param {Shop} shop @param {Order} order */
function details(shop, order) {
  const money = shop.moneyOf(order);
  const refunds = order.refunds.filter((refund) => !refund.replaced_by);
  const refunded = { total: sum(refunds, (refund) => refund.total), points: sum(refunds, (refund) => refund.points) };
  return facts({
    Customer: link(shop.address(["customers", order.customer]), order.customer),
    Location: order.location && own(shop.locationName(order.location)),
    Placed: time(order.created_at),
    Waitlist: order.waitlist && shop.allowsEverywhere("read") && link(shop.address(["waitlists", order.waitlist]), order.waitlist),
    "Entry in the draw": order.entry && h("code", {}, order.entry),
    "Place on the waitlist": order.place && number(order.place),
    Choice: order.choice && `Number ${order.choice + 1} of those that the customer gave`,
    [order.status === "expired" ? "Expired" : "Expires"]: order.status !== "cancelled" && time(order.expires_at),
    Coupon: order.coupon && `${order.coupon}, ${money.format(order.discount)} off`,
    Discount: !order.coupon && order.discount && `${money.format(order.discount)}, kept from the exchanged order`,
    Total: money.format(order.total),
    Payment: order.payment === "external" && order.points > 0 && inMoneyAndPoints(money, order),
    Earned: order.earned && count(order.earned, "point"),
    Refunded: refunds.length > 0 && inMoneyAndPoints(money, refunded),
    Replaces: order.replaces && link(shop.address(["orders", order.replaces]), "an earlier order"),
    Reference: order.reference && own(order.reference),
    "Payment reference": order.payment_reference && own(order.payment_reference),
  });
}
