// Changing an item's stock: by a delivery, or by a count of the shelf.

import { Basis } from "./basis.js";
import { openDialog } from "./dialog.js";
import { STOCK_MOVED } from "./explain.js";
import { Mistake, textField, valuesOf, wholeField } from "./fields.js";
import { count, fullName, number, signed } from "./format.js";
import { note, own } from "./widgets.js";

const TOO_FEW = "Fewer than that are left, and held units cannot be taken away. Take fewer.";
const TOO_MANY = "That is more than an item can hold. Check the number.";

/** @typedef {import("./types.js").Item} Item */

/** @param {number} held */
const belowHeld = (held) => `Customers hold ${count(held, "unit")}, so the count cannot be lower. Cancel holds first, or let them end.`;

/** @param {Item} item */
const onShelf = (item) => item.available + item.held;

/** @param {import("./shop.js").Shop} shop @param {Item} item */
export function openAddStock(shop, item) {
  const name = fullName(item);
  const add = wholeField("add", "Units", { hint: "A negative number takes some away.", min: -Infinity, required: true });
  const reason = textField("reason", "Reason (optional)");
  openDialog(shop, {
    subject: `stock ${item.sku}`,
    title: ["Add stock: ", own(name)],
    content: [add.element, reason.element],
    action: "Add stock",
    plan() {
      if (add.read() === 0) throw new Mistake("Enter a number other than 0.", add.name);
      return {
        title: `Stock of ${name} ${signed(add.read())}`,
        request: shop.request("POST", ["items", item.sku, "stock"], valuesOf([add, reason])),
        outcome: ["stockChanged"],
        blames: { out_of_range: add.name },
        refusals: { out_of_range: () => (add.read() < 0 ? TOO_FEW : TOO_MANY) },
      };
    },
  });
}

/** @param {import("./shop.js").Shop} shop @param {Item} item */
export function openCountStock(shop, item) {
  const name = fullName(item);
  const basis = new Basis(item, () => shop.get(["items", item.sku]), (now) => ({ "The stock": number(onShelf(now)) }));
  const set = wholeField("set", "Units on the shelf", { hint: "Count those that are held for customers too.", required: true });
  const reason = textField("reason", "Reason (optional)");
  openDialog(shop, {
    subject: `stock ${item.sku}`,
    title: ["Count stock: ", own(name)],
    content: [
      note(basis.shows((now) => `till has ${number(onShelf(now))}: ${number(now.available)} left and ${number(now.held)} held.`)),
      set.element, reason.element,
    ],
    action: "Save count",
    basis,
    ifChanged: STOCK_MOVED,
    preview: () => `The stock changes by ${signed(set.read() - onShelf(basis.value))}.`,
    plan: () => ({
      title: `Count of ${number(set.read())} for ${name}`,
      request: shop.request("POST", ["items", item.sku, "stock"], { ...valuesOf([set, reason]), expect: onShelf(basis.value) }),
      outcome: ["stockChanged"],
      blames: { out_of_range: set.name },
      refusals: { out_of_range: ({ held }) => (held ? belowHeld(held) : TOO_MANY) },
    }),
  });
}
