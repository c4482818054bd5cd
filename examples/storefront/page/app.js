// Keeps the page's state fresh. The crowd polls till itself, and asks the backend only on arrival and to act.
import { followTicket, Till } from "till-client/browser";
import { ask, sleep, unansweredAction } from "./backend.js";
import { firstCommitment, verdictInWords } from "./draw.js";
import { onPress, settle } from "./presses.js";
import { byId, chosenParty, leaving, render, write } from "./view.js";

/**
 * @import { Action, Visit } from "../backend/contract.js"
 * @import { State } from "./scenes.js"
 */

const SALE_POLL_SECONDS = 2;
const BUYER_POLL_SECONDS = 5;

const otherTabs = new BroadcastChannel("storefront");
const resumed = unansweredAction();
let newest = new AbortController();

const arrival = await ask(resumed, () => write("trouble", "Reconnecting…"), newest.signal);
if (resumed) otherTabs.postMessage("acted");
const { settings } = arrival;

/** @type {State} */
const state = {
  settings, booking: null, items: null, waiting: null, commitment: null,
  pending: null, refusal: arrival.refusal, clockOffset: 0, unreachable: new Set(),
};
const till = new Till({ urls: [settings.tillUrl], key: settings.browseKey, onRetry: () => state.unreachable.add("till") });
const shop = till.shop(settings.shop);

/** Asks the backend, and drops whatever an earlier call was still to learn. @param {Action | null} action */
async function visit(action = null) {
  if (state.pending) return; // Its answer will be newer.
  newest.abort();
  const { signal } = (newest = new AbortController());
  if (action) Object.assign(state, { pending: action, refusal: null });
  render(state);
  const answer = await ask(action, () => state.unreachable.add("backend"), signal).catch(() => null);
  if (!answer) return;
  state.unreachable.delete("backend");
  if (action) {
    Object.assign(state, { pending: null, refusal: answer.refusal });
    otherTabs.postMessage("acted");
    readSale();
  }
  await follow(answer, signal);
}

/** Shows the visitor's order, and keeps it true for as long as it can change. @param {Visit} answer @param {AbortSignal} signal */
async function follow({ booking, now, settings: present }, signal) {
  if (present.shop !== settings.shop) return location.reload(); // The demo has been started again.
  Object.assign(state, { booking, clockOffset: now - Date.now() });
  if (booking?.entry && booking.commitment) booking.commitment = firstCommitment(booking.entry, booking.commitment);
  render(state);

  if (booking?.ticket && (booking.status === "waiting" || booking.status === "held")) {
    try {
      for await (const { status, place, expires_at, waiting } of followTicket(till, booking.ticket, { signal })) {
        if (status !== booking.status) state.refusal = null;
        Object.assign(booking, { status, place, expires_at });
        state.waiting = waiting;
        render(state);
      }
    } catch {
      // A newer call has taken over, or till does not know the ticket. The backend will say why.
    }
    await sleep(1);
  } else if (booking?.status === "confirmed") {
    await sleep(BUYER_POLL_SECONDS); // It may yet be refunded, and a ticket does not tell how much.
  } else {
    return;
  }
  if (!signal.aborted && !document.hidden) visit();
}

async function readSale() {
  try {
    const items = [];
    for await (const item of shop.listItems()) items.push(item); // The list, unlike a single item, is served from till's memory.
    const startHasMoved = state.items?.[0] && items[0] && items[0].starts_at !== state.items[0].starts_at;
    state.items = items;
    if (startHasMoved) visit(); // The ticket's retry_after counted on the old start.
    state.unreachable.delete("till");
  } catch {
    state.unreachable.add("till");
  }
}

async function followSale() {
  for (;;) {
    if (!document.hidden || !state.items) await readSale();
    await sleep(SALE_POLL_SECONDS);
  }
}

/** It asks once, since each asking costs till a query. */
async function readCommitment() {
  const waitlist = await shop.getWaitlist(settings.waitlist).catch(() => null);
  state.commitment = waitlist?.draw?.commitment ?? null;
}

function leave() {
  const { booking } = state;
  leaving.close();
  if (booking?.status === "waiting" || booking?.status === "held") visit({ kind: "leave", order: booking.id, status: booking.status });
}

function askBeforeLeaving() {
  if (state.pending) return;
  leaving.showModal();
  settle();
}

async function checkTheDraw() {
  const { booking } = state;
  const commitment = booking?.commitment ?? state.commitment;
  if (!commitment) return;
  const entry = booking && booking.status !== "cancelled" ? booking.entry : null; // Who left may have done so before the draw.
  write("verdict", "Checking…");
  write("verdict", await verdictInWords(shop, { waitlist: settings.waitlist, commitment, entry }));
}

onPress(byId("join"), () => visit({ kind: "join", ...chosenParty(state), after: state.booking?.id ?? null }));
onPress(byId("pay"), () => state.booking && visit({ kind: "pay", order: state.booking.id }));
onPress(byId("leave"), askBeforeLeaving);
onPress(byId("stay"), () => leaving.close());
onPress(byId("really-leave"), leave);
onPress(byId("check"), checkTheDraw);
byId("party").addEventListener("change", () => render(state));
otherTabs.addEventListener("message", () => visit());
document.addEventListener("visibilitychange", () => document.hidden || visit()); // A hidden tab's timers may have slept.

follow(arrival, newest.signal);
followSale();
readCommitment();
setInterval(() => render(state), 200);
