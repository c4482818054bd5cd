// Keeps the page's state fresh. It reads the item and the ticket straight from till, and asks the
// backend only to join, pay or leave.
import { render } from "./view.js";

const ITEM_POLL_SECONDS = 2;
const RETRY_SECONDS = 1;

/** @type {import("./view.js").State} */
const state = { item: null, ticket: null, busy: false, offline: false, refusal: "" };

const { body: settings } = await untilAnswered("settings");
const clockOffset = Date.parse(settings.now) - Date.now();
const draw = () => render(state, Date.now() + clockOffset, settings);

/**
 * What outlives a reload. Each attempt to join is one order, however often it is sent.
 * @typedef {{attempt: number, order?: string, ticket?: string}} Visit
 */
const visit = {
  /** @returns {Visit} */
  load: () => JSON.parse(localStorage.getItem(settings.shop)) ?? { attempt: 1 },
  /** @param {Visit} value */
  save: (value) => localStorage.setItem(settings.shop, JSON.stringify(value)),
};

/** @param {number} seconds */
function sleep(seconds) {
  return new Promise((resolve) => setTimeout(resolve, seconds * 1000));
}

/**
 * Repeats a request until its answer is definite. All that this page sends is safe to repeat.
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<{ok: boolean, body: any}>}
 */
async function untilAnswered(url, options) {
  for (let failures = 0; ; failures++) {
    try {
      const response = await fetch(url, { ...options, signal: AbortSignal.timeout(10_000) });
      if (response.status < 500) {
        const body = await response.json();
        state.offline = false;
        return { ok: response.ok, body };
      }
    } catch {
      // No answer is the same as a 503.
    }
    state.offline = true;
    await sleep(Math.min(RETRY_SECONDS + failures, 5) * (0.5 + Math.random()));
  }
}

async function followItem() {
  // The list, unlike a single item, is served from till's memory.
  const url = `${settings.tillUrl}/v1/shops/${settings.shop}/items`;
  for (;;) {
    const { ok, body } = await untilAnswered(url, { headers: { Authorization: `Bearer ${settings.browseKey}` } });
    if (ok) state.item = body.data.find((item) => item.sku === settings.sku) ?? state.item;
    await sleep(ITEM_POLL_SECONDS);
  }
}

let newestFollower = 0;

/** Polls the ticket as often as till asks, until it is over or a later call takes its place. */
async function followTicket() {
  const follower = ++newestFollower;
  const { ticket } = visit.load();
  while (ticket && follower === newestFollower) {
    const { ok, body } = await untilAnswered(`${settings.tillUrl}/v1/tickets/${ticket}`);
    if (follower !== newestFollower) return;
    state.ticket = ok ? body : null;
    state.busy = false;
    draw();
    if (!state.ticket?.retry_after) return;
    await sleep(state.ticket.retry_after);
  }
}

/**
 * @param {string} path Of the backend.
 * @param {(body: {order: string, ticket: string}) => void} [onSuccess]
 */
async function act(path, onSuccess) {
  newestFollower++; // An answer from before the action must not be shown after it.
  Object.assign(state, { busy: true, refusal: "" });
  draw();
  const { ok, body } = await untilAnswered(path, { method: "POST" });
  if (ok) onSuccess?.(body);
  else state.refusal = body.code;
  resume();
}

/** Shows where the saved visit stands. */
function resume() {
  state.busy = Boolean(visit.load().ticket);
  followTicket();
}

function join() {
  const { attempt } = visit.load();
  act(`join/${attempt}`, ({ order, ticket }) => visit.save({ attempt: attempt + 1, order, ticket }));
}

document.getElementById("join").addEventListener("click", join);
document.getElementById("pay").addEventListener("click", () => act(`pay/${visit.load().order}`));
document.getElementById("leave").addEventListener("click", () => act(`leave/${visit.load().order}`));
addEventListener("storage", resume); // Another tab has joined.

resume();
followItem();
setInterval(draw, 200);
