// The newest orders, and finding older ones.

import { ifFound } from "./api.js";
import { orderRow, steadyList } from "./order-rows.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { EVERY } from "./view.js";
import { card, choice, heading, searchForm } from "./widgets.js";

const ORDER_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const FROM_THE_START = { customer: "", reference: "", payment_reference: "" };
const STATUSES = {
  "": "Any status", waiting: "Waiting", held: "Held", confirmed: "Confirmed", refunded: "Refunded", cancelled: "Cancelled", expired: "Expired",
};

/** @typedef {import("./types.js").Page<import("./types.js").Order>} Page */

/** @type {import("./view.js").Opener} */
export function ordersView(view) {
  const { shop, address: { query: { q, status = "" } } } = view;
  const steady = steadyList();
  const pages = watchPages(view, "orders", q || status ? EVERY.sometimes : EVERY.often, (cursor) =>
    steady.load(() => (q ? search(shop, q, status, cursor) : shop.get(["orders"], { status, cursor, limit: PAGE_SIZE })), cursor));
  const choose = (/** @type {string} */ value) => location.assign(shop.address(["orders"], { q, status: value }));
  const form = () => searchForm(
    { label: "Id, customer or reference", value: q, addressFor: (text) => shop.address(["orders"], { q: text, status }) },
    choice({ id: "status", label: "Status", value: status, choose }, STATUSES));
  return () => [
    heading("Orders"),
    card({ id: "orders", title: q ? "Matches" : "Newest first", aside: form() },
      steady.around(pages((order) => orderRow(shop, order), q ? "No order has exactly that id, customer or reference." : "No orders."))),
  ];
}

/**
 * Looks for the text in each field that it could be, and pages through all of them together.
 * @param {import("./shop.js").Shop} shop @param {string} text @param {string} status
 * @param {Record<string, string>} cursors Of the fields that have more.
 * @returns {Promise<Page>}
 */
async function search(shop, text, status, cursors = FROM_THE_START) {
  const exact = cursors === FROM_THE_START && ORDER_ID.test(text) && await ifFound(shop.get(["orders", text.toLowerCase()]));
  /** @type {(Page & {field: string})[]} */
  const pages = await Promise.all(Object.entries(cursors).map(async ([field, cursor]) =>
    ({ field, ...await shop.get(["orders"], { [field]: text, status, cursor, limit: PAGE_SIZE }) })));
  const orders = [...(exact ? [exact] : []), ...pages.flatMap((page) => page.data)];
  const more = pages.filter((page) => page.next).map((page) => [page.field, page.next]);
  return { data: [...new Map(orders.map((order) => [order.id, order])).values()], next: more.length > 0 ? Object.fromEntries(more) : null };
}
