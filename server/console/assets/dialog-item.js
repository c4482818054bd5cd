// Creating, editing and deleting an item.

import { Basis, editOf } from "./basis.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { checkField, fieldGrid, folded, moneyField, textField, timeField, valuesOf, wholeField } from "./fields.js";
import { count, fullName } from "./format.js";
import { partsField } from "./item-parts.js";
import { note, own } from "./widgets.js";

const MOST_KEEP_SECONDS = 2_592_000;

/** @typedef {import("./types.js").Item} Item */
/** @typedef {import("./shop.js").Shop} Shop */

/** @param {Shop} shop @param {Partial<Item>} item @param {import("./item-parts.js").Part[]} parts */
function definitionFields(shop, item, parts) {
  const basics = [
    textField("name", "Name", { value: item.name, required: true }),
    moneyField("price", "Price", shop.money, { value: item.price, required: true }),
    textField("product", "Product", { value: item.product, placeholder: "Groups sizes" }),
  ];
  const kinds = [
    checkField("unlimited", "Never runs out", item.unlimited),
    ...(shop.locations.length > 0 ? [checkField("by_location", "Each location has its own stock, from 0", item.by_location)] : []),
  ];
  const rules = [
    wholeField("limit_per_customer", "Limit per customer", { value: item.limit_per_customer, min: 1, placeholder: "None" }),
    wholeField("limit_per_order", "Limit per order", { value: item.limit_per_order, min: 1, placeholder: "None" }),
    textField("limit_group", "Limit group", { value: item.limit_group, placeholder: "The SKU", hint: "Its items share the limit per customer." }),
    wholeField("restock_to", "Restock each day to", { value: item.restock_to, placeholder: "Never" }),
    timeField("starts_at", "Starts at", { value: item.starts_at }),
    timeField("ends_at", "Ends at", { value: item.ends_at }),
  ];
  const waiting = [
    textField("waitlist", "Waitlist", { value: item.waitlist, placeholder: "The SKU", hint: "Items that are bought together share one." }),
    timeField("line_opens_at", "Waitlist opens at", { value: item.line_opens_at, hint: "All who join before the start are drawn by lot." }),
    wholeField("max_held", "Most held at once", { value: item.max_held, min: 1, placeholder: "Any number", hint: "What your checkout can serve." }),
    wholeField("keep_seconds", "Seconds to keep units", {
      value: item.keep_seconds, max: MOST_KEEP_SECONDS, placeholder: "An hour", hint: "For a waiting order that needs more than are free.",
    }),
  ];
  const uses = partsField(shop, parts, item.sku);
  return {
    basics,
    kinds,
    all: [...basics, ...kinds, ...rules, ...waiting, uses],
    sections: [
      folded("Limits and times", fieldGrid(rules)),
      folded("Waitlist and draw", fieldGrid(waiting)),
      folded("Parts: stock that it shares",
        note("Each unit sold also takes these. For tickets, make the hall an item that is not on sale, and give each ticket 1 of it."),
        uses.element),
    ],
  };
}

/** @param {Shop} shop */
export function openNewItem(shop) {
  const { basics, kinds, all, sections } = definitionFields(shop, {}, []);
  const sku = textField("sku", "SKU", { required: true, placeholder: "Your id for it" });
  const stock = wholeField("initial_stock", "Stock", { placeholder: "0" });
  const active = checkField("active", "On sale", true);
  openDialog(shop, {
    subject: "new item",
    title: "New item",
    content: [fieldGrid([sku, ...basics, stock]), [...kinds, active].map((field) => field.element), sections],
    action: "Create",
    plan: () => ({
      title: `Creating ${sku.read()}`,
      request: { ...shop.request("PUT", ["items", sku.read()], valuesOf([...all, stock, active])), onlyCreate: true },
      outcome: ["itemCreated"],
      refusals: { already_exists: () => "An item has this SKU already. Choose another, or edit that item." },
      blames: { already_exists: sku.name, item_not_found: "uses", in_use: "uses" },
    }),
    after: (item) => location.assign(shop.address(["items", item.sku])),
  });
}

/** @param {Shop} shop @param {Item} item @param {import("./item-parts.js").Part[]} parts */
export function openEditItem(shop, item, parts) {
  const { basics, kinds, all, sections } = definitionFields(shop, item, parts);
  const { basis, changes } = editOf(item, () => shop.get(["items", item.sku]), all);
  openDialog(shop, {
    subject: `item ${item.sku}`,
    title: ["Edit ", own(fullName(item))],
    content: [fieldGrid(basics), kinds.map((field) => field.element), sections],
    action: "Save",
    basis,
    plan: () => ({ title: `Saving ${fullName(item)}`, request: shop.request("PATCH", ["items", item.sku], changes()), outcome: ["itemSaved"] }),
  });
}

/** @param {Shop} shop @param {Item} item */
export function openDeleteItem(shop, item) {
  const name = fullName(item);
  const basis = new Basis(item, () => shop.get(["items", item.sku]), (now) => ({ "Its name": now.name, "Its stock": count(now.available ?? 0, "unit") }));
  openDialog(shop, {
    subject: `item ${item.sku}`,
    title: ["Delete ", own(name), "?"],
    content: h("ul", {},
      h("li", {}, "It leaves the sale, the lists and the rankings. Orders keep it."),
      basis.shows(({ available }) => available > 0 && h("li", {}, `Its stock of ${count(available, "unit")} is written off.`)),
      h("li", {}, "This cannot be undone. To stop selling it for a while, pause it.")),
    action: "Delete",
    danger: true,
    basis,
    plan: () => ({
      title: `Deleting ${name}`,
      request: shop.request("DELETE", ["items", item.sku]),
      outcome: ["deleted", name],
      refusals: {
        in_use: () => "Customers hold it or wait for it, or it is a part of another item. " +
          "Pause it, and delete it once those orders have ended and no item uses it.",
      },
    }),
    after: () => location.replace(shop.address(["items"])),
  });
}
