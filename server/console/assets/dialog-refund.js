// Giving an order back: by units, or by an amount.

import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { isAlias } from "./erased.js";
import { checkField, Mistake, moneyField, textField, valuesOf, wholeField } from "./fields.js";
import { count, number, sum, time } from "./format.js";
import { locationFields } from "./locations.js";
import { orderBasis } from "./order-basis.js";
import { inMoneyAndPoints, leftToRefund, refundOfLines, refundOfTotal } from "./refund.js";
import { note, own } from "./widgets.js";

/** @typedef {import("./types.js").Order} Order */
/** @typedef {import("./shop.js").Shop} Shop */
/** @typedef {import("./basis.js").Basis<Order>} Basis */

/**
 * The fields that say which units come back.
 * @param {Shop} shop @param {Basis} basis @param {(sku: string) => string} nameOf
 */
export function returnFields(shop, basis, nameOf) {
  const order = basis.value;
  const leftOf = (/** @type {string} */ sku) => sum(basis.value.lines, (line) => (line.sku === sku ? line.quantity - line.refunded : 0));
  const lines = order.lines.filter(({ sku }) => leftOf(sku) > 0).map(({ sku, unit_price }) => {
    const hint = basis.shows(() => `up to ${number(leftOf(sku))}, bought at ${shop.moneyOf(order).format(unit_price)}`);
    return { sku, field: wholeField(`return ${sku}`, nameOf(sku), { max: leftOf(sku), hint }) };
  });
  const options = [checkField("restock", "Put the units back on sale", true), textField("reason", "Reason (optional)")];
  return {
    content: [h("div", { class: "quantities" }, lines.map(({ field }) => field.element)), options.map((field) => field.element)],
    touched: () => lines.filter(({ field }) => field.changed()).map(({ sku }) => sku),
    read() {
      const returned = lines.map(({ sku, field }) => ({ sku, quantity: field.read() })).filter(({ quantity }) => quantity > 0);
      if (returned.length === 0) throw new Mistake("Enter how many units come back.", lines[0]?.field.name);
      const over = returned.find(({ sku, quantity }) => quantity > leftOf(sku));
      if (over) throw new Mistake(`Only ${number(leftOf(over.sku))} of ${nameOf(over.sku)} can still come back.`, `return ${over.sku}`);
      return { lines: returned, ...valuesOf(options) };
    },
  };
}

/** @param {Shop} shop @param {Order} order @param {(sku: string) => string} nameOf */
export function openRefundLines(shop, order, nameOf) {
  const basis = orderBasis(shop, order);
  const fields = returnFields(shop, basis, nameOf);
  const places = locationFields(shop, "They come back to", "The order's location, if it has one", { value: order.location });
  openRefund(shop, basis, "Refund units", [fields.content, places.map((field) => field.element)], () => {
    const body = { ...fields.read(), ...valuesOf(places) };
    return { body, amount: refundOfLines(basis.value, body.lines), detail: ` for ${count(sum(body.lines, (line) => line.quantity), "unit")}` };
  });
}

/** @param {Shop} shop @param {Order} order */
export function openRefundAmount(shop, order) {
  const basis = orderBasis(shop, order);
  const money = shop.moneyOf(order);
  const most = () => money.format(leftToRefund(basis.value));
  const total = moneyField("total", "Amount", money, { hint: basis.shows(() => `Up to ${most()}. No stock comes back.`), required: true });
  const reason = textField("reason", "Reason (optional)");
  openRefund(shop, basis, "Refund an amount", [total.element, reason.element], () => {
    if (total.read() === 0 || total.read() > leftToRefund(basis.value)) throw new Mistake(`Enter more than nothing, and at most ${most()}.`, total.name);
    return { body: valuesOf([total, reason]), amount: refundOfTotal(basis.value, total.read()), detail: "" };
  });
}

/**
 * @param {Shop} shop @param {Basis} basis @param {string} title @param {import("./dom.js").Content} content
 * @param {() => {body: object, amount: import("./refund.js").Sum, detail: string}} read
 */
function openRefund(shop, basis, title, content, read) {
  const { id, customer } = basis.value;
  const money = shop.moneyOf(basis.value);
  const lastRefund = basis.shows(({ refunds }) => refunds.slice(-1).map((last) =>
    note(`The last refund (${time(last.at)}) was ${inMoneyAndPoints(money, last)}.`)));
  openDialog(shop, {
    subject: `order ${id}`,
    title: [`${title} to `, own(customer)],
    content: [lastRefund, content],
    action: "Refund",
    basis,
    preview() {
      const { amount, detail } = read();
      const forfeited = amount.points > 0 && isAlias(basis.value.customer) ? " The points are forfeited, as the customer has been erased." : "";
      return `Refunds ${inMoneyAndPoints(money, amount)}${detail}.${forfeited}`;
    },
    plan() {
      const { body, amount } = read();
      return {
        title: `Refund of ${inMoneyAndPoints(money, amount)} to ${customer}`,
        request: shop.request("POST", ["orders", id, "refunds"], { ...body, expected_total: amount.total }),
        outcome: ["refunded"],
      };
    },
  });
}
