// Today's takings, the rate of orders, and the best sellers.

import { chart, Series } from "./chart.js";
import { h } from "./dom.js";
import { filterChoice, filterForm } from "./filters.js";
import { number, sum } from "./format.js";
import { itemLink } from "./item-rows.js";
import { inMoneyAndPoints } from "./refund.js";
import { EVERY } from "./view.js";
import { card, loaded, meter, rows, tile } from "./widgets.js";

const BEST_SELLERS = 5;
const MOST_SALES_ROWS = 1000;
const PERIODS = { today: "Today", yesterday: "Yesterday", rolling: "Rolling window" };

/** @typedef {{sku: string, name: string, units: number}} Rank */
/** @typedef {{date: string, orders: number, total: number, refunded: number, points: number, points_refunded: number}} Sales */

/**
 * The rate is the growth of the ledger's daily totals, so it covers every server and costs the same at any speed.
 * @param {import("./view.js").View} view
 */
export function watchSales(view) {
  const { shop } = view;
  const rate = new Series();
  const day = { first: "", current: "", expires: 0 };
  const source = view.watch("sales", EVERY.second, async () => {
    if (performance.now() >= day.expires) {
      const { to } = await shop.get(["ranking"], { period: "today", limit: 1 });
      Object.assign(day, { first: day.first || to, current: to, expires: performance.now() + EVERY.seldom });
    }
    /** @type {import("./types.js").Page<Sales>} */
    const { data } = await shop.get(["sales"], { from: day.first, limit: MOST_SALES_ROWS });
    rate.addGrowth(sum(data, (row) => row.orders));
    return data.filter((row) => row.date === day.current);
  });

  /** @param {Sales[]} today */
  const takings = (today) => inMoneyAndPoints(shop.money, {
    total: sum(today, (row) => row.total - row.refunded),
    points: sum(today, (row) => row.points - row.points_refunded),
  });

  const latestRate = () => (source.problem ? undefined : rate.mean(1));

  return {
    tile: () => tile({
      id: "today", title: `Orders today${shop.settings ? ` (${shop.settings.time_zone})` : ""}`, stale: source.problem,
      ...(source.data && { value: number(sum(source.data, (row) => row.orders)), detail: `${takings(source.data)} after refunds` }),
    }),
    card: () => card({ id: "rate", title: "Orders per second", wide: true, aside: h("p", { class: "rate" }, latestRate() ?? "–") },
      loaded(source, () => chart("Orders per second", rate))),
  };
}

/** @param {import("./view.js").View} view */
export function watchRanking(view) {
  const { shop } = view;
  const period = () => view.address.query.period ?? "today";
  const every = () => (period() === "yesterday" ? EVERY.seldom : EVERY.often); // Postgres has to sum a past day.
  /** @type {import("./poll.js").Source<import("./types.js").Page<Rank>>} */
  const source = view.watch("best sellers", every, () => shop.get(["ranking"], { period: period(), limit: BEST_SELLERS }));
  const form = () => filterForm(view.filter, filterChoice("period", "Period", period(), Object.entries(PERIODS)));
  return () => card({ id: "ranking", title: "Best sellers", aside: form() },
    loaded(source, ({ data }) => rows(data.map((rank) => rankRow(shop, rank, data[0].units)), "Nothing sold.")));
}

/** @param {import("./shop.js").Shop} shop @param {Rank} rank @param {number} mostUnits */
function rankRow(shop, rank, mostUnits) {
  return h("li", { class: "rank", "data-key": rank.sku },
    h("span", {}, itemLink(shop, rank, "items")), h("b", {}, number(rank.units)), meter(rank.units / mostUnits));
}
