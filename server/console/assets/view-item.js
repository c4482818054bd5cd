// One item: its stock and its rules.

import { ifFound } from "./api.js";
import { openDeleteItem, openEditItem } from "./dialog-item.js";
import { openCountStock } from "./dialog-stock.js";
import { h } from "./dom.js";
import { number, time } from "./format.js";
import { stockHistoryCard } from "./item-history.js";
import { standsCard } from "./item-locations.js";
import { loadParts, partsCard, whyNoSale } from "./item-parts.js";
import { itemState, mayChangeStock, stockButtons, unitsLeft } from "./item-rows.js";
import { keptCard, loadKept } from "./kept.js";
import { watchSizes } from "./sizes.js";
import { EVERY } from "./view.js";
import { button, card, facts, heading, link, loaded, note, own, pill, tile, tiles } from "./widgets.js";

/** @typedef {import("./types.js").Item} Item */

/** @type {import("./view.js").Opener} */
export function itemView(view) {
  const { shop, address: { id: sku } } = view;
  const source = view.watch("the item", EVERY.often, () => loadItem(shop, sku));
  const history = stockHistoryCard(view);
  const stands = standsCard(view);
  const sizes = watchSizes(view);
  return () => [
    itemHeading(sku, source.data, (item) => shop.allows("manage") && [
      !item.location && button("Edit", () => openEditItem(shop, item, item.parts)),
      mayChangeStock(shop, item) && (item.location || !item.by_location) && button("Count stock", () => openCountStock(shop, item)),
      stockButtons(shop, item),
      !item.location && button("Delete", () => openDeleteItem(shop, item), { class: "danger" }),
    ]),
    loaded(source, (item) => (item ? [
      whyNoSale(item, item.parts),
      tiles(tile({ id: "price", title: "Price", value: shop.money.format(item.price) }), stockTiles(shop, item)),
      stands(item),
      keptCard(shop, item.keeping),
      partsCard(shop, item.parts),
      card({ id: "rules", title: "Rules", aside: !item.location && link(shop.address(["waitlists", item.waitlist]), "Watch its waitlist") }, itemRules(item)),
      sizes(item),
      !item.unlimited && history(),
    ] : noSuchItem())),
  ];
}

/** @typedef {Item & {parts: import("./item-parts.js").Part[], keeping: import("./kept.js").Kept[]}} WholeItem */

/** @param {import("./shop.js").Shop} shop @param {string} sku @returns {Promise<WholeItem | null>} */
async function loadItem(shop, sku) {
  const item = await ifFound(shop.get(["items", sku]));
  if (!item) return null;
  const parts = await loadParts(shop, item);
  return { ...item, parts, keeping: await loadKept(shop, [item, ...parts.map((part) => part.item)], item.waitlist) };
}

/** @param {string} sku @param {WholeItem | null | undefined} item @param {(item: WholeItem) => import("./dom.js").Content} actions */
function itemHeading(sku, item, actions) {
  return heading(own(item?.name ?? sku), item && [h("code", {}, own(sku)), " ", pill(itemState(item))], item && actions(item));
}

export const noSuchItem = () => note("There is no such item. It may have been deleted.");

/** @param {import("./shop.js").Shop} shop @param {Item} item */
export const stockTiles = (shop, item) => [
  tile({ id: "held", title: "Held", value: number(item.held), detail: item.max_held && `at most ${number(item.max_held)}` }),
  tile({ id: "sold", title: "Sold", value: number(item.sold), detail: link(shop.address(["orders"], { sku: item.sku }), "Orders that name it") }),
  tile({ id: "left", title: "Left", value: unitsLeft(item), detail: item.uses ? !item.unlimited && `${number(item.available)} of its own` : item.kept > 0 && `${number(item.kept)} of them kept` }),
];

/** @param {Item} item */
const itemRules = (item) => facts({
  Waitlist: item.waitlist !== item.sku && own(item.waitlist),
  "Waitlist opens": time(item.line_opens_at),
  Starts: time(item.starts_at) ?? "At once",
  Ends: time(item.ends_at) ?? "Never",
  "Limit per customer": item.limit_per_customer ? number(item.limit_per_customer) : "None",
  "Limit per order": item.limit_per_order && number(item.limit_per_order),
  "Limit group": item.limit_group !== item.sku && own(item.limit_group),
  "Restocked each day to": item.restock_to !== null && number(item.restock_to),
});
