// Taking units back and giving others, in one step.

import { returnFields } from "./dialog-refund.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { Mistake, wholeField } from "./fields.js";
import { sum } from "./format.js";
import { itemPicker } from "./item-picker.js";
import { inMoneyAndPoints, keptSaving, refundOfLines } from "./refund.js";
import { own } from "./widgets.js";

/**
 * @param {import("./shop.js").Shop} shop @param {import("./types.js").Order} order
 * @param {(sku: string) => string} nameOf @param {(sku: string) => string | null | undefined} productOf
 */
export function openExchange(shop, order, nameOf, productOf) {
  const { id, customer, payment } = order;
  const money = shop.moneyOf(order);
  const returned = returnFields(shop, order, nameOf);
  const picker = itemPicker(shop, money, { product: productOf(order.lines[0].sku) }); // Its sizes are offered first.
  const points = wholeField("points", "Points to pay with (optional)");

  function read() {
    const replaces = { order_id: id, ...returned.read() };
    const chosen = picker.read();
    if (chosen.length === 0) throw new Mistake("Enter how many units the customer gets instead.");
    const back = refundOfLines(order, replaces.lines);
    const discount = keptSaving(order, replaces.lines, chosen, productOf);
    const total = sum(chosen, ({ item, quantity }) => item.price * quantity) - discount.least;
    const lines = chosen.map(({ item, quantity }) => ({ sku: item.sku, quantity }));
    return {
      body: {
        customer, payment, lines, points: points.read() || null,
        replaces: { ...replaces, expected_total: back.total }, expected_total: discount.exact ? total : null,
      },
      back,
      cost: { total, points: payment === "points" ? total : Math.min(total, points.read() ?? 0) },
      exact: discount.exact,
    };
  }

  /** till moves no money, so the operator has to. @param {{back: import("./refund.js").Sum, cost: import("./refund.js").Sum}} exchange */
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
      if (!exchange.exact) return `Refunds ${back}, and the new order costs ${cost}, or less if the old discount covers it.`;
      return `Refunds ${back}, and the new order costs ${cost}. ${settlement(exchange)}`;
    },
    plan() {
      const exchange = read();
      return {
        title: `Exchange for ${customer}`,
        request: shop.request("POST", ["orders"], exchange.body),
        outcome: (placed) => `Exchanged for ${customer}. ${settlement({ back: exchange.back, cost: placed })}`,
        refusals: { wrong_status: () => "The order has been refunded meanwhile, or its customer erased. Close this and look at its history." },
      };
    },
    after: (placed) => location.assign(shop.address(["orders", placed.id])),
  });
}
