// Giving an order back: by units, by an amount, or by cancelling it before it is paid.

import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { checkField, Mistake, moneyField, textField, valuesOf, wholeField } from "./fields.js";
import { count, number, sum, time } from "./format.js";
import { inMoneyAndPoints, leftToRefund, refundOfLines, refundOfTotal } from "./refund.js";
import { note, own } from "./widgets.js";

/** @typedef {import("./types.js").Order} Order */
/** @typedef {import("./shop.js").Shop} Shop */

/**
 * The fields that say which units come back.
 * @param {Shop} shop @param {Order} order @param {(sku: string) => string} nameOf
 */
export function returnFields(shop, order, nameOf) {
  const lines = order.lines.filter((line) => line.refunded < line.quantity).map(({ sku, quantity, refunded, unit_price }) => {
    const max = quantity - refunded;
    const hint = `up to ${number(max)}, bought at ${shop.moneyOf(order).format(unit_price)}`;
    return { sku, field: wholeField(`return ${sku}`, nameOf(sku), { max, hint }) };
  });
  const options = [checkField("restock", "Put the units back on sale", true), textField("reason", "Reason (optional)")];
  return {
    content: [h("div", { class: "quantities" }, lines.map(({ field }) => field.element)), options.map((field) => field.element)],
    read() {
      const returned = lines.map(({ sku, field }) => ({ sku, quantity: field.read() })).filter(({ quantity }) => quantity > 0);
      if (returned.length === 0) throw new Mistake("Enter how many units come back.");
      return { lines: returned, ...valuesOf(options) };
    },
  };
}

/** @param {Shop} shop @param {Order} order @param {(sku: string) => string} nameOf */
export function openRefundLines(shop, order, nameOf) {
  const fields = returnFields(shop, order, nameOf);
  openRefund(shop, order, "Refund units", fields.content, () => {
    const body = fields.read();
    return { body, amount: refundOfLines(order, body.lines), detail: ` for ${count(sum(body.lines, (line) => line.quantity), "unit")}` };
  });
}

/** @param {Shop} shop @param {Order} order */
export function openRefundAmount(shop, order) {
  const money = shop.moneyOf(order);
  const most = money.format(leftToRefund(order));
  const total = moneyField("total", "Amount", money, { hint: `Up to ${most}. No stock comes back.`, required: true });
  const reason = textField("reason", "Reason (optional)");
  openRefund(shop, order, "Refund an amount", [total.element, reason.element], () => {
    if (total.read() === 0 || total.read() > leftToRefund(order)) throw new Mistake(`Enter more than nothing, and at most ${most}.`, total.name);
    return { body: valuesOf([total, reason]), amount: refundOfTotal(order, total.read()), detail: "" };
  });
}

/**
 * @param {Shop} shop @param {Order} order @param {string} title @param {import("./dom.js").Content} content
 * @param {() => {body: object, amount: import("./refund.js").Sum, detail: string}} read
 */
function openRefund(shop, order, title, content, read) {
  const money = shop.moneyOf(order);
  const last = order.refunds.at(-1);
  openDialog(shop, {
    subject: `order ${order.id}`,
    title: [`${title} to `, own(order.customer)],
    content: [last && note(`The last refund (${time(last.at)}) was ${inMoneyAndPoints(money, last)}.`), content],
    action: "Refund",
    preview() {
      const { amount, detail } = read();
      return `Refunds ${inMoneyAndPoints(money, amount)}${detail}.`;
    },
    plan() {
      const { body, amount } = read();
      return {
        title: `Refund of ${inMoneyAndPoints(money, amount)} to ${order.customer}`,
        request: shop.request("POST", ["orders", order.id, "refunds"], { ...body, expected_total: amount.total }),
        outcome({ refunds }) {
          const refund = refunds.at(-1);
          const owed = refund.total > refund.points ? " till moves no money: pay it back where it was paid." : "";
          return `Refunded ${inMoneyAndPoints(money, refund)} to ${order.customer}.${owed}`;
        },
      };
    },
  });
}

/** The status is a condition: cancelling an order that was paid meanwhile would refund it. @param {Shop} shop @param {Order} order */
export function openCancel(shop, order) {
  openDialog(shop, {
    subject: `order ${order.id}`,
    title: ["Cancel the order of ", own(order.customer), "?"],
    content: h("p", {}, order.status === "held" ? "Its units go back on sale." : "It loses its place in line.",
      " Any points and coupon are given back."),
    action: "End the order",
    danger: true,
    plan: () => ({
      title: `Cancelling the order of ${order.customer}`,
      request: shop.request("POST", ["orders", order.id, "cancel"], { if_status: order.status }),
      outcome: ({ status }) => `The order of ${order.customer} is ${status}.`,
    }),
  });
}
