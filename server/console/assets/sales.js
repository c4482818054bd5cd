// The rate of orders, and the best sellers.

import { all } from "./api.js";
import { byId, latest, number, report, show, showRows } from "./dom.js";

const CHART_SECONDS = 60; // The width of the chart's viewBox.
const CHART_HEIGHT = 100;
const BEST_SELLERS = 5;

/** @typedef {{at: number, rate: number}} Point Seconds on the page's clock, and orders per second. */

/**
 * The rate is the growth of the ledger's daily totals, so it covers every server and costs the
 * same at any speed.
 * @param {import("./api.js").Shop} shop
 */
export function ratePanel(shop) {
  /** @type {Point[]} */
  let points = [];
  /** @type {{at: number, day: string, orders: number} | undefined} */
  let last;
  drawChart(points);
  return async () => {
    const { to: day } = await shop(["ranking"], { query: { period: "today", limit: 1 } });
    const sales = await all((query) => shop(["sales"], { query: { ...query, from: last?.day ?? day, to: day } }));
    const at = performance.now() / 1000;
    const today = sales.filter((row) => row.date === day);
    show(byId("orders-today"), number(sum(today, "orders")));
    show(byId("takings"), `${number(sum(today, "total") - sum(today, "refunded"))} taken, after refunds`);
    if (last) {
      const rate = Math.max(0, sum(sales, "orders") - last.orders) / (at - last.at);
      points = [...points.filter((point) => at - point.at <= CHART_SECONDS), { at, rate }];
      show(byId("rate"), number(Math.round(rate)));
      drawChart(points);
    }
    last = { at, day, orders: sum(today, "orders") };
  };
}

/** @param {any[]} rows @param {string} field @returns {number} */
const sum = (rows, field) => rows.reduce((total, row) => total + row[field], 0);

/** @param {Point[]} points */
function drawChart(points) {
  const peak = Math.max(0, ...points.map((point) => point.rate));
  const step = 10 ** Math.floor(Math.log10(Math.max(1, peak / 2)));
  const top = 2 * step * Math.max(1, Math.ceil(peak / 2 / step));
  const now = points.at(-1)?.at ?? 0;
  const xs = points.map((point) => CHART_SECONDS - (now - point.at));
  const line = points.map((point, i) => `${i ? "L" : "M"}${xs[i]} ${CHART_HEIGHT * (1 - point.rate / top)}`).join("");
  byId("chart-line").setAttribute("d", line);
  byId("chart-area").setAttribute("d", line && `${line}V${CHART_HEIGHT}H${xs[0]}Z`);
  byId("chart").setAttribute("aria-label", `Orders per second over the last minute. The peak is ${Math.round(peak)}.`);
  show(byId("chart-top"), number(top));
  show(byId("chart-middle"), number(top / 2));
}

/** @param {import("./api.js").Shop} shop */
export function rankingPanel(shop) {
  const refresh = latest(
    () => shop(["ranking"], { query: { period: byId("period").value, limit: BEST_SELLERS } }),
    ({ data }) => showRows(byId("ranking"), "rank-row", data, (/** @type {any} */ rank) => rank.sku, (row, rank) => {
      show(row.name, rank.name);
      show(row.units, number(rank.units));
      row.share.value = rank.units / data[0].units;
    }),
  );
  byId("period").onchange = () => refresh().catch(report);
  return refresh;
}
