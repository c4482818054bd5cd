// Taking units back and giving others, in one step.

import { returnFields } from "./dialog-refund.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { Mistake, wholeField } from "./fields.js";
import { sum } from "./format.js";
import { itemPicker } from "./item-picker.js";
import { locationFields } from "./locations.js";
import { orderBasis } from "./order-basis.js";
import { inMoneyAndPoints, keptSaving, refundOfLines, settlement } from "./refund.js";
import { own } from "./widgets.js";

const MOST_PRODUCTS_OFFERED = 5;

/**
 * @param {import("./shop.js").Shop} shop @param {import("./types.js").Order} order
 * @param {(sku: string) => string} nameOf @param {(sku: string) => string | null | undefined} productOf
 */
export function openExchange(shop, order, nameOf, productOf) {
  const { id, customer, payment } = order;
  const money = shop.moneyOf(order);
  const places = locationFields(shop, "Location", "No location", { value: order.location, hint: "Its stock and prices count, in and out." });
  const place = () => (places.length > 0 ? places[0].read() : order.location);
  const picker = itemPicker(shop, { name: "lines", money, location: place });
  for (const { element } of places) element.onchange = picker.relocate;
  const basis = orderBasis(shop, order, picker);
  const returned = returnFields(shop, basis, nameOf);
  const points = wholeField("points", "Points to pay with (optional)", { placeholder: "As many as come back" });

  /** The other options of what comes back are offered first. */
  function offerOptions() {
    const skus = returned.touched().length > 0 ? returned.touched() : order.lines.map(({ sku }) => sku);
    picker.suggest([...new Set(skus.map(productOf))].slice(0, MOST_PRODUCTS_OFFERED).map((product) => ({ product })));
  }

  function read() {
    const replaces = { order_id: id, ...returned.read() };
    const chosen = picker.read();
    if (chosen.length === 0) throw new Mistake("Enter how many units the customer gets instead.", "lines");
    const back = refundOfLines(basis.value, replaces.lines);
    const saving = keptSaving(basis.value, replaces.lines, chosen, productOf);
    const subtotal = sum(chosen, ({ item, quantity }) => item.price * quantity);
    const total = subtotal - saving.least;
    const paidInPoints = payment === "points" ? total : Math.min(total, points.read() ?? back.points);
    const lines = chosen.map(({ item, quantity }) => ({ sku: item.sku, quantity }));
    return {
      body: {
        customer, payment, lines, location: place(), points: (payment === "external" && paidInPoints) || null,
        replaces: { ...replaces, expected_total: back.total }, expected_total: saving.exact ? total : null,
      },
      back,
      cost: { total, points: paidInPoints },
      subtotal,
      saving,
    };
  }

  /** @param {ReturnType<typeof read>} exchange */
  function whyItDiffers({ subtotal, saving: { price, saved, least, exact } }) {
    const more = subtotal - price;
    const prices = more !== 0 && `What goes out is priced ${money.format(Math.abs(more))} ${more > 0 ? "above" : "below"} what comes back.`;
    const kept = least === saved ? "all of it" : `${exact ? "" : "at least "}${money.format(least)}, in proportion to the price of what it covers`;
    return [prices, saved > 0 && `They had saved ${money.format(saved)} by a discount or an earlier refund, and keep ${kept}.`].filter(Boolean).join(" ");
  }

  offerOptions();
  openDialog(shop, {
    subject: `order ${id}`,
    title: ["Exchange for ", own(customer)],
    content: [
      h("h3", {}, "Comes back"), h("div", { class: "stack", oninput: offerOptions }, returned.content),
      h("h3", {}, "Goes out"), places.map((field) => field.element), picker.content, payment === "external" && points.element,
    ],
    action: "Exchange",
    basis,
    preview() {
      const exchange = read();
      const [back, cost] = [exchange.back, exchange.cost].map((amount) => inMoneyAndPoints(money, amount));
      const ending = exchange.saving.exact ? `. ${settlement(money, exchange.back, exchange.cost)}` : ", or less if the old discount covers it.";
      return [`Refunds ${back}, and the new order costs ${cost}${ending}`, h("small", {}, whyItDiffers(exchange))];
    },
    plan: () => ({
      title: `Exchange for ${customer}`,
      request: shop.request("POST", ["orders"], read().body),
      outcome: ["exchanged"],
      blames: { insufficient_points: points.name },
      refusals: { wrong_status: () => "The order has been refunded meanwhile, or its customer erased. Close this and look at its history." },
    }),
    after: (placed) => location.assign(shop.address(["orders", placed.id])),
  });
}
