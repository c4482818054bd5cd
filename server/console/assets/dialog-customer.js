// Adjusting a customer's points, and erasing them.

import { Basis } from "./basis.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { checkField, Mistake, textField, valuesOf, wholeField } from "./fields.js";
import { count, signed } from "./format.js";
import { own } from "./widgets.js";

/** @typedef {import("./types.js").Customer} Customer */

/** @param {import("./shop.js").Shop} shop @param {Customer} customer @returns {Basis<Customer>} */
const balanceBasis = (shop, customer) => new Basis(customer, () => shop.get(["customers", customer.customer]),
  ({ points, points_owed }) => ({ "Their balance": count(points, "point"), "What they owe": count(points_owed, "point") }));

/** @param {import("./shop.js").Shop} shop @param {Customer} shown */
export function openAdjustPoints(shop, shown) {
  const { customer } = shown;
  const basis = balanceBasis(shop, shown);
  const amount = wholeField("amount", "Points", { hint: "A negative number takes some away.", min: -Infinity, required: true });
  const reason = textField("reason", "Reason (optional)");
  openDialog(shop, {
    subject: `points ${customer}`,
    title: ["Adjust the points of ", own(customer)],
    content: [amount.element, reason.element],
    action: "Adjust",
    basis,
    preview() {
      const { points, points_owed } = basis.value;
      const debt = points_owed > 0 ? ` What they get first settles the ${count(points_owed, "point")} that they owe.` : "";
      return `${amount.read() < 0 ? "Takes" : "Gives"} ${count(Math.abs(amount.read()), "point")}. They have ${count(points, "point")} now.${debt}`;
    },
    plan() {
      if (amount.read() === 0) throw new Mistake("Enter a number other than 0.", amount.name);
      return {
        title: `Points of ${customer} ${signed(amount.read())}`,
        request: shop.request("POST", ["customers", customer, "points"], { ...valuesOf([amount, reason]), expect: basis.value.points }),
        outcome: ["pointsAdjusted"],
        blames: { insufficient_points: amount.name, out_of_range: amount.name },
      };
    },
  });
}

/** @param {import("./shop.js").Shop} shop @param {Customer} shown */
export function openErase(shop, shown) {
  const { customer } = shown;
  const basis = balanceBasis(shop, shown);
  const understood = checkField("understood", "I understand that this cannot be undone");
  openDialog(shop, {
    subject: `erase ${customer}`,
    title: ["Erase ", own(customer), "?"],
    content: [
      h("ul", {},
        h("li", {}, "Their id is replaced by a random alias in every order and event. Their references and reasons are removed."),
        basis.shows(({ points, points_owed }) => [
          points > 0 && h("li", {}, h("b", {}, `They lose their ${count(points, "point")}.`)),
          points_owed > 0 && h("li", {}, `The ${count(points_owed, "point")} that they owe will not be collected.`),
        ]),
        h("li", {}, "Amounts, stock and rankings stay. Their orders can still be refunded, but not exchanged."),
        h("li", {}, "Copies that webhooks or exports took elsewhere are yours to erase.")),
      understood.element,
    ],
    action: "Erase",
    danger: true,
    basis,
    plan() {
      if (!understood.read()) throw new Mistake("Tick the box to go ahead.", understood.name);
      const { points, points_owed } = basis.value;
      return {
        title: `Erasing ${customer}`,
        request: { ...shop.request("DELETE", ["customers", customer]), query: { forfeit: points > 0 || points_owed > 0, expect: String(points) } },
        outcome: ["erased", points],
        refusals: { in_use: () => "They have a held or waiting order, or have just got points. Close this, cancel any such order, and try again." },
      };
    },
    after: () => location.replace(shop.address(["customers"])),
  });
}
