// Selling by hand, as at the door or over the phone.

import { Basis } from "./basis.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { choiceField, fieldGrid, Mistake, textField, valuesOf } from "./fields.js";
import { sum } from "./format.js";
import { itemPicker } from "./item-picker.js";
import { locationFields } from "./locations.js";
import { POINTS } from "./money.js";

const HOLD_SECONDS = 600;

/** It makes a hold, so that the total after any coupon is known before money is taken. @param {import("./shop.js").Shop} shop */
export function openNewOrder(shop) {
  const customer = textField("customer", "Customer id", { required: true });
  const payment = choiceField("payment", "Paid with", [["external", "Money"], ["points", "Points"]]);
  const coupon = textField("coupon", "Coupon (optional)");
  const places = locationFields(shop, "Location", "None");
  const picker = itemPicker(shop, { name: "lines", money: shop.money, location: () => places[0]?.read() ?? null, suits: (item) => item.active });
  for (const { element } of places) element.onchange = picker.relocate;

  function read() {
    const chosen = picker.read();
    if (chosen.length === 0) throw new Mistake("Enter how many units of an item they get.", "lines");
    return { lines: chosen.map(({ item, quantity }) => ({ sku: item.sku, quantity })), subtotal: sum(chosen, ({ item, quantity }) => item.price * quantity) };
  }

  picker.suggest([{}]);
  openDialog(shop, {
    subject: "new order",
    title: "New order",
    content: [fieldGrid([customer, payment, coupon, ...places]), h("h3", {}, "Items"), picker.content],
    action: "Hold",
    basis: new Basis(undefined, picker.renew, picker.prices),
    preview: () => [
      `It costs ${(payment.read() === "points" ? POINTS : shop.money).format(read().subtotal)}${coupon.read() ? ", before the coupon" : ""}.`,
      h("small", {}, `It is held for ${HOLD_SECONDS / 60} minutes. Confirm it once it is paid.`),
    ],
    plan() {
      const buyer = valuesOf([customer, payment, coupon, ...places]);
      const { lines, subtotal } = read();
      return {
        title: `Order for ${buyer.customer}`,
        request: shop.request("POST", ["orders"], { ...buyer, lines, hold_seconds: HOLD_SECONDS, expected_total: buyer.coupon ? null : subtotal }),
        outcome: ["orderStatus"],
        blames: { coupon_not_found: coupon.name, coupon_not_valid: coupon.name, coupon_used_up: coupon.name, insufficient_points: payment.name },
      };
    },
    after: (order) => location.assign(shop.address(["orders", order.id])),
  });
}
