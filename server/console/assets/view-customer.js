// A customer: their balance, its statement, and their orders.

import { openAdjustPoints, openErase } from "./dialog-customer.js";
import { h } from "./dom.js";
import { ABOUT_ALIASES, isAlias } from "./erased.js";
import { filterForm, searchBox } from "./filters.js";
import { count, joined, number, signed, sum, time } from "./format.js";
import { orderRow } from "./order-rows.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { EVERY } from "./view.js";
import { button, card, heading, link, loaded, note, own, remark, row, tile, tiles } from "./widgets.js";

const ORDERS_SEARCHED = 200;

/** @type {Record<string, string>} */
const KINDS = {
  adjusted: "Adjusted", spent: "Spent", released: "Released", refunded: "Refunded", earned: "Earned", unearned: "Earnings taken back",
};

/** @type {import("./view.js").Opener} */
export function customersView({ shop }) {
  return () => [
    heading("Customers"),
    card({ id: "find-customer", title: "Open a customer" },
      filterForm(({ q }) => q && location.assign(shop.address(["customers", q])), searchBox("Customer id")),
      note("Type the id exactly as your shop sends it. An order also links to its customer.")),
  ];
}

/** @type {import("./view.js").Opener} */
export function customerView(view) {
  const { shop, address: { id } } = view;
  const source = view.watch("the balance", EVERY.often, () => loadCustomer(shop, id));
  const statement = watchPages(view, "the statement", EVERY.sometimes, (cursor) =>
    shop.get(["customers", id, "statement"], { cursor, limit: PAGE_SIZE }));
  const orders = watchPages(view, "orders", EVERY.sometimes, (cursor) => shop.get(["orders"], { customer: id, cursor, limit: PAGE_SIZE }));

  /** @param {Awaited<ReturnType<typeof loadCustomer>>} customer */
  const actions = (customer) => !isAlias(id) && [
    shop.allows("points") && button("Adjust points", () => openAdjustPoints(shop, customer)),
    shop.allowsEverywhere("manage") && customer.known && button("Erase", () => openErase(shop, customer), { class: "danger" }),
  ];

  return () => [
    heading(own(id), "Customer", source.data && actions(source.data)),
    loaded(source, ({ points, points_owed, known, behindDebt }) => {
      if (isAlias(id)) return remark("plain", ABOUT_ALIASES);
      if (!known) {
        return remark("warn", `This ${shop.key.location ? "location" : "shop"} does not know this customer: no order or points have this id. Check its spelling and case.`);
      }
      return [
        tiles(
          tile({ id: "balance", title: "Balance", value: count(points, "point") }),
          points_owed > 0 &&
            tile({ id: "owed", title: "Owed", value: count(points_owed, "point"), tone: "warn", detail: "taken from the next that they get" })),
        points_owed > 0 && remark("warn", "A refund took back earned points that they had already spent or held.", behindDebt.map(({ order, refund }) =>
          [" ", link(shop.address(["orders", order.id]), `The refund of ${time(refund.at)}`), ` took back ${number(refund.unearned)}.`])),
      ];
    }),
    h("div", { class: "halves" },
      card({ id: "orders", title: "Orders" }, h("div", { class: "orders" }, orders((order) => orderRow(shop, order), "No orders."))),
      card({ id: "statement", title: "Statement" }, statement((movement, index) => movementRow(shop, movement, index), "No points have moved."))),
  ];
}

/** The API gives a stranger a balance of 0, like anyone who has spent theirs. @param {import("./shop.js").Shop} shop @param {string} id */
async function loadCustomer(shop, id) {
  /** @type {import("./types.js").Customer} */
  const customer = await shop.get(["customers", id]);
  const known = customer.points > 0 || customer.points_owed > 0
    || (await shop.get(["orders"], { customer: id, limit: 1 })).data.length > 0
    || (await shop.get(["customers", id, "statement"], { limit: 1 })).data.length > 0;
  return { ...customer, known, behindDebt: customer.points_owed > 0 ? await refundsBehindDebt(shop, customer) : [] };
}

/** Older debts are settled first, so what is owed comes from the newest refunds. @param {import("./shop.js").Shop} shop @param {import("./types.js").Customer} customer */
async function refundsBehindDebt(shop, { customer, points_owed }) {
  /** @type {import("./types.js").Page<import("./types.js").Order>} */
  const { data } = await shop.get(["orders"], { customer, limit: ORDERS_SEARCHED });
  const newestFirst = data.flatMap((order) => order.refunds.filter((refund) => refund.unearned > 0).map((refund) => ({ order, refund })))
    .sort((a, b) => Date.parse(b.refund.at) - Date.parse(a.refund.at));
  return newestFirst.filter((_, i) => sum(newestFirst.slice(0, i), ({ refund }) => refund.unearned) < points_owed);
}

/** @param {import("./shop.js").Shop} shop @param {import("./types.js").Movement} movement @param {number} index */
function movementRow(shop, { at, kind, amount, points, order_id, reason }, index) {
  const what = KINDS[kind] ?? kind;
  return row(index, order_id ? link(shop.address(["orders", order_id]), what) : what, own(joined(time(at), reason)),
    h("div", { class: "figure" }, h("b", {}, signed(amount)), h("small", {}, `leaves ${number(points)}`)));
}
