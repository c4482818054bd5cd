// Finding an order, and refunding it.

import { ifFound } from "./api.js";
import { byId, count, latest, number, onSearch, openChange, partsOf, report, show, showRows } from "./dom.js";

const NEWEST = 6;
const MATCHES = 50;
const ORDER_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** @type {Record<string, import("./dom.js").Tone>} */
const TONES = { confirmed: "good", held: "warn" };

const time = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

/** @param {import("./api.js").Shop} shop */
export function ordersPanel(shop) {
  let search = "";

  /** @returns {Promise<any[]>} */
  async function load() {
    const list = async (/** @type {Record<string, string | number>} */ query) => (await shop(["orders"], { query })).data;
    if (!search) return list({ limit: NEWEST });
    const found = await Promise.all([
      ORDER_ID.test(search) ? ifFound(shop(["orders", search.toLowerCase()])) : [],
      list({ customer: search, limit: MATCHES }),
      list({ reference: search, limit: MATCHES }),
    ]);
    return [...new Map(found.flat().map((order) => [order.id, order])).values()];
  }

  const refresh = latest(load, (orders) => showRows(byId("orders"), "order-row", orders, (order) => order.id, (row, order) => {
    const units = order.lines.reduce((/** @type {number} */ total, /** @type {any} */ line) => total + line.quantity, 0);
    show(row.customer, order.customer);
    show(row.summary, `${time.format(new Date(order.created_at))} · ${count(units, "unit")} · ${number(order.total)}`);
    show(row.status, order.status === "confirmed" && order.refunds.length ? "part refunded" : order.status, TONES[order.status] ?? "plain");
    row.open.onclick = () => shop(["orders", order.id]).then(open).catch(report);
  }));

  /** @param {any} order */
  function open(order) {
    const dialog = byId("order-dialog");
    const quantities = showOrder(partsOf(dialog), order);
    openChange(dialog, async ({ restock, reason }, idempotencyKey) => {
      const lines = [...quantities].map(([sku, input]) => ({ sku, quantity: input.valueAsNumber })).filter((line) => line.quantity > 0);
      if (lines.length === 0) throw new Error("Enter how many units to refund.");
      const body = { lines, restock: restock.checked, reason: reason.value || null };
      const { refunds } = await shop(["orders", order.id, "refunds"], { method: "POST", body, idempotencyKey });
      refresh().catch(report);
      const amount = number(refunds.at(-1).amount);
      return order.payment === "points" ? `Refunded ${amount} points.` : `Booked a refund of ${amount}. Pay it back where it was paid.`;
    });
  }

  onSearch(byId("find-order"), (text) => {
    search = text;
    refresh().catch(report);
  });
  // In a busy shop the newest orders would slide away from under the pointer or the keyboard.
  return async () => (byId("orders").matches(":hover, :focus-within") || byId("order-dialog").open ? undefined : refresh());
}

/**
 * @param {import("./dom.js").Parts} dialog @param {any} order
 * @returns {Map<string, HTMLInputElement>} Each SKU's field for the units to refund.
 */
function showOrder(dialog, order) {
  const refundable = order.status === "confirmed";
  const quantities = new Map();
  show(dialog.customer, order.customer);
  show(dialog.facts, [
    order.id,
    `${order.status} · ${time.format(new Date(order.created_at))} · total ${number(order.total)} (${order.payment})`,
    order.reference && `Reference: ${order.reference}`,
    order.payment_reference && `Payment reference: ${order.payment_reference}`,
  ].filter(Boolean).join("\n"));
  dialog.prompt.hidden = dialog.options.hidden = dialog.refund.hidden = !refundable;
  showRows(dialog.lines, "line-row", order.lines, (/** @type {any} */ line) => line.sku, (row, line) => {
    show(row.sku, line.sku);
    show(row.summary, `${number(line.quantity)} × ${number(line.unit_price)}, ${number(line.refunded)} refunded`);
    row.quantity.max = line.quantity - line.refunded;
    row.quantity.hidden = !refundable || line.refunded === line.quantity;
    row.quantity.ariaLabel = `Units of ${line.sku} to refund`;
    quantities.set(line.sku, row.quantity);
  });
  return quantities;
}
