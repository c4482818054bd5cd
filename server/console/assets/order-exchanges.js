// The exchanges that an order came from or went into, with the money that each moved.

import { count, joined, time, unitsOf } from "./format.js";
import { balanceOf, inMoneyAndPoints, refundBehind } from "./refund.js";
import { card, link, row, rows } from "./widgets.js";

/** @typedef {import("./types.js").Order} Order */
/** @typedef {import("./shop.js").Shop} Shop */
/** @typedef {{refund: import("./types.js").Refund, old: Order, placed: Order}} Exchange */

/**
 * An exchange's amounts never change, so each other order is read once.
 * @param {Shop} shop
 * @returns {(order: Order) => Promise<Exchange[]>}
 */
export function exchangeLoader(shop) {
  /** @type {Map<string, Order | null>} */
  const known = new Map();

  /** Null for an order of a location that the key cannot see. @param {string} id */
  async function other(id) {
    if (!known.has(id)) known.set(id, await shop.get(["orders", id]).catch((problem) => (problem.status === 403 ? null : Promise.reject(problem))));
    return known.get(id);
  }

  return async (order) => {
    const pairs = await Promise.all([
      ...(order.replaces ? [other(order.replaces).then((old) => ({ old, placed: order }))] : []),
      ...order.refunds.flatMap(({ replaced_by }) => (replaced_by ? [other(replaced_by).then((placed) => ({ old: order, placed }))] : [])),
    ]);
    return pairs.flatMap(({ old, placed }) => {
      const refund = old && placed && refundBehind(old, placed);
      return refund ? [{ old, placed, refund }] : [];
    });
  };
}

/** @param {Shop} shop @param {Order} order @param {Exchange[]} exchanges */
export function exchangesCard(shop, order, exchanges) {
  return exchanges.length > 0 && card({ id: "exchanges", title: "Exchanges" }, rows(exchanges.map(({ refund, old, placed }) => {
    const money = shop.moneyOf(placed);
    const due = balanceOf(refund, placed);
    const moved = joined(
      due.money === 0 ? "no money moved" : `${money.format(Math.abs(due.money))} ${due.money > 0 ? "was due from the customer" : "was due to the customer"}`,
      due.points && `${count(Math.abs(due.points), "point")} ${due.points > 0 ? "paid" : "returned"}`);
    const other = old.id === order.id
      ? ["Exchanged for ", link(shop.address(["orders", placed.id]), "a new order")]
      : ["In exchange for ", link(shop.address(["orders", old.id]), "the old order")];
    return row(placed.id, [other, `: ${moved}`], joined(time(refund.at),
      `${unitsOf(refund.lines)} came back for ${inMoneyAndPoints(shop.moneyOf(old), refund)}`,
      `${unitsOf(placed.lines)} went out for ${inMoneyAndPoints(money, placed)}`));
  }), ""));
}
