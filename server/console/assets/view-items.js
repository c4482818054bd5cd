// The catalogue, a page at a time.

import { openNewItem } from "./dialog-item.js";
import { filterForm, searchBox } from "./filters.js";
import { itemRow } from "./item-rows.js";
import { locationFilter } from "./locations.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { EVERY } from "./view.js";
import { button, card, heading } from "./widgets.js";

/** @type {import("./view.js").Opener} */
export function itemsView(view) {
  const { shop } = view;
  const items = itemsCard(view);
  return () => [heading("Items", null, shop.canCreate && button("New item", () => openNewItem(shop), { class: "primary" })), items()];
}

/** The items, with a search. @param {import("./view.js").View} view @param {string} [section] Where their names lead. */
export function itemsCard(view, section) {
  const { shop } = view;
  const every = () => (view.address.query.q ? EVERY.seldom : EVERY.often); // A search may read the whole catalogue.
  const pages = watchPages(view, "items", every, (cursor) => {
    const { q, location } = view.address.query;
    return shop.get(["items"], { q, location, cursor, limit: PAGE_SIZE });
  });
  return () => {
    const { q } = view.address.query;
    return card({ id: "items", title: q ? "Matches" : "All items", aside: filterForm(view.filter, searchBox("Part of a name or SKU", q), locationFilter(view)) },
      pages((item) => itemRow(shop, item, section), q ? "No name or SKU has that in it." : "No items."));
  };
}
