// What the dialogs of an order rest on.

import { Basis } from "./basis.js";
import { number } from "./format.js";
import { leftToRefund } from "./refund.js";

/** @typedef {import("./types.js").Order} Order */

/**
 * @param {import("./shop.js").Shop} shop @param {Order} order
 * @param {{renew: () => Promise<void>, prices: () => Record<string, string>}} [picker] Items whose prices count too.
 * @returns {Basis<Order>}
 */
export function orderBasis(shop, order, picker) {
  /** @returns {Promise<Order>} */
  const read = async () => (await Promise.all([shop.get(["orders", order.id]), picker?.renew()]))[0];
  return new Basis(order, read, (now) => ({
    "The order": now.status,
    "Its customer": now.customer,
    "The amount left to refund": shop.moneyOf(now).format(leftToRefund(now)),
    ...Object.fromEntries(now.lines.map(({ sku, refunded }) => [`The number of ${sku} refunded`, number(refunded)])),
    ...picker?.prices(),
  }));
}
