// Chooses the words and the buttons for each state of the sale and of the visitor's order.

/**
 * @import { Item, Quantity } from "till-client/browser"
 * @import { Action, Booking, Settings } from "../backend/contract.js"
 */

/**
 * @typedef {object} State
 * @property {Settings} settings
 * @property {Booking | null} booking
 * @property {Item[] | null} items Null until they are known. One that is paused is missing.
 * @property {number | null} waiting The parties in the waitlist, as the ticket tells.
 * @property {string | null} commitment Of the waitlist's draw.
 * @property {Action | null} pending
 * @property {string | null} refusal
 * @property {number} clockOffset From the visitor's clock to the backend's.
 * @property {Set<string>} unreachable
 */

/** @typedef {{heading: string, figure?: string, detail?: string, buttons?: ("join" | "pay" | "leave")[]}} Scene */

/** @param {number} amount In the smallest unit. @param {Settings} settings @returns {string} */
export function money(amount, { currency, decimals }) {
  return (amount / 10 ** decimals).toLocaleString("en-US", { style: "currency", currency, minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** Both ticket types draw on the one hall, so either tells what is free. @param {Item[]} items @returns {{free: number, held: number, sold: number}} */
export function seatsOf(items) {
  const sum = (/** @type {"held" | "sold"} */ count) => items.reduce((seats, item) => seats + item[count], 0);
  return { free: Math.max(0, ...items.map((item) => item.sellable ?? 0)), held: sum("held"), sold: sum("sold") };
}

/** @param {Quantity[]} lines @returns {number} */
export function sizeOf(lines) {
  return lines.reduce((sum, line) => sum + line.quantity, 0);
}

/** @param {string | null | undefined} until @param {number} now @returns {string} */
function countdown(until, now) {
  if (!until) return "";
  const seconds = Math.max(0, Math.ceil((Date.parse(until) - now) / 1000));
  const [hours, minutes, rest] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return (hours ? [hours, minutes, rest] : [minutes, rest]).map((part, i) => String(part).padStart(i ? 2 : 1, "0")).join(":");
}

/** @param {Item[]} items @returns {boolean} */
function isSoldOut(items) {
  const { free, held } = seatsOf(items);
  return free + held === 0;
}

/** @param {Booking} booking @param {State} state @param {number} now @returns {Scene} */
function inWaitlist({ place, lines }, { items, waiting }, now) {
  const crowd = waiting && waiting > 1 ? `${waiting.toLocaleString()} parties are waiting. ` : "";
  /** @type {Scene} */
  const scene = place === null
    ? { heading: "You are in the draw", figure: countdown(items?.[0]?.starts_at, now), detail: `${crowd}Places are drawn when the sale starts.`, buttons: ["leave"] }
    : { heading: "Your place", figure: place.toLocaleString(), detail: `${crowd}At your turn, seats are held for your whole party.`, buttons: ["leave"] };
  if (!items) return scene;
  if (!lines.every(({ sku }) => items.some((item) => item.sku === sku))) return { ...scene, detail: "Sales are paused. You keep your place." };
  const { free, held } = seatsOf(items);
  if (place === null || held > 0 || free >= sizeOf(lines)) return scene;
  const detail = "Too few seats are left for your party. You keep your place, in case some come back.";
  return { ...scene, heading: isSoldOut(items) ? "Sold out. Your place" : scene.heading, detail };
}

/** @param {Item[] | null} items @param {number} now @returns {Scene} */
function sale(items, now) {
  if (!items) return { heading: "One moment" };
  if (items.length === 0) return { heading: "Sales are paused", detail: "This page will tell you when they go on." };
  const { starts_at, ends_at } = items[0];
  if (ends_at && now >= Date.parse(ends_at)) return { heading: "The sale is over", detail: "The waitlist has closed." };
  if (starts_at && now < Date.parse(starts_at)) {
    const detail = "Every party that joins before then gets a random place, so there is no need to hurry.";
    return { heading: "The sale starts in", figure: countdown(starts_at, now), detail, buttons: ["join"] };
  }
  if (isSoldOut(items)) return { heading: "Sold out", detail: "Seats that come back go to the waitlist, in its order.", buttons: ["join"] };
  return { heading: "The sale is on", detail: "Your party stands behind any that already wait.", buttons: ["join"] };
}

/** @param {Booking} booking @param {Settings} settings @returns {string} */
function paymentOf({ due, refunded }, settings) {
  return `You paid ${money(due, settings)}${refunded > 0 ? `, and ${money(refunded, settings)} has been refunded` : ""}.`;
}

/** Tells how an order ended, and then how the sale stands. @param {string} heading @param {string} detail @param {Scene} next @returns {Scene} */
function ended(heading, detail, next) {
  return { heading, detail: `${detail} ${next.heading}${next.figure ? ` ${next.figure}` : ""}.`, buttons: next.buttons };
}

/** @param {State} state @param {number} now @returns {Scene} */
export function sceneOf(state, now) {
  const { booking, items, settings } = state;
  switch (booking?.status) {
    case "waiting":
      return inWaitlist(booking, state, now);
    case "held":
      return { heading: "Your turn", figure: countdown(booking.expires_at, now), detail: "Your seats are held until this runs out.", buttons: ["pay", "leave"] };
    case "confirmed":
      return { heading: "You are going", figure: "✓", detail: `${paymentOf(booking, settings)} This is a demo, so the money is not real.` };
    case "refunded":
      return ended("Your order was refunded", paymentOf(booking, settings), sale(items, now));
    case "cancelled":
      return ended("You are off the waitlist", "You have not been charged.", sale(items, now));
    case "expired":
      return ended("Your time ran out", "You have not been charged.", sale(items, now));
    default:
      return sale(items, now);
  }
}
