// Turns the page's state into words and buttons.

/**
 * @typedef {object} Item
 * @property {string} name
 * @property {number} price In the smallest unit.
 * @property {number} available
 * @property {number} held
 * @property {number} waiting
 * @property {string} starts_at
 * @property {?string} ends_at
 *
 * @typedef {{status: string, place: ?number, expires_at: ?string, retry_after: ?number}} Ticket
 * @typedef {{item: ?Item, ticket: ?Ticket, busy: boolean, offline: boolean, refusal: string}} State
 * @typedef {{heading: string, figure?: string, detail: string, buttons?: string[]}} Scene
 */

const REFUSALS = {
  limit_reached: "It is one pair each, and you already have a pair or a place.",
  not_on_sale: "The line is not open.",
  wrong_status: "Your order changed just then.",
  no_cookie: "Allow cookies, and reload the page.",
};

/**
 * @param {string} until
 * @param {number} now
 */
function countdown(until, now) {
  const seconds = Math.max(0, Math.ceil((Date.parse(until) - now) / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * @param {Item} item
 * @param {Ticket} ticket
 * @param {number} now
 * @returns {Scene}
 */
function inLine(item, ticket, now) {
  const buttons = ["leave"];
  if (ticket.place === null) {
    return { heading: "You are in the draw", figure: countdown(item.starts_at, now), detail: "Places are drawn when the sale starts.", buttons };
  }
  const detail = item.available + item.held > 0
    ? "When your turn comes, a pair is held for you. Reloading does not cost your place."
    : "Every pair is sold. If one comes back, it goes to the first in line.";
  return { heading: "Your place in line", figure: ticket.place.toLocaleString(), detail, buttons };
}

/**
 * @param {Item} item
 * @param {?Ticket} ticket Of an order that is over, if any.
 * @param {number} now
 * @returns {Scene}
 */
function outside(item, ticket, now) {
  const buttons = ["join"];
  if (item.ends_at && now >= Date.parse(item.ends_at)) {
    return { heading: "The sale is over", detail: "Thank you for coming." };
  }
  if (ticket) {
    const heading = ticket.status === "expired" ? "Your time ran out" : "You left the line";
    return { heading, detail: "You have not been charged, and can join again.", buttons };
  }
  if (now < Date.parse(item.starts_at)) {
    const detail = "Everyone who joins before the start gets a random place, so there is no need to hurry.";
    return { heading: "The sale starts in", figure: countdown(item.starts_at, now), detail, buttons };
  }
  const heading = item.available + item.held > 0 ? "The sale is on" : "Sold out";
  return { heading, detail: "Join now, and you stand behind those who already wait.", buttons };
}

/**
 * @param {Item} item
 * @param {?Ticket} ticket
 * @param {number} now
 * @returns {Scene}
 */
function sceneOf(item, ticket, now) {
  switch (ticket?.status) {
    case "waiting":
      return inLine(item, ticket, now);
    case "held":
      return {
        heading: "Your turn",
        figure: countdown(ticket.expires_at, now),
        detail: "A pair is held for you until this runs out.",
        buttons: ["pay", "leave"],
      };
    case "confirmed":
      return { heading: "They are yours", figure: "✓", detail: "Your order is confirmed. This is a demo, so no card was charged." };
    default:
      return outside(item, ticket, now);
  }
}

/**
 * Writes only what has changed, so that a screen reader announces it once.
 * @param {string} id
 * @param {string} text
 */
function write(id, text) {
  const element = document.getElementById(id);
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {State} state
 * @param {number} now By the backend's clock.
 * @param {{currency: string, decimals: number}} money
 */
export function render({ item, ticket, busy, offline, refusal }, now, { currency, decimals }) {
  const refused = refusal && (REFUSALS[refusal] ?? "That did not work. Please try again.");
  write("trouble", offline ? "Reconnecting…" : refused);
  if (!item) return;

  const scene = busy && !ticket ? { heading: "One moment", detail: "" } : sceneOf(item, ticket, now);
  const price = (item.price / 10 ** decimals)
    .toLocaleString("en-US", { style: "currency", currency, minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  document.title = `${scene.heading} · ${item.name}`;
  document.getElementById("line").toggleAttribute("data-turn", ticket?.status === "held");
  write("name", item.name);
  write("price", price);
  write("heading", scene.heading);
  write("figure", scene.figure ?? "");
  write("detail", scene.detail);
  write("pay", `Pay ${price}`);
  write("waiting", item.waiting.toLocaleString());
  write("held", item.held.toLocaleString());
  write("left", (item.available + item.held).toLocaleString());
  for (const button of document.querySelectorAll("button")) {
    button.hidden = !scene.buttons?.includes(button.id);
    button.disabled = busy;
  }
}
