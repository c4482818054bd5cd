// Adjusting a customer's points, and erasing them.

import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { checkField, Mistake, textField, valuesOf, wholeField } from "./fields.js";
import { count, signed } from "./format.js";
import { own } from "./widgets.js";

/** @typedef {import("./types.js").Customer} Customer */

/** @param {import("./shop.js").Shop} shop @param {Customer} customer */
export function openAdjustPoints(shop, { customer, points }) {
  const amount = wholeField("amount", "Points", { hint: "A negative number takes some away.", min: -Infinity, required: true });
  const reason = textField("reason", "Reason (optional)");
  openDialog(shop, {
    subject: `points ${customer}`,
    title: ["Adjust the points of ", own(customer)],
    content: [amount.element, reason.element],
    action: "Adjust",
    preview: () => `${amount.read() < 0 ? "Takes" : "Gives"} ${count(Math.abs(amount.read()), "point")}. They have ${count(points, "point")} now.`,
    plan() {
      if (amount.read() === 0) throw new Mistake("Enter a number other than 0.", amount.name);
      return {
        title: `Points of ${customer} ${signed(amount.read())}`,
        request: shop.request("POST", ["customers", customer, "points"], valuesOf([amount, reason])),
        outcome: (after) => `${customer} now has ${count(after.points, "point")}.`,
      };
    },
  });
}

/** @param {import("./shop.js").Shop} shop @param {Customer} customer */
export function openErase(shop, { customer, points, points_owed }) {
  const understood = checkField("understood", "I understand that this cannot be undone");
  openDialog(shop, {
    subject: `erase ${customer}`,
    title: ["Erase ", own(customer), "?"],
    content: [
      h("ul", {},
        h("li", {}, "Their id is replaced by a random alias in every order and event. Their references and reasons are removed."),
        points > 0 && h("li", {}, h("b", {}, `They lose their ${count(points, "point")}.`)),
        points_owed > 0 && h("li", {}, `The ${count(points_owed, "point")} that they owe will not be collected.`),
        h("li", {}, "Amounts, stock and rankings stay. Their orders can still be refunded, but not exchanged."),
        h("li", {}, "Copies that webhooks or exports took elsewhere are yours to erase.")),
      understood.element,
    ],
    action: "Erase",
    danger: true,
    plan() {
      if (!understood.read()) throw new Mistake("Tick the box to go ahead.", understood.name);
      return {
        title: `Erasing ${customer}`,
        request: { ...shop.request("DELETE", ["customers", customer]), query: { forfeit: points > 0 || points_owed > 0 } },
        outcome: ({ alias }) => (alias ? `Erased. Their orders now show ${alias}.` : "till holds nothing about that customer."),
        refusals: { in_use: () => "They have a held or waiting order, or have just got points. Close this, cancel any such order, and try again." },
      };
    },
    after: () => location.replace(shop.address(["customers"])),
  });
}
