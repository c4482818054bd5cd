// Creating, editing and deleting an item.

import { ifFound } from "./api.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { checkField, fieldGrid, Mistake, moneyField, textField, timeField, valuesOf, wholeField } from "./fields.js";
import { count } from "./format.js";
import { fullName } from "./item-rows.js";
import { own } from "./widgets.js";

/** @typedef {import("./types.js").Item} Item */
/** @typedef {import("./shop.js").Shop} Shop */

/** @param {Shop} shop @param {Partial<Item>} item */
function definitionFields(shop, item) {
  return {
    basics: [
      textField("name", "Name", { value: item.name, required: true }),
      moneyField("price", "Price", shop.money, { value: item.price, required: true }),
      textField("product", "Product", { value: item.product, placeholder: "Groups sizes" }),
    ],
    unlimited: checkField("unlimited", "Never runs out", item.unlimited),
    rules: [
      wholeField("limit_per_customer", "Limit per customer", { value: item.limit_per_customer, min: 1, placeholder: "None" }),
      wholeField("limit_per_order", "Limit per order", { value: item.limit_per_order, min: 1, placeholder: "None" }),
      textField("limit_group", "Limit group", { value: item.limit_group, placeholder: "The SKU" }),
      timeField("starts_at", "Starts at", { value: item.starts_at }),
      timeField("ends_at", "Ends at", { value: item.ends_at }),
      timeField("line_opens_at", "Line opens at", { value: item.line_opens_at }),
      wholeField("max_held", "Most held at once", { value: item.max_held, min: 1, placeholder: "Any number" }),
      wholeField("restock_to", "Restock each day to", { value: item.restock_to, placeholder: "Never" }),
    ],
  };
}

/** @param {import("./fields.js").Field[]} rules */
const rulesSection = (rules) => h("details", {}, h("summary", {}, "Limits, times and the line"), fieldGrid(rules));

/** @param {Shop} shop */
export function openNewItem(shop) {
  const { basics, unlimited, rules } = definitionFields(shop, {});
  const sku = textField("sku", "SKU", { required: true });
  const stock = wholeField("initial_stock", "Stock", { placeholder: "0" });
  const active = checkField("active", "On sale", true);
  openDialog(shop, {
    subject: "new item",
    title: "New item",
    content: [fieldGrid([sku, ...basics, stock]), unlimited.element, active.element, rulesSection(rules)],
    action: "Create",
    async plan() {
      const path = ["items", sku.read()];
      const body = valuesOf([...basics, stock, unlimited, active, ...rules]);
      if (await ifFound(shop.get(path))) throw new Mistake("An item has this SKU already. Choose another, or edit that item.", sku.name);
      const request = { ...shop.request("PUT", path, body), onlyCreate: true };
      return { title: `Creating ${sku.read()}`, request, outcome: (item) => `Created ${fullName(item)}.` };
    },
    after: (item) => location.assign(shop.address(["items", item.sku])),
  });
}

/** Only the fields that were touched are sent, so another's edit of the rest stands. @param {Shop} shop @param {Item} item */
export function openEditItem(shop, item) {
  const { basics, unlimited, rules } = definitionFields(shop, item);
  openDialog(shop, {
    subject: `item ${item.sku}`,
    title: ["Edit ", own(fullName(item))],
    content: [fieldGrid(basics), unlimited.element, rulesSection(rules)],
    action: "Save",
    plan() {
      const changed = [...basics, unlimited, ...rules].filter((field) => field.changed());
      if (changed.length === 0) throw new Mistake("Nothing has been changed.");
      return {
        title: `Saving ${fullName(item)}`,
        request: shop.request("PATCH", ["items", item.sku], valuesOf(changed)),
        outcome: (saved) => `Saved ${fullName(saved)}.`,
      };
    },
  });
}

/** @param {Shop} shop @param {Item} item */
export function openDeleteItem(shop, item) {
  const name = fullName(item);
  openDialog(shop, {
    subject: `item ${item.sku}`,
    title: ["Delete ", own(name), "?"],
    content: h("ul", {},
      h("li", {}, "It leaves the sale, the lists and the rankings. Orders keep it."),
      item.available > 0 && h("li", {}, `Its stock of ${count(item.available, "unit")} is written off.`),
      h("li", {}, "This cannot be undone. To stop selling it for a while, pause it.")),
    action: "Delete",
    danger: true,
    plan: () => ({
      title: `Deleting ${name}`,
      request: shop.request("DELETE", ["items", item.sku]),
      outcome: () => `Deleted ${name}.`,
      refusals: { in_use: () => "Customers hold it, or are in line for it. Pause it, and delete it once those orders have ended." },
    }),
    after: () => location.replace(shop.address(["items"])),
  });
}
