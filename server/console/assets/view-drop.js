// One item's line, as it moves.

import { chart, Series } from "./chart.js";
import { openEditItem } from "./dialog-item.js";
import { h } from "./dom.js";
import { isFuture, isPast, number, time } from "./format.js";
import { stockButtons } from "./item-rows.js";
import { watchSizes } from "./sizes.js";
import { itemHeading, itemRules, loadItem, noSuchItem, stockTiles } from "./view-item.js";
import { EVERY } from "./view.js";
import { button, card, link, loaded, tile, tiles } from "./widgets.js";

const TURNS_AVERAGED = 5; // Turns come in bursts, as holds end together.

/** @typedef {import("./types.js").Item} Item */

/** @type {import("./view.js").Opener} */
export function dropView(view) {
  const { shop, address: { id: sku } } = view;
  const length = new Series();
  const turns = new Series();
  const source = view.watch("the drop", EVERY.second, async () => {
    const item = await loadItem(shop, sku);
    if (item) {
      length.add(item.waiting);
      turns.addGrowth(item.turns);
    }
    return item;
  });
  const sizes = watchSizes(view);
  return () => [
    itemHeading(sku, source.data, (item) => shop.allows("manage") && [button("Edit", () => openEditItem(shop, item, item.parts)), stockButtons(shop, item)]),
    loaded(source, (item) => (item ? [
      tiles(
        tile({ id: "waiting", title: "In line", value: number(item.waiting), detail: item.waiting > 0 && whatTheLineAwaits(item) }),
        tile({ id: "turns", title: "Turns a second", value: turns.mean(TURNS_AVERAGED), detail: `${number(item.turns)} so far` }),
        stockTiles(item)),
      h("div", { class: "halves" },
        card({ id: "line-chart", title: "Length of the line" }, chart("The length of the line", length)),
        card({ id: "turns-chart", title: "Turns a second" }, chart("Turns a second", turns))),
      sizes(item),
      card({ id: "rules", title: "Rules", aside: link(shop.address(["items", sku]), "Open the item") }, itemRules(item)),
    ] : noSuchItem())),
  ];
}

/** @param {Item} item */
function whatTheLineAwaits(item) {
  if (!item.active) return "still, while paused";
  if (isFuture(item.starts_at)) return `until ${time(item.starts_at)}`;
  if (isPast(item.ends_at)) return "the sale has ended";
  if (item.available === 0) return "waiting for stock";
  return item.max_held !== null && item.held >= item.max_held ? "waiting for holds to end" : "";
}
