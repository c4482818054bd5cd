// Finding the drop to watch.

import { ifFound } from "./api.js";
import { count } from "./format.js";
import { itemRow } from "./item-rows.js";
import { itemsCard } from "./view-items.js";
import { EVERY } from "./view.js";
import { card, heading, loaded, rows } from "./widgets.js";

const NEWEST_WAITING = 50;
const MOST_LINES = 10;

/** @type {import("./view.js").Opener} */
export function dropsView(view) {
  const { shop } = view;
  const lines = view.watch("the lines", EVERY.sometimes, () => itemsWaitedFor(shop));
  const items = itemsCard(view);
  const inAll = (waiting = 0) => waiting > 0 && `${count(waiting, "order")} waiting in all`;
  return () => [
    heading("Drops", "Pick an item to watch its line."),
    card({ id: "lines", title: "Lines now", aside: inAll(view.shopHealth?.waiting) },
      loaded(lines, (found) => rows(found.map((item) => itemRow(shop, item, "drops")), "Nobody is in line."))),
    items(),
  ];
}

/**
 * The catalogue may be too long to look through, but the newest waiting orders name the busy lines.
 * @param {import("./shop.js").Shop} shop
 * @returns {Promise<import("./types.js").Item[]>}
 */
async function itemsWaitedFor(shop) {
  /** @type {import("./types.js").Page<import("./types.js").Order>} */
  const { data } = await shop.get(["orders"], { status: "waiting", limit: NEWEST_WAITING });
  const skus = [...new Set(data.map((order) => order.lines[0].sku))].slice(0, MOST_LINES).sort();
  return (await Promise.all(skus.map((sku) => ifFound(shop.get(["items", sku]))))).filter(Boolean);
}
