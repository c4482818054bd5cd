// One waitlist, as it moves.

import { ifFound } from "./api.js";
import { chart, Series } from "./chart.js";
import { h } from "./dom.js";
import { drawCard } from "./draw.js";
import { isFuture, isPast, joined, number, time, unitsOf } from "./format.js";
import { partRow } from "./item-parts.js";
import { itemRow } from "./item-rows.js";
import { keptCard, loadKept, ordersByPlace } from "./kept.js";
import { at } from "./locations.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { stockTiles } from "./view-item.js";
import { EVERY } from "./view.js";
import { card, heading, link, loaded, note, own, row, rows, tile, tiles } from "./widgets.js";

const TURNS_AVERAGED = 5; // Turns come in bursts, as holds end together.
const ORDERS_A_PAGE = 10;

/** @typedef {import("./types.js").Item} Item */
/** @typedef {import("./shop.js").Shop} Shop */

/** @type {import("./view.js").Opener} */
export function dropView(view) {
  const { shop, address: { id: name } } = view;
  const length = new Series();
  const turns = new Series();
  const counts = view.watch("the waitlist", EVERY.second, async () => {
    /** @type {import("./types.js").Waitlist} */
    const waitlist = await ifFound(shop.get(["waitlists", name])) ?? { name, waiting: 0, turns: 0, draw: null };
    length.add(waitlist.waiting);
    turns.addGrowth(waitlist.turns);
    return waitlist;
  });
  const goods = view.watch("its items", EVERY.often, () => loadGoods(shop, name));
  const next = watchPages(view, "who is next", EVERY.often, (cursor) => ordersByPlace(shop, { waitlist: name, cursor, limit: ORDERS_A_PAGE }));
  const draw = drawCard(view);
  return () => [
    heading(own(name), "Waitlist"),
    loaded(counts, (waitlist) => [
      tiles(
        tile({ id: "waiting", title: "Waiting", value: number(waitlist.waiting), detail: waitlist.waiting > 0 && goods.data && whatItAwaits(goods.data) }),
        tile({ id: "turns", title: "Turns a second", value: turns.mean(TURNS_AVERAGED), detail: `${number(waitlist.turns)} so far` }),
        !goods.problem && goods.data?.stocks.length === 1 && stockTiles(shop, goods.data.stocks[0])),
      h("div", { class: "halves" },
        card({ id: "line-chart", title: "Length of the waitlist" }, chart("The length of the waitlist", length)),
        card({ id: "turns-chart", title: "Turns a second" }, chart("Turns a second", turns))),
      h("div", { class: "halves" },
        card({ id: "next", title: "Who is next" }, next((order) => waitingRow(shop, order),
          waitlist.draw?.seed === null ? "Nobody has a place until the draw has closed." : "Nobody is waiting.")),
        h("div", { class: "stack" }, !goods.problem && goods.data && keptCard(shop, goods.data.kept), draw(waitlist.draw, goods.data?.items ?? []))),
    ]),
    card({ id: "items", title: "Its items and their parts" }, loaded(goods, ({ items, parts, more }) => [
      rows([...items.map((item) => itemRow(shop, item)), ...parts.map((part) => partRow(shop, part))], "No item has this waitlist. An item's is set under Edit."),
      more && note("More items have this waitlist. Find them under Items."),
    ])),
  ];
}

/** @param {Shop} shop @param {string} name */
async function loadGoods(shop, name) {
  /** @type {import("./types.js").Page<Item>} */
  const { data: items, next } = await shop.get(["items"], { waitlist: name, limit: PAGE_SIZE });
  const skus = new Set(items.flatMap((item) => item.uses ?? []).map(({ sku }) => sku).filter((sku) => !items.some((item) => item.sku === sku)));
  /** @type {Item[]} */
  const parts = await Promise.all([...skus].map((sku) => shop.get(["items", sku])));
  const stocks = [...items, ...parts].filter((item) => !item.unlimited);
  return { items, parts, stocks, more: Boolean(next), kept: await loadKept(shop, stocks, name) };
}

/** @param {Shop} shop @param {import("./types.js").Order} order */
function waitingRow(shop, { id, customer, place, lines, location, expires_at }) {
  return row(id, link(shop.address(["orders", id]), customer), own(joined(unitsOf(lines) + at(shop, location), `waits until ${time(expires_at)}`)),
    h("b", {}, place && `No. ${number(place)}`));
}

/** @param {Awaited<ReturnType<typeof loadGoods>>} goods */
function whatItAwaits({ items, parts, kept }) {
  const active = items.filter((item) => item.active);
  const started = active.filter((item) => !isFuture(item.starts_at));
  const onSale = started.filter((item) => !isPast(item.ends_at));
  if (active.length === 0) return items.length > 0 && "still, while paused";
  if (started.length === 0) return `until ${time(active.map((item) => item.starts_at).sort()[0])}`;
  if (onSale.length === 0) return "the sale has ended";
  if ([...onSale, ...parts].some(({ held, max_held, available }) => max_held !== null && held >= max_held && available !== 0)) return "waiting for holds to end";
  return (kept.length > 0 || onSale.every((item) => item.sellable === 0)) && "waiting for stock";
}
