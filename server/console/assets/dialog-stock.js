// Changing an item's stock: by a delivery, by a count of the shelf, or by a move between locations.

import { Basis } from "./basis.js";
import { openDialog } from "./dialog.js";
import { STOCK_MOVED } from "./explain.js";
import { choiceField, Mistake, textField, valuesOf, wholeField } from "./fields.js";
import { count, fullName, number, signed } from "./format.js";
import { at, locationFields } from "./locations.js";
import { note, own } from "./widgets.js";

const TOO_FEW = "Fewer than that are left, and held units cannot be taken away. Take fewer.";
const TOO_MANY = "That is more than an item can hold. Check the number.";

/** @typedef {import("./types.js").Item} Item */

/** @param {number} held */
const belowHeld = (held) => `Customers hold ${count(held, "unit")}, so the count cannot be lower. Cancel holds first, or let them end.`;

/** @param {Item} item */
const onShelf = (item) => item.available + item.held;

/** Null for a stock that the whole shop shares, wherever the item was looked at. @param {Item} item */
const locationOfStock = (item) => (item.by_location ? item.location : null);

/** @param {import("./shop.js").Shop} shop @param {Item} item */
export function openAddStock(shop, item) {
  const name = fullName(item);
  const add = wholeField("add", "Units", { hint: "A negative number takes some away.", min: -Infinity, required: true });
  const places = item.by_location && !item.location ? locationFields(shop, "Location", "Choose…", { required: true }) : [];
  const fields = [add, ...places, textField("reason", "Reason (optional)")];
  openDialog(shop, {
    subject: `stock ${item.sku}`,
    title: ["Add stock: ", own(name + at(shop, locationOfStock(item)))],
    content: fields.map((field) => field.element),
    action: "Add stock",
    plan() {
      if (add.read() === 0) throw new Mistake("Enter a number other than 0.", add.name);
      const body = { location: locationOfStock(item), ...valuesOf(fields) };
      return {
        title: `Stock of ${name}${at(shop, body.location)} ${signed(add.read())}`,
        request: shop.request("POST", ["items", item.sku, "stock"], body),
        outcome: ["stockChanged", at(shop, body.location)],
        blames: { out_of_range: add.name },
        refusals: { out_of_range: () => (add.read() < 0 ? TOO_FEW : TOO_MANY) },
      };
    },
  });
}

/** @param {import("./shop.js").Shop} shop @param {Item} item */
export function openCountStock(shop, item) {
  const location = locationOfStock(item);
  const name = fullName(item) + at(shop, location);
  const basis = new Basis(item, () => shop.get(["items", item.sku], { location }), (now) => ({ "The stock": number(onShelf(now)) }));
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
      request: shop.request("POST", ["items", item.sku, "stock"], { ...valuesOf([set, reason]), location, expect: onShelf(basis.value) }),
      outcome: ["stockChanged", at(shop, location)],
      blames: { out_of_range: set.name },
      refusals: { out_of_range: ({ held }) => (held ? belowHeld(held) : TOO_MANY) },
    }),
  });
}

/** @param {import("./shop.js").Shop} shop @param {Item} item As it is where the units are taken from. */
export function openMoveStock(shop, item) {
  const name = fullName(item);
  const from = item.location;
  const basis = new Basis(item, () => shop.get(["items", item.sku], { location: from }), () => ({})); // A sale meanwhile does not change what a move does.
  const hint = basis.shows(({ available }) => `There are ${number(available)} left${at(shop, from)}.`);
  const add = wholeField("add", "Units", { min: 1, required: true, hint });
  const to = choiceField("location", "To", [["", "Choose…"], ...shop.locationChoices.filter(([id]) => id !== from)], { required: true });
  const fields = [add, to, textField("reason", "Reason (optional)")];
  openDialog(shop, {
    subject: `stock ${item.sku}`,
    title: ["Move ", own(name), " from ", own(shop.locationName(String(from)))],
    content: fields.map((field) => field.element),
    action: "Move",
    basis,
    plan: () => ({
      title: `Moving ${number(add.read())} of ${name} to ${shop.locationName(to.read())}`,
      request: shop.request("POST", ["items", item.sku, "stock"], { ...valuesOf(fields), from }),
      outcome: ["stockChanged", at(shop, to.read())],
      blames: { out_of_range: add.name },
      refusals: { out_of_range: () => TOO_FEW },
    }),
  });
}
