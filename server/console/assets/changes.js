// The changes that the operator has sent. One whose outcome is not known keeps its request and its idempotency
// key, through a closed dialog, a reload or signing out, so sending it again cannot make it twice.

import { Problem, replyTo } from "./api.js";
import { explain } from "./explain.js";
import { wordOutcome } from "./outcomes.js";

const STORED = "till-changes";
const MOST_SETTLED = 2;
const SILENT_ON_EARLIER_TRIES = [401, 403, 408, 422];
const HOUR_MS = 3_600_000;

/**
 * @typedef {object} Plan
 * @property {string} title What is being done, as in "Refund of $4.50 to ana".
 * @property {import("./api.js").Request} request
 * @property {import("./outcomes.js").Outcome} outcome
 * @property {import("./explain.js").Wordings} [refusals]
 * @property {Record<string, string>} [blames] The field that is at fault, by the code of a refusal.
 */

/**
 * @typedef {object} Progress
 * @property {string} subject What it changes. A subject has one unsettled change at a time.
 * @property {import("./outcomes.js").Origin} origin
 * @property {number} safeUntil Until when it may be sent again.
 * @property {"pending" | "unknown" | "done" | "refused"} state
 * @property {string} [message]
 * @property {any} [answer]
 * @property {Problem} [problem]
 */

/** @typedef {Plan & Progress} Change */
/** @typedef {{secret: string, location: string | null}} Sender */

/** @type {Change[]} */
let changes = JSON.parse(sessionStorage.getItem(STORED) ?? "[]")
  .map((/** @type {Change} */ change) => ({ ...change, state: "unknown", message: "" }));

const updates = new EventTarget();

/** @type {Sender} */
let sender = { secret: "", location: null };

/** From now on, changes are sent with this key. @param {Sender} signedIn */
export function sendAs(signedIn) {
  sender = signedIn;
}

/** @param {Change} change */
export const isUnsettled = ({ state }) => state === "pending" || state === "unknown";

/** A secret is shown only once, so it stays until it is dismissed. @param {Change} change */
export const mustStay = (change) => isUnsettled(change) || Boolean(change.answer?.secret);

export const allChanges = () => changes;

/** @param {string} subject */
export const unsettledChange = (subject) => changes.find((change) => change.subject === subject && isUnsettled(change));

/** @param {AbortSignal} signal @param {(change: Change) => void} listener */
export function onChange(signal, listener) {
  updates.addEventListener("update", (event) => listener(/** @type {CustomEvent} */ (event).detail), { signal });
}

/** @param {import("./shop.js").Shop} shop @param {string} subject @param {Plan} plan */
export function start(shop, subject, plan) {
  const idempotencyKey = `console-${crypto.getRandomValues(new BigUint64Array(2)).join("-")}`; // randomUUID needs HTTPS.
  const { currency = null, currency_decimals: decimals = null, key_retention_hours = 0 } = shop.settings ?? {};
  /** @type {Change} */
  const change = {
    ...plan, subject, state: "pending", request: { ...plan.request, idempotencyKey },
    origin: { shop: shop.id, location: sender.location, currency, decimals },
    safeUntil: happensOnce(plan.request) ? Date.now() + key_retention_hours * HOUR_MS : 0,
  };
  const others = changes.filter((other) => other.subject !== subject || other.answer?.secret);
  changes = [...others.filter((other) => !mustStay(other)).slice(-MOST_SETTLED), ...others.filter(mustStay), change];
  send(change);
}

/** Whether a route remembers the idempotency key, or else changes nothing when it is repeated. @param {import("./api.js").Request} request */
function happensOnce({ path: [, , things, , action] }) {
  return ["items", "coupons", "customers", "orders", "locations"].includes(things) && action !== "extend";
}

/** Each location remembers idempotency keys apart from the rest. @param {Change} change */
export const mayRetry = (change) => change.state === "unknown" && Date.now() < change.safeUntil && change.origin.location === sender.location;

/** @param {Change} change */
export async function send(change) {
  const { secret } = sender;
  const triedBefore = change.state === "unknown";
  if (triedBefore && !mayRetry(change)) return record(change, {}); // Its button was drawn in time, and pressed too late.
  record(change, { state: "pending" });
  try {
    const { answer, replayed } = await replyTo(secret, change.request);
    const words = await wordOutcome(secret, change, answer);
    record(change, { state: "done", answer, message: replayed ? `It had worked, and was not repeated. The answer then: ${words}` : words });
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    const unknown = problem.status === 0 || problem.status >= 500 || (triedBefore && SILENT_ON_EARLIER_TRIES.includes(problem.status));
    record(change, { state: unknown ? "unknown" : "refused", problem, message: explain(problem, change.refusals) });
  }
}

/** @param {Change} change */
export function dismiss(change) {
  changes = changes.filter((other) => other !== change);
  store();
  updates.dispatchEvent(new CustomEvent("update", { detail: { subject: change.subject } }));
}

/** @param {Change} change */
export function describe(change) {
  const { title, state, message } = change;
  const advice = mayRetry(change) ? "Try again: it will not happen twice." : "Look whether it did before you do it again.";
  switch (state) {
    case "pending": return `${title}: pending…`;
    case "unknown": return `${title}: no outcome yet. ${message} It may have worked. ${advice}`;
    case "refused": return `${title}: not done. ${message}`;
    case "done": return message;
  }
}

/** @param {Change} change @param {Partial<Progress>} progress */
function record(change, progress) {
  Object.assign(change, progress);
  store();
  updates.dispatchEvent(new CustomEvent("update", { detail: change }));
}

/** A request that will not be sent again is left out, since a webhook's address may hold a token. */
function store() {
  const unsettled = changes.filter(isUnsettled).map(({ subject, title, request, outcome, origin, safeUntil }) =>
    ({ subject, title, outcome, origin, safeUntil, ...(safeUntil > 0 && { request }) }));
  if (unsettled.length > 0) sessionStorage.setItem(STORED, JSON.stringify(unsettled));
  else sessionStorage.removeItem(STORED);
}
