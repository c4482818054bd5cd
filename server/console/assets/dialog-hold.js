// Settling an order that is not paid yet: confirming it, giving it longer, or cancelling it.

import { Basis } from "./basis.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { textField, valuesOf, wholeField } from "./fields.js";
import { time } from "./format.js";
import { note, own } from "./widgets.js";

const MOST_MINUTES = 1440;

/** @typedef {import("./types.js").Order} Order */
/** @typedef {import("./shop.js").Shop} Shop */

/** @param {Shop} shop @param {Order} order @returns {Basis<Order>} */
const statusBasis = (shop, order) => new Basis(order, () => shop.get(["orders", order.id]), ({ status }) => ({ "The order": status }));

/** @param {Shop} shop @param {Order} order */
export function openConfirm(shop, order) {
  const basis = statusBasis(shop, order);
  const reference = textField("payment_reference", "Payment reference (optional)", { hint: "The id of the charge or the receipt." });
  openDialog(shop, {
    subject: `order ${order.id}`,
    title: ["Confirm the order of ", own(order.customer)],
    content: [
      basis.shows(({ status }) => status === "expired" && note("Its hold has expired. It can be confirmed only if its units can be had again.")),
      reference.element,
    ],
    action: "Confirm",
    basis,
    preview() {
      const { status, due } = basis.value;
      if (status !== "held" && status !== "expired") return `The order is ${status}. Collect nothing.`;
      return due > 0 ? `Confirm it once you have ${shop.money.format(due)}. till moves no money.` : "No money is due.";
    },
    plan: () => ({
      title: `Confirming the order of ${order.customer}`,
      request: shop.request("POST", ["orders", order.id, "confirm"], { ...valuesOf([reference]), late: basis.value.status === "expired" }),
      outcome: ["sold"],
      blames: { already_paid: reference.name },
      refusals: { sold_out: () => "Its units have gone to others. Give back any payment, or add stock first." },
    }),
  });
}

/** @param {Shop} shop @param {Order} order */
export function openExtend(shop, order) {
  const basis = statusBasis(shop, order);
  const minutes = wholeField("hold_seconds", "Minutes from now", { min: 1, max: MOST_MINUTES, required: true, hint: "A hold lasts 24 hours at most." });
  openDialog(shop, {
    subject: `order ${order.id}`,
    title: ["Extend the hold of ", own(order.customer)],
    content: [note(basis.shows(({ status, expires_at }) => status === "held" && `It ends at ${time(expires_at)}.`)), minutes.element],
    action: "Extend",
    basis,
    plan: () => ({
      title: `Extending the hold of ${order.customer}`,
      request: shop.request("POST", ["orders", order.id, "extend"], { hold_seconds: minutes.read() * 60 }),
      outcome: ["orderStatus"],
    }),
  });
}

/** The status is a condition: cancelling an order that was paid meanwhile would refund it. @param {Shop} shop @param {Order} order */
export function openCancel(shop, order) {
  const basis = statusBasis(shop, order);
  const isWaiting = () => basis.value.status === "waiting";
  openDialog(shop, {
    subject: `order ${order.id}`,
    title: ["Cancel the order of ", own(order.customer), "?"],
    content: h("p", {}, basis.shows(() => (isWaiting() ? "It loses its place on the waitlist." : "Its units go back on sale.")),
      " Any points and coupon are given back."),
    action: "End the order",
    danger: true,
    basis,
    plan: () => ({
      title: `Cancelling the order of ${order.customer}`,
      request: shop.request("POST", ["orders", order.id, "cancel"], { if_status: isWaiting() ? "waiting" : "held" }),
      outcome: ["orderStatus"],
    }),
  });
}
