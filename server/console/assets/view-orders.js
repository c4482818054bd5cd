// The newest orders, and finding older ones.

import { ifFound } from "./api.js";
import { openNewOrder } from "./dialog-order.js";
import { filterChoice, filterForm, searchBox } from "./filters.js";
import { locationFilter } from "./locations.js";
import { orderRow, steadyList } from "./order-rows.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { EVERY } from "./view.js";
import { button, card, heading, link } from "./widgets.js";

const ORDER_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const FROM_THE_START = { customer: "", reference: "", payment_reference: "" };
const STATUSES = {
  "": "Any status", waiting: "Waiting", held: "Held", confirmed: "Confirmed", refunded: "Refunded or exchanged", cancelled: "Cancelled", expired: "Expired",
};

/** @typedef {import("./types.js").Page<import("./types.js").Order>} Page */
/** @typedef {import("./api.js").Query} Query */

/** @type {import("./view.js").Opener} */
export function ordersView(view) {
  const { shop } = view;
  const steady = steadyList();
  let hiddenByFilter = false;

  /** @param {string | undefined} q @param {Query} filters @param {any} [cursor] @returns {Promise<Page>} */
  const find = (q, filters, cursor) => (q ? search(shop, q, filters, cursor) : shop.get(["orders"], { ...filters, cursor, limit: PAGE_SIZE }));

  /** @param {unknown} cursor */
  async function load(cursor) {
    const { q, status, location, sku } = view.address.query;
    const page = await find(q, { status, location, sku }, cursor);
    hiddenByFilter = page.data.length === 0 && Boolean(status || location || sku) && (await find(q, {})).data.length > 0;
    return page;
  }

  function whyEmpty() {
    const { q } = view.address.query;
    if (!hiddenByFilter) return q ? "No order has exactly that id, customer or reference." : "No orders.";
    return [`There are ${q ? "such " : ""}orders, but the filter hides them. `, link(shop.address(["orders"], { q }), "Show them")];
  }

  const every = () => (Object.keys(view.address.query).length > 0 ? EVERY.sometimes : EVERY.often);
  const pages = watchPages(view, "orders", every, (cursor) => steady.load(() => load(cursor), JSON.stringify([view.address.query, cursor])));
  return () => {
    const { q, status, sku } = view.address.query;
    const form = filterForm(view.filter,
      searchBox("Id, customer or reference", q), filterChoice("status", "Status", status, Object.entries(STATUSES)), locationFilter(view),
      sku && filterChoice("sku", "Item", sku, [["", "Any item"], [sku, sku]]));
    return [
      heading("Orders", null, shop.settings && shop.allows("sell") && button("New order", () => openNewOrder(shop), { class: "primary" })),
      card({ id: "orders", title: q ? "Matches" : "Newest first", aside: form }, steady.around(pages((order) => orderRow(shop, order), whyEmpty()))),
    ];
  };
}

/**
 * Looks for the text in each field that it could be, and pages through all of them together.
 * @param {import("./shop.js").Shop} shop @param {string} text @param {Query} filters
 * @param {Record<string, string>} cursors Of the fields that have more.
 * @returns {Promise<Page>}
 */
async function search(shop, text, filters, cursors = FROM_THE_START) {
  const exact = cursors === FROM_THE_START && ORDER_ID.test(text) && await ifFound(shop.get(["orders", text.toLowerCase()]));
  /** @type {(Page & {field: string})[]} */
  const pages = await Promise.all(Object.entries(cursors).map(async ([field, cursor]) =>
    ({ field, ...await shop.get(["orders"], { [field]: text, ...filters, cursor, limit: PAGE_SIZE }) })));
  const orders = [...(exact ? [exact] : []), ...pages.flatMap((page) => page.data)];
  const more = pages.filter((page) => page.next).map((page) => [page.field, page.next]);
  return { data: [...new Map(orders.map((order) => [order.id, order])).values()], next: more.length > 0 ? Object.fromEntries(more) : null };
}
