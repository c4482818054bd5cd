// A customer: their balance, its statement, and their orders.

import { openAdjustPoints, openErase } from "./dialog-customer.js";
import { h } from "./dom.js";
import { count, joined, number, signed, time } from "./format.js";
import { orderRow } from "./order-rows.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { EVERY } from "./view.js";
import { button, card, heading, link, loaded, note, own, row, searchForm, tile, tiles } from "./widgets.js";

/** @type {Record<string, string>} */
const KINDS = {
  adjusted: "Adjusted", spent: "Spent", released: "Released", refunded: "Refunded", earned: "Earned", unearned: "Earnings taken back",
};

/** @type {import("./view.js").Opener} */
export function customersView({ shop }) {
  return () => [
    heading("Customers"),
    card({ id: "find-customer", title: "Open a customer" },
      searchForm({ label: "Customer id", addressFor: (id) => shop.address(id ? ["customers", id] : ["customers"]) }),
      note("Type the id exactly as your shop sends it. An order also links to its customer.")),
  ];
}

/** @type {import("./view.js").Opener} */
export function customerView(view) {
  const { shop, address: { id } } = view;
  /** @type {import("./poll.js").Source<import("./types.js").Customer>} */
  const source = view.watch("the balance", EVERY.often, () => shop.get(["customers", id]));
  const statement = watchPages(view, "the statement", EVERY.sometimes, (cursor) =>
    shop.get(["customers", id, "statement"], { cursor, limit: PAGE_SIZE }));
  const orders = watchPages(view, "orders", EVERY.sometimes, (cursor) => shop.get(["orders"], { customer: id, cursor, limit: PAGE_SIZE }));

  /** @param {import("./types.js").Customer} customer */
  const actions = (customer) => [
    shop.allows("points") && button("Adjust points", () => openAdjustPoints(shop, customer)),
    shop.allows("manage") && button("Erase", () => openErase(shop, customer), { class: "danger" }),
  ];

  return () => [
    heading(own(id), "Customer", source.data && actions(source.data)),
    loaded(source, ({ points, points_owed }) => tiles(
      tile({ id: "balance", title: "Balance", value: count(points, "point") }),
      points_owed > 0 &&
        tile({ id: "owed", title: "Owed", value: count(points_owed, "point"), tone: "warn", detail: "taken from the next that they get" }))),
    h("div", { class: "halves" },
      card({ id: "orders", title: "Orders" }, h("div", { class: "orders" }, orders((order) => orderRow(shop, order), "No orders."))),
      card({ id: "statement", title: "Statement" }, statement((movement, index) => movementRow(shop, movement, index), "No points have moved."))),
  ];
}

/** @param {import("./shop.js").Shop} shop @param {import("./types.js").Movement} movement @param {number} index */
function movementRow(shop, { at, kind, amount, points, order_id, reason }, index) {
  const what = KINDS[kind] ?? kind;
  return row(index, order_id ? link(shop.address(["orders", order_id]), what) : what, own(joined(time(at), reason)),
    h("div", { class: "figure" }, h("b", {}, signed(amount)), h("small", {}, `leaves ${number(points)}`)));
}
