// Taking units back and giving others, in one step.

import { returnFields } from "./dialog-refund.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { Mistake, wholeField } from "./fields.js";
import { sum } from "./format.js";
import { itemPicker } from "./item-picker.js";
import { inMoneyAndPoints, refundOfLines } from "./refund.js";
import { own } from "./widgets.js";

/**
 * @param {import("./shop.js").Shop} shop @param {import("./types.js").Order} order
 * @param {(sku: string) => string} nameOf @param {string | null | undefined} product Its sizes are offered first.
 */
export function openExchange(shop, order, nameOf, product) {
  const { id, customer, payment } = order;
  const money = shop.moneyOf(order);
  const returned = returnFields(shop, order, nameOf);
  const picker = itemPicker(shop, money, { product });
  const points = wholeField("points", "Points to pay with (optional)");

  function read() {
    const replaces = { order_id: id, ...returned.read() };
    const chosen = picker.read();
    if (chosen.length === 0) throw new Mistake("Enter how many units the customer gets instead.");
    const total = sum(chosen, ({ item, quantity }) => item.price * quantity);
    const lines = chosen.map(({ item, quantity }) => ({ sku: item.sku, quantity }));
    return {
      body: { customer, payment, lines, replaces, expected_total: total, points: points.read() || null },
      back: refundOfLines(order, replaces.lines),
      cost: { total, points: payment === "points" ? total : Math.min(total, points.read() ?? 0) },
    };
  }

  /** till moves no money, so the operator has to. @param {ReturnType<typeof read>} exchange */
  function settlement({ back, cost }) {
    const due = (cost.total - cost.points) - (back.total - back.points);
    if (due === 0) return "No money changes hands.";
    return due > 0 ? `Collect ${money.format(due)}.` : `Pay back ${money.format(-due)}.`;
  }

  openDialog(shop, {
    subject: `order ${id}`,
    title: ["Exchange for ", own(customer)],
    content: [h("h3", {}, "Comes back"), returned.content, h("h3", {}, "Goes out"), picker.content, payment === "external" && points.element],
    action: "Exchange",
    preview() {
      const exchange = read();
      const [back, cost] = [exchange.back, exchange.cost].map((amount) => inMoneyAndPoints(money, amount));
      return `Refunds ${back}, and the new order costs ${cost}. ${settlement(exchange)}`;
    },
    plan() {
      const exchange = read();
      return {
        title: `Exchange for ${customer}`,
        request: shop.request("POST", ["orders"], exchange.body),
        outcome: () => `Exchanged for ${customer}. ${settlement(exchange)}`,
        refusals: { wrong_status: () => "The order has been refunded meanwhile, or its customer erased. Close this and look at its history." },
      };
    },
    after: (placed) => location.assign(shop.address(["orders", placed.id])),
  });
}
