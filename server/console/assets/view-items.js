// The catalogue, a page at a time.

import { openNewItem } from "./dialog-item.js";
import { itemRow } from "./item-rows.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { EVERY } from "./view.js";
import { button, card, heading, searchForm } from "./widgets.js";

/** @type {import("./view.js").Opener} */
export function itemsView(view) {
  const { shop } = view;
  const items = itemsCard(view);
  return () => [heading("Items", null, shop.canCreate && button("New item", () => openNewItem(shop), { class: "primary" })), items()];
}

/** The items, with a search. Each leads to its view in the section that is open. @param {import("./view.js").View} view */
export function itemsCard(view) {
  const { shop, address: { section, query: { q } } } = view;
  const every = q ? EVERY.seldom : EVERY.often; // A search may read the whole catalogue.
  const pages = watchPages(view, "items", every, (cursor) => shop.get(["items"], { q, cursor, limit: PAGE_SIZE }));
  const search = { label: "Part of a name or SKU", value: q, addressFor: (/** @type {string} */ text) => shop.address([section], { q: text }) };
  return () => card({ id: "items", title: q ? "Matches" : "All items", aside: searchForm(search) },
    pages((item) => itemRow(shop, item, section), q ? "No name or SKU has that in it." : "No items."));
}
