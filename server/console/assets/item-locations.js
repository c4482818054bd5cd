// An item's price and stock at each location.

import { openEditStand } from "./dialog-location.js";
import { openAddStock, openCountStock, openMoveStock } from "./dialog-stock.js";
import { h } from "./dom.js";
import { joined, number } from "./format.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { EVERY } from "./view.js";
import { button, card, link, pill, row } from "./widgets.js";

/** @typedef {import("./types.js").Item} Item */
/** @typedef {import("./types.js").Stand} Stand */

/** @param {import("./view.js").View} view @returns {(item: Item) => import("./dom.js").Content} */
export function standsCard(view) {
  const { shop, address: { id: sku } } = view;
  /** @type {ReturnType<typeof watchPages<Stand>> | undefined} */
  let pages;

  /** @param {Item} item @param {Stand} stand */
  function standRow(item, stand) {
    const { location, price, active, available, held, sold } = stand;
    const name = shop.locationName(location);
    const there = { ...item, ...stand };
    const hasStock = item.by_location && !item.unlimited;
    /** @param {string} label @param {() => void} open */
    const opener = (label, open) => button(label, open, { "aria-label": `${label}: ${name}` });
    return row(location, link(shop.address(["items"], { location }), name), [shop.money.format(price), " ", !active && pill(["paused", "warn"])],
      h("div", { class: "stock" }, hasStock && [
        h("b", {}, `${number(available)} left`), h("span", { class: "quiet" }, ` · ${joined(held && `${number(held)} held`, `${number(sold)} sold`)}`),
      ]),
      shop.allows("manage") && h("div", { class: "actions many" },
        hasStock && [
          opener("Add stock", () => openAddStock(shop, there)),
          opener("Count", () => openCountStock(shop, there)),
          shop.locations.length > 1 && opener("Move", () => openMoveStock(shop, there)),
        ],
        opener("Edit", () => openEditStand(shop, item, stand))));
  }

  return (item) => {
    if (shop.locationChoices.length === 0) return null;
    pages ??= watchPages(view, "its locations", EVERY.often, (cursor) => shop.get(["items", sku, "locations"], { cursor, limit: PAGE_SIZE }));
    return card({ id: "locations", title: "At each location", aside: !item.by_location && "They share one stock." },
      pages((stand) => standRow(item, stand), "None."));
  };
}
