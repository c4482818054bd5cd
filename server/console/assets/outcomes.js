// What a change came to, worded from the server's answer. A change names its wording rather than carrying
// it, so that one which is settled after a reload reads the same.

import { call } from "./api.js";
import { isAlias } from "./erased.js";
import { count, fullName, number, time } from "./format.js";
import { moneyIn, POINTS } from "./money.js";
import { inMoneyAndPoints, refundBehind, settlement } from "./refund.js";

/** @typedef {import("./types.js").Order} Order */
/** @typedef {import("./types.js").Item} Item */

/** @typedef {{shop: string, location: string | null, currency: string | null, decimals: number | null}} Origin */

/**
 * The name of a wording, and what the answer cannot tell it.
 * @typedef {[name: keyof typeof WORDINGS, about?: any]} Outcome
 */

/**
 * @typedef {object} Context
 * @property {any} about
 * @property {import("./money.js").Money} money
 * @property {(order: Order) => import("./money.js").Money} moneyOf
 * @property {(path: string[]) => Promise<any>} get
 */

const WORDINGS = {
  /** @param {Item} item */
  itemCreated: (item) => `Created ${fullName(item)}.`,

  /** @param {Item} item */
  itemSaved: (item) => `Saved ${fullName(item)}.`,

  /** @param {Item} item @param {Context} context */
  stockChanged: (item, { about: where }) => `${fullName(item)} now has ${number(item.available)} left${where}.`,

  /** @param {Item} item @param {Context} context */
  savedThere: (item, { about: where, money }) => `${fullName(item)} costs ${money.format(item.price)}${where}${item.active ? "" : ", and is paused there"}.`,

  /** @param {import("./types.js").Location} location */
  locationSaved: ({ name, active }) => `${name} is saved, and ${active ? "open" : "closed"}.`,

  /** @param {null} _ @param {Context} context */
  deleted: (_, { about: name }) => `Deleted ${name}.`,

  /** @param {{active?: boolean, status?: string}} thing @param {Context} context */
  pausedOrResumed: ({ active, status }, { about: name }) => `${name} is ${active || status === "active" ? "no longer " : ""}paused.`,

  /** @param {import("./types.js").Coupon} coupon */
  couponCreated: ({ code }) => `Created ${code}.`,

  /** @param {import("./types.js").Coupon} coupon */
  couponSaved: ({ code }) => `Saved ${code}.`,

  /** @param {import("./types.js").Customer} customer */
  pointsAdjusted: ({ customer, points, points_owed }) =>
    `${customer} now has ${count(points, "point")}${points_owed > 0 ? `, and owes ${number(points_owed)}` : ""}.`,

  /** The server has held the balance to the points that were expected. @param {{alias: string | null}} answer @param {Context} context */
  erased({ alias }, { about: points }) {
    if (!alias) return "till holds nothing about that customer.";
    return `Erased. Their orders now show ${alias}.${points > 0 ? ` They forfeited ${count(points, "point")}.` : ""}`;
  },

  /** @param {Order} order @param {Context} context */
  sold(order, { moneyOf }) {
    if (order.status !== "confirmed") return WORDINGS.orderStatus(order);
    const due = order.due > 0 ? "till moves no money: that is yours to collect." : "No money is due.";
    return `The order of ${order.customer} is confirmed, for ${inMoneyAndPoints(moneyOf(order), order)}. ${due}`;
  },

  /** @param {Order} order */
  orderStatus: ({ customer, status, expires_at }) =>
    `The order of ${customer} is ${status}${status === "held" ? ` until ${time(expires_at)}` : ""}.`,

  /** @param {Order} order @param {Context} context */
  refunded(order, { moneyOf }) {
    const refund = order.refunds[order.refunds.length - 1];
    return [
      `Refunded ${inMoneyAndPoints(moneyOf(order), refund)} to ${order.customer}.`,
      refund.total > refund.points && "till moves no money: pay it back where it was paid.",
      isAlias(order.customer)
        ? refund.points > 0 && "The points are forfeited, as the customer has been erased."
        : refund.unearned > 0 && `That takes back ${count(refund.unearned, "earned point")}.`,
    ].filter(Boolean).join(" ");
  },

  /** The answer is only the new order. @param {Order} placed @param {Context} context */
  async exchanged(placed, { moneyOf, get }) {
    const old = await get(["orders", String(placed.replaces)]).catch(() => null);
    const refund = old && refundBehind(old, placed);
    const money = refund ? settlement(moneyOf(placed), refund, placed) : "The money to move could not be read just now. The new order shows it.";
    return `Exchanged for ${placed.customer}. ${money}`;
  },

  /** @param {{id: string}} shop */
  shopSaved: ({ id }) => `Saved the shop ${id}.`,

  /** @param {unknown} _ @param {Context} context */
  secretMade: (_, { about: name }) => `Here is the secret of ${name}. Copy it now: it is shown only this once.`,

  /** @param {{keys: string[], webhooks: string[]} | null} ended @param {Context} context */
  keyRevoked: (ended, { about: name }) =>
    `Revoked ${name}.${ended ? ` That suspended ${count(ended.keys.length, "key")} and paused ${count(ended.webhooks.length, "webhook")}.` : ""}`,

  /** @param {{status: string}} key @param {Context} context */
  keyResumed: ({ status }, { about: name }) => `${name} is ${status} again.`,
};

/**
 * @param {string} secret @param {{outcome: Outcome, origin: Origin}} change @param {any} answer
 * @returns {Promise<string>}
 */
export async function wordOutcome(secret, { outcome: [name, about], origin }, answer) {
  /** @type {(answer: any, context: Context) => string | Promise<string>} */
  const wording = WORDINGS[name];
  const money = moneyIn(origin.currency, origin.decimals);
  return wording(answer, {
    about,
    money,
    moneyOf: (order) => (order.payment === "points" ? POINTS : money),
    get: (path) => call(secret, { path: ["shops", origin.shop, ...path] }),
  });
}
