// Puts the state on the page.
import { settle } from "./presses.js";
import { money, sceneOf, seatsOf, sizeOf } from "./scenes.js";

/**
 * @import { Quantity } from "till-client/browser"
 * @import { State } from "./scenes.js"
 */

/** @type {Record<string, string>} */
const REFUSALS = {
  price_changed: "The price has just changed. Check the new total, and join again.",
  not_on_sale: "Those tickets are not on sale just now.",
  limit_reached: "You already have a place or tickets.",
  key_reused: "You had already joined, in another tab.",
  wrong_status: "Your order changed just then, so nothing was done.",
  no_cookie: "Allow cookies, and reload the page.",
};
const DOING = { join: "Joining…", pay: "Paying…", leave: "Leaving…" };

/** @param {string} id @returns {HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

export const leaving = /** @type {HTMLDialogElement} */ (byId("leaving"));
const pickers = [...document.querySelectorAll("select")];

/** Writes only what has changed, so that a screen reader announces it once. @param {string} id @param {string} text */
export function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Returns the party as the page shows it. @param {State} state @returns {{lines: Quantity[], total: number}} */
export function chosenParty({ items }) {
  const chosen = pickers.flatMap(({ id, value }) => {
    const item = items?.find(({ sku }) => sku === id);
    return item && Number(value) > 0 ? [{ sku: id, quantity: Number(value), price: item.price }] : [];
  });
  return { lines: chosen.map(({ sku, quantity }) => ({ sku, quantity })), total: chosen.reduce((sum, line) => sum + line.price * line.quantity, 0) };
}

/** @param {State} state */
function showParty(state) {
  const { items, settings } = state;
  for (const picker of pickers) {
    const item = items?.find(({ sku }) => sku === picker.id);
    for (let n = picker.length; n <= settings.maxParty; n++) picker.add(new Option(String(n), String(n), false, picker === pickers[0] && n === 1));
    picker.disabled = !item;
    write(`${picker.id}-price`, item ? money(item.price, settings) : "paused");
  }
  const { lines, total } = chosenParty(state);
  const fits = sizeOf(lines) > 0 && sizeOf(lines) <= settings.maxParty;
  write("join", fits ? `Join the waitlist · ${money(total, settings)}` : `Choose 1 to ${settings.maxParty} tickets`);
  byId("join").toggleAttribute("disabled", !fits);
}

/** @param {State} state */
function showBooking({ booking, settings }) {
  const lines = booking && ["waiting", "held", "confirmed"].includes(booking.status) ? booking.lines.filter(({ quantity }) => quantity > 0) : [];
  write("booking", lines.map(({ sku, quantity }) => `${quantity} ${sku} ${quantity === 1 ? "ticket" : "tickets"}`).join(" and "));
  write("pay", `Pay ${money(booking?.due ?? 0, settings)}`);
  const isTurn = booking?.status === "held";
  byId("sale").toggleAttribute("data-turn", isTurn);
  write("leave", isTurn ? "Give up the seats" : "Leave the waitlist");
  write("question", isTurn ? "Give up your seats?" : "Leave the waitlist?");
  write("consequence", booking?.place === null && !isTurn ? "You can join again before the draw." : "If you join again, you will be at the back.");
}

/** @param {State} state */
function showSeats({ items }) {
  const seats = items?.length === pickers.length ? seatsOf(items) : null; // A paused type's would be left out.
  for (const id of /** @type {const} */ (["sold", "held", "free"])) write(id, seats?.[id].toLocaleString() ?? "–");
}

/** @param {State} state @param {number} now */
function showDraw({ items, booking, commitment: latest }, now) {
  const commitment = booking?.commitment ?? latest;
  byId("draw").hidden = !commitment;
  write("commitment", commitment ?? "");
  byId("own-entry").hidden = !booking?.entry;
  write("entry", booking?.entry ?? "");
  byId("check").hidden = !items || items.some(({ starts_at }) => starts_at && now < Date.parse(starts_at));
}

/** @param {State} state @returns {string} */
function troubleOf({ pending, unreachable, refusal }) {
  if (pending) return unreachable.has("backend") ? `${DOING[pending.kind]} No answer yet, so we keep asking.` : DOING[pending.kind];
  if (unreachable.size > 0) return "Reconnecting…";
  return refusal ? REFUSALS[refusal] ?? "That did not work. Please try again." : "";
}

/** @type {string | undefined} */
let shownStage;

/** What had the focus, or was being asked, belongs to the stage before. @param {string} stage */
function noteStage(stage) {
  if (shownStage !== undefined && stage !== shownStage) {
    leaving.close();
    byId("heading").focus();
    settle();
  }
  shownStage = stage;
}

/** @param {State} state */
export function render(state) {
  const now = Date.now() + state.clockOffset;
  const { heading, figure = "", detail = "", buttons = [] } = sceneOf(state, now);
  const focused = document.activeElement;
  document.title = `${heading} · The Night Swifts`;
  write("heading", heading);
  write("figure", figure);
  write("detail", detail);
  write("trouble", troubleOf(state));
  byId("sale").toggleAttribute("data-busy", state.pending !== null);
  for (const id of /** @type {const} */ (["join", "pay", "leave"])) byId(id).hidden = !buttons.includes(id);
  byId("party").hidden = byId("join").hidden;
  showParty(state);
  showBooking(state);
  showSeats(state);
  showDraw(state, now);
  noteStage(`${state.booking?.id} ${state.booking?.status}`);
  if (focused?.closest("[hidden], :disabled")) byId("heading").focus();
}
