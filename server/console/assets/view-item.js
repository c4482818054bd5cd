// One item: its stock and its rules.

import { ifFound } from "./api.js";
import { openDeleteItem, openEditItem } from "./dialog-item.js";
import { openCountStock } from "./dialog-stock.js";
import { h } from "./dom.js";
import { number, time } from "./format.js";
import { fullName, itemState, stockButtons, unitsLeft } from "./item-rows.js";
import { watchSizes } from "./sizes.js";
import { EVERY } from "./view.js";
import { button, card, facts, heading, link, loaded, note, own, pill, tile, tiles } from "./widgets.js";

/** @typedef {import("./types.js").Item} Item */

/** @type {import("./view.js").Opener} */
export function itemView(view) {
  const { shop, address: { id: sku } } = view;
  /** @type {import("./poll.js").Source<Item | null>} */
  const source = view.watch("the item", EVERY.often, () => ifFound(shop.get(["items", sku])));
  const sizes = watchSizes(view);
  return () => [
    itemHeading(sku, source.data, (item) => shop.allows("manage") && [
      button("Edit", () => openEditItem(shop, item)),
      !item.unlimited && button("Count stock", () => openCountStock(shop, item, fullName(item))),
      stockButtons(shop, item),
      button("Delete", () => openDeleteItem(shop, item), { class: "danger" }),
    ]),
    loaded(source, (item) => (item ? [
      tiles(tile({ id: "price", title: "Price", value: shop.money.format(item.price) }), stockTiles(item)),
      card({ id: "rules", title: "Rules", aside: link(shop.address(["drops", sku]), "Watch its line") }, itemRules(item)),
      sizes(item),
    ] : noSuchItem())),
  ];
}

/** @param {string} sku @param {Item | null | undefined} item @param {(item: Item) => import("./dom.js").Content} actions */
export function itemHeading(sku, item, actions) {
  return heading(own(item?.name ?? sku), item && [h("code", {}, own(sku)), " ", pill(itemState(item))], item && actions(item));
}

export const noSuchItem = () => note("There is no such item. It may have been deleted.");

/** @param {Item} item */
export const stockTiles = (item) => [
  tile({ id: "held", title: "Held", value: number(item.held), detail: item.max_held && `at most ${number(item.max_held)}` }),
  tile({ id: "sold", title: "Sold", value: number(item.sold) }),
  tile({ id: "left", title: "Left", value: unitsLeft(item) }),
];

/** @param {Item} item */
export const itemRules = (item) => facts({
  "Line opens": time(item.line_opens_at),
  Starts: time(item.starts_at) ?? "At once",
  Ends: time(item.ends_at) ?? "Never",
  "Limit per customer": item.limit_per_customer ? number(item.limit_per_customer) : "None",
  "Limit group": item.limit_group !== item.sku && own(item.limit_group),
  "Restocked each day to": item.restock_to !== null && number(item.restock_to),
});
