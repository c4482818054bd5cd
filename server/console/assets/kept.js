// Free units that are kept for a waiting order, and for whom.

import { count, fullName, number, sum } from "./format.js";
import { at } from "./locations.js";
import { card, link, note, own, row, rows } from "./widgets.js";

const WAITLISTS_SEARCHED = 5;
const LOCATIONS_SEARCHED = 10;
const ORDERS_SEARCHED = 100;

/** @typedef {import("./types.js").Item} Item */
/** @typedef {import("./types.js").Order} Order */
/** @typedef {{item: Item, orders: Order[]}} Kept The orders are the first of each waitlist that needs the item. */

/**
 * A waitlist's orders by place. It has none while its draw is open, or if nobody has ever joined it.
 * @param {import("./shop.js").Shop} shop @param {import("./api.js").Query} query
 * @returns {Promise<import("./types.js").Page<Order>>}
 */
export const ordersByPlace = (shop, query) => shop.get(["orders"], query).catch((problem) =>
  (["wrong_status", "not_found"].includes(problem.body?.code) ? { data: [], next: null } : Promise.reject(problem)));

/**
 * @param {import("./shop.js").Shop} shop @param {Item[]} stocks @param {string} likeliest The waitlist to search first.
 * @returns {Promise<Kept[]>}
 */
export async function loadKept(shop, stocks, likeliest) {
  const keeping = stocks.filter((item) => item.kept > 0);
  if (keeping.length === 0 || !shop.allowsEverywhere("read")) return [];
  /** @type {import("./types.js").Page<import("./types.js").Waitlist>} */
  const { data } = await shop.get(["waitlists"]);
  const names = [...new Set([likeliest, ...data.filter(({ waiting }) => waiting > 0).map(({ name }) => name)])].slice(0, WAITLISTS_SEARCHED);
  const heads = await Promise.all(names.map((waitlist) => ordersByPlace(shop, { waitlist, limit: ORDERS_SEARCHED })));
  const waiting = heads.flatMap((head) => head.data);
  const places = [...new Set(waiting.map((order) => order.location))].filter(Boolean).slice(0, LOCATIONS_SEARCHED);
  /** @type {Item[]} */
  const shelves = await Promise.all(keeping.flatMap((item) =>
    (item.by_location ? places.map((location) => shop.get(["items", item.sku], { location })) : [Promise.resolve(item)])));
  return shelves.filter((item) => item.kept > 0).map((item) => ({
    item,
    orders: heads.flatMap((head) => head.data.find((order) => needOf(order, item.sku) > 0 && (!item.by_location || order.location === item.location)) ?? []),
  }));
}

/** @param {import("./shop.js").Shop} shop @param {Kept[]} kept */
export function keptCard(shop, kept) {
  return kept.length > 0 && card({ id: "kept", title: "Kept for those who wait" },
    rows(kept.map(({ item, orders }) => row(`${item.sku} ${item.location}`,
      [`${count(item.kept, "unit")} of `, own(fullName(item) + at(shop, item.location)), orders.map((order, i) => [
        i === 0 ? " for " : ", and ", link(shop.address(["orders", order.id]), order.customer), `, who needs ${number(needOf(order, item.sku))}`,
      ])],
      `For up to ${count(item.keep_seconds, "second")} after it last gained units, or after the wait for them began.`)), ""),
    note("Nobody else can have them, so that a party is served although units come back one at a time."));
}

/** @param {Order} order @param {string} sku */
const needOf = (order, sku) =>
  sum(order.lines, (line) => line.quantity * ((line.sku === sku ? 1 : 0) + sum(line.uses ?? [], (part) => (part.sku === sku ? part.quantity : 0))));
