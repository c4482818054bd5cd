// How an item appears, in lists and at the head of its views.

import { openAddStock } from "./dialog-stock.js";
import { h } from "./dom.js";
import { fullName, isFuture, isPast, joined, number } from "./format.js";
import { pauseButton } from "./pause.js";
import { button, link, meter, own, pill, row } from "./widgets.js";

const LOW_SHARE = 0.15;

/** @typedef {import("./types.js").Item} Item */
/** @typedef {import("./shop.js").Shop} Shop */

/** @param {Shop} shop @param {{name: string, sku: string}} item @param {string} section */
export function itemLink(shop, { name, sku }, section) {
  return [link(shop.address([section, sku]), name), name !== sku && [" ", h("code", {}, own(sku))]];
}

/** An item with parts has what they allow. @param {Item} item */
export const unitsLeft = (item) => (item.sellable === null ? "Unlimited" : number(item.uses ? item.sellable : item.available));

/** @param {Item} item @returns {import("./widgets.js").State} */
export function itemState(item) {
  if (!item.active) return ["paused", "warn"];
  if (item.purchasable) return ["on sale", "good"];
  if (isFuture(item.starts_at)) return [isPast(item.line_opens_at) ? "draw open" : "not started", "plain"];
  if (isPast(item.ends_at)) return ["ended", "plain"];
  if (item.sellable !== 0) return ["not on sale", "plain"];
  if (item.kept > 0 || (item.waiting > 0 && item.uses && item.available !== 0)) return ["waitlist only", "warn"];
  return item.held > 0 ? ["all held", "warn"] : ["sold out", "bad"];
}

/** A location's key may change only that location's own stock. @param {Shop} shop @param {Item} item */
export const mayChangeStock = (shop, item) => !item.unlimited && (item.by_location ? shop.allows("manage") : shop.allowsEverywhere("manage"));

/** @param {Shop} shop @param {Item} item */
export function addStockButton(shop, item) {
  return mayChangeStock(shop, item) && button("Add stock", () => openAddStock(shop, item), { "aria-label": `Add stock: ${fullName(item)}` });
}

/** Pausing holds everywhere, so it is not offered beside the state of one location. @param {Shop} shop @param {Item} item */
export function stockButtons(shop, item) {
  const name = fullName(item);
  const { sku, active } = item;
  return shop.allows("manage") && [
    addStockButton(shop, item),
    !item.location && pauseButton(shop, { id: `item ${sku}`, name, active }, (wanted) => shop.request("PATCH", ["items", sku], { active: wanted })),
  ];
}

/**
 * Among the drops a row has no buttons, since waitlists come and go and would move them under the pointer.
 * @param {Shop} shop @param {Item} item @param {string} [section] Where its name leads.
 */
export function itemRow(shop, item, section = "items") {
  const share = item.available / (item.available + item.held + item.sold || 1);
  const state = itemState(item);
  const elsewhere = joined(item.waiting && `${number(item.waiting)} waiting`, item.kept && `${number(item.kept)} kept`,
    item.held && `${number(item.held)} held`, `${number(item.sold)} sold`, item.uses && `uses ${item.uses.map(({ sku }) => sku).join(", ")}`,
    item.location ? !item.by_location && !item.unlimited && "shared by all locations" : item.by_location && "all locations together");
  return row(item.sku,
    itemLink(shop, item, section),
    [shop.money.format(item.price), " ", state[1] !== "good" && pill(state)],
    h("div", { class: "stock" },
      h("b", {}, unitsLeft(item), item.sellable !== null && " left"), h("span", { class: "quiet" }, ` · ${elsewhere}`),
      !item.unlimited && !item.uses && meter(share, share < LOW_SHARE ? "warn" : undefined)),
    section === "items" && shop.allows("manage") && h("div", { class: "actions" }, stockButtons(shop, item)));
}
