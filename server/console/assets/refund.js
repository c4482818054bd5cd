// What a refund comes to, by the same rules as the server's, so that it can be shown before it is sent.

import { count, sum } from "./format.js";
import { POINTS } from "./money.js";

/** @typedef {import("./types.js").Order} Order */
/** @typedef {{total: number, points: number}} Sum The points are within the total. */

/** @param {Order} order */
export const leftToRefund = (order) => order.total - sum(order.refunds, (refund) => refund.total);

/** Points go back first. @param {Order} order @param {number} total @returns {Sum} */
export function refundOfTotal(order, total) {
  return { total, points: Math.min(total, order.points - sum(order.refunds, (refund) => refund.points)) };
}

/** @param {Order} order @param {import("./types.js").Units[]} returned */
export function refundOfLines(order, returned) {
  const total = sum(order.lines, (line) => {
    const units = returned.find(({ sku }) => sku === line.sku)?.quantity ?? 0;
    return worth(line, line.refunded + units) - worth(line, line.refunded);
  });
  return refundOfTotal(order, Math.min(total, leftToRefund(order)));
}

/**
 * The discount that an exchange passes on. Not every key may read a coupon, so that of another product may be more.
 * @param {Order} order @param {import("./types.js").Units[]} returned
 * @param {{item: import("./types.js").Item, quantity: number}[]} chosen @param {(sku: string) => string | null | undefined} productOf
 */
export function keptSaving(order, returned, chosen, productOf) {
  const lines = order.lines.flatMap((line) => returned.filter(({ sku }) => sku === line.sku).map(({ quantity }) => ({ ...line, quantity })));
  const price = sum(lines, (line) => line.quantity * line.unit_price);
  const saved = price - refundOfLines(order, returned).total;
  const sharing = chosen.filter(({ item }) => lines.every((line) => !line.discount)
    || lines.some(({ sku }) => sku === item.sku || (item.product && item.product === productOf(sku))));
  const shared = sum(sharing, ({ item, quantity }) => item.price * quantity);
  const least = saved && Math.min(saved, Number(BigInt(shared) * BigInt(saved) / BigInt(price)));
  return { price, saved, least, exact: least === saved || sharing.length === chosen.length };
}

/** The refund that an exchange made. @param {Order} old @param {Order} placed */
export const refundBehind = (old, placed) => old.refunds.find((refund) => refund.replaced_by === placed.id);

/** What an exchange moves. Positive is from the customer. @param {Sum} back @param {Sum} cost */
export const balanceOf = (back, cost) => ({ money: (cost.total - cost.points) - (back.total - back.points), points: cost.points - back.points });

/** till moves no money, so the operator has to. @param {import("./money.js").Money} money @param {Sum} back @param {Sum} cost */
export function settlement(money, back, cost) {
  const due = balanceOf(back, cost);
  const points = due.points === 0 ? "" : ` The customer ${due.points > 0 ? "pays" : "gets back"} ${count(Math.abs(due.points), "point")}.`;
  if (due.money === 0) return `No money changes hands.${points}`;
  return `${due.money > 0 ? "Collect" : "Pay back"} ${money.format(Math.abs(due.money))}.${points}`;
}

/** @param {import("./money.js").Money} money @param {Sum} amount */
export function inMoneyAndPoints(money, { total, points }) {
  if (points === 0) return money.format(total);
  return points === total ? POINTS.format(points) : `${money.format(total - points)} and ${POINTS.format(points)}`;
}

/** What a line's first units cost together. The product may pass 2^53. @param {import("./types.js").Line} line @param {number} units */
function worth({ quantity, unit_price, discount }, units) {
  return Number(BigInt(quantity * unit_price - discount) * BigInt(units) / BigInt(quantity));
}
