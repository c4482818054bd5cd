// The items that share a product with the one in view.

import { itemRow } from "./item-rows.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { EVERY } from "./view.js";
import { card } from "./widgets.js";

/**
 * @param {import("./view.js").View} view
 * @returns {(item: import("./types.js").Item) => import("./dom.js").Content} Starts watching once it meets a product.
 */
export function watchSizes(view) {
  const { shop } = view;
  /** @type {string | null} */
  let product = null;
  /** @type {ReturnType<typeof watchPages<import("./types.js").Item>> | undefined} */
  let pages;
  return (item) => {
    product = item.product;
    if (!product) return null;
    pages ??= watchPages(view, "the product's items", EVERY.sometimes, (cursor) => shop.get(["items"], { product, cursor, limit: PAGE_SIZE }));
    return card({ id: "sizes", title: `All of the product ${product}` }, pages((each) => itemRow(shop, each), "No items."));
  };
}
