// Sales and best sellers over any days, for the shop or one location.

import { h } from "./dom.js";
import { dateBox, filterChoice, filterForm } from "./filters.js";
import { count, joined, number, sum } from "./format.js";
import { itemLink } from "./item-rows.js";
import { locationFilter } from "./locations.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { inMoneyAndPoints } from "./refund.js";
import { EVERY } from "./view.js";
import { card, heading, link, loaded, own, row, tile, tiles } from "./widgets.js";

const ROWS_A_READ = 1000;
const MOST_READS = 10;

/** @typedef {import("./shop.js").Shop} Shop */
/** @typedef {Record<string, any>} Sales A row of any grouping. */

/** @type {import("./view.js").Opener} */
export function reportsView(view) {
  const { shop } = view;

  /** Only the server knows which business day it is. */
  async function period() {
    const { from, to, location } = view.address.query;
    const rolling = from && to ? {} : await shop.get(["ranking"], { limit: 1 });
    return { from: from ?? rolling.from, to: to ?? rolling.to, location };
  }

  const totals = view.watch("the totals", EVERY.seldom, async () => {
    const days = await period();
    return { ...days, sales: await allSales(shop, days) };
  });
  const groups = watchPages(view, "sales", EVERY.seldom, async (offset = 0) => {
    const { by = "date" } = view.address.query;
    const sales = await allSales(shop, { ...await period(), group_by: by === "date" ? null : by });
    const all = [...Map.groupBy(sales, (each) => each[by])].map(([name, rows]) => ({ by, name, rows }));
    if (by === "date") all.reverse();
    else all.sort((a, b) => netOf(b.rows).total - netOf(a.rows).total);
    return { data: all.slice(offset, offset + PAGE_SIZE), next: offset + PAGE_SIZE < all.length ? offset + PAGE_SIZE : null };
  });
  const ranking = watchPages(view, "best sellers", EVERY.seldom, async (cursor) =>
    shop.get(["ranking"], { ...await period(), by: view.address.query.rank, cursor, limit: PAGE_SIZE }));

  const mixesPoints = () => view.address.query.by === "sku" && totals.data?.sales.some((each) => each.points > 0 || each.points_refunded > 0);

  function form() {
    const { from = totals.data?.from, to = totals.data?.to, by, rank } = view.address.query;
    /** @type {[string, string][]} */
    const byLocation = shop.locationChoices.length > 0 ? [["location", "Sales by location"]] : [];
    return filterForm(view.filter, dateBox("from", "From", from), dateBox("to", "To", to), h("button", {}, "Show"), locationFilter(view),
      filterChoice("by", "Group sales", by, [["", "Sales by day"], ...byLocation, ["sku", "Sales by item"]]),
      filterChoice("rank", "Rank", rank, [["", "Rank items"], ["product", "Rank products"]]));
  }

  return () => [
    heading("Reports", shop.settings && `A day starts at ${shop.settings.day_starts_at}, ${shop.settings.time_zone}. A refund counts on the day that it is made.`),
    h("div", { id: "report-filters" }, form()),
    loaded(totals, ({ sales }) => tiles(
      tile({ id: "report-orders", title: "Orders", value: number(totalOf(sales, "orders")) }),
      tile({ id: "report-sold", title: "Sold", value: inMoneyAndPoints(shop.money, soldOf(sales)) }),
      tile({ id: "report-refunded", title: "Refunded", value: inMoneyAndPoints(shop.money, refundedOf(sales)), detail: "with what came back in exchanges" }),
      tile({ id: "report-net", title: "After refunds", value: inMoneyAndPoints(shop.money, netOf(sales)) }))),
    h("div", { class: "halves" },
      card({ id: "sales", title: "Sales after refunds", aside: mixesPoints() && "Points count as money here." }, groups((group) => groupRow(shop, group), "Nothing sold.")),
      card({ id: "ranking", title: "Best sellers" }, ranking((rank) => rankRow(shop, rank), "Nothing sold."))),
  ];
}

/** A sum of only some rows would not be true, so it is all or none. @param {Shop} shop @param {import("./api.js").Query} query @returns {Promise<Sales[]>} */
async function allSales(shop, query) {
  const rows = [];
  let cursor;
  for (let reads = 0; reads < MOST_READS; reads++) {
    /** @type {import("./types.js").Page<Sales>} */
    const page = await shop.get(["sales"], { ...query, cursor, limit: ROWS_A_READ });
    rows.push(...page.data);
    cursor = page.next;
    if (!cursor) return rows;
  }
  throw new Error("That is too much to add up here. Pick fewer days, or one location.");
}

/** @param {Sales[]} rows @param {string} name */
const totalOf = (rows, name) => sum(rows, (each) => each[name] ?? 0);

/** @param {Sales[]} rows */
const soldOf = (rows) => ({ total: totalOf(rows, "total"), points: totalOf(rows, "points") });

/** @param {Sales[]} rows */
const refundedOf = (rows) => ({ total: totalOf(rows, "refunded"), points: totalOf(rows, "points_refunded") });

/** @param {Sales[]} rows */
const netOf = (rows) => ({ total: soldOf(rows).total - refundedOf(rows).total, points: soldOf(rows).points - refundedOf(rows).points });

/** @param {Shop} shop @param {{by: string, name: string | null, rows: Sales[]}} group */
function groupRow(shop, { by, name, rows }) {
  const ofItem = by === "sku";
  const title = ofItem
    ? (name ? link(shop.address(["items", name]), name) : "Refunds of an amount")
    : own(by === "date" ? String(name) : name ? shop.locationName(name) : "No location");
  const refunded = refundedOf(rows);
  return row(String(name), title,
    joined(ofItem ? count(totalOf(rows, "units"), "unit") : count(totalOf(rows, "orders"), "order"),
      refunded.total && `${inMoneyAndPoints(shop.money, refunded)} refunded`),
    h("b", {}, inMoneyAndPoints(shop.money, netOf(rows))));
}

/** @param {Shop} shop @param {{rank: number, sku: string, product?: string | null, name: string, units: number}} rank */
function rankRow(shop, { rank, sku, product, name, units }) {
  return row(rank, [`${number(rank)}. `, product && product !== sku ? own(product) : itemLink(shop, { sku, name }, "items")], null, h("b", {}, count(units, "unit")));
}
