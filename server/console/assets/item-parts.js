// The parts that an item takes its stock from, and why it can sell no more.

import { h } from "./dom.js";
import { Mistake } from "./fields.js";
import { count, fullName, isFuture, isPast, joined, number, time, unitsOf } from "./format.js";
import { itemPicker } from "./item-picker.js";
import { addStockButton, itemLink, unitsLeft } from "./item-rows.js";
import { card, remark, row, rows } from "./widgets.js";

const MOST_PARTS = 10;
const MOST_OF_A_PART = 1000;

/** @typedef {import("./types.js").Item} Item */
/** @typedef {import("./shop.js").Shop} Shop */
/** @typedef {{item: Item, quantity: number}} Part */

/** @param {Shop} shop @param {Item} item @returns {Promise<Part[]>} */
export const loadParts = (shop, item) =>
  Promise.all((item.uses ?? []).map(async ({ sku, quantity }) => ({ item: await shop.get(["items", sku]), quantity })));

/** @param {Shop} shop @param {Part[]} parts @param {string} [ownSku] @returns {import("./fields.js").Field} */
export function partsField(shop, parts, ownSku) {
  const picker = itemPicker(shop, { name: "uses", max: MOST_OF_A_PART, chosen: parts, suits: (item) => !item.uses && item.sku !== ownSku });
  picker.suggest([{}]);
  return {
    name: "uses",
    label: "Parts",
    element: h("div", { class: "stack" }, picker.content),
    changed: picker.changed,
    show: unitsOf,
    read() {
      const uses = picker.read().map(({ item, quantity }) => ({ sku: item.sku, quantity }));
      if (uses.length > MOST_PARTS) throw new Mistake(`An item can have at most ${MOST_PARTS} parts.`, "uses");
      return uses.length > 0 ? uses : null;
    },
  };
}

/** @param {Shop} shop @param {Part[]} parts */
export function partsCard(shop, parts) {
  return parts.length > 0 && card({ id: "parts", title: "Each unit also takes" },
    rows(parts.map(({ item, quantity }) => partRow(shop, item, `${number(quantity)} × `)), ""));
}

/** A part's price and pause do not count for the items that use it, so they are left out. @param {Shop} shop @param {Item} item @param {string} [before] */
export function partRow(shop, item, before) {
  const { kept, held, sold } = item;
  return row(item.sku, [before, itemLink(shop, item, "items")], joined(kept && `${number(kept)} kept`, held && `${number(held)} held`, `${number(sold)} sold`),
    h("div", { class: "stock" }, h("b", {}, unitsLeft(item), !item.unlimited && " left")),
    h("div", { class: "actions" }, addStockButton(shop, item)));
}

/** @param {Item} item @param {Part[]} parts */
export function whyNoSale(item, parts) {
  const reasons = [
    !item.active && "It is paused, so it is not sold by itself. Any item that has it as a part still takes its stock.",
    isFuture(item.starts_at) && `Its sale starts at ${time(item.starts_at)}.`,
    isPast(item.ends_at) && `Its sale ended at ${time(item.ends_at)}.`,
    shortage("Its own stock", item, 1),
    ...parts.map((part) => shortage(`Its part ${fullName(part.item)}`, part.item, part.quantity)),
  ].filter(Boolean);
  return reasons.length > 0 && h("div", { id: "why" }, remark("warn", reasons.join(" ")));
}

/** @param {string} stock @param {Item} item @param {number} needed */
function shortage(stock, { available, held, kept, max_held, sellable, unlimited }, needed) {
  if (!unlimited && available < needed) {
    const left = available === 0 ? "has run out" : `has only ${number(available)} left, and each unit takes ${number(needed)}`;
    return `${stock} ${left}.${held > 0 ? ` ${count(held, "held unit")} may come back.` : ""}`;
  }
  if (!unlimited && available - kept < needed) return `${stock} has ${number(available)} left, with ${number(kept)} kept for an order on a waitlist.`;
  return sellable !== 0 && max_held !== null && held + needed > max_held && `${stock} allows no more holds until one ends: at most ${number(max_held)} may be held.`;
}
