// The changes that the operator has sent. One whose outcome is not known keeps its request and its
// idempotency key, through a closed dialog or a reload, so sending it again cannot make it twice.

import { call, Problem } from "./api.js";
import { explain } from "./explain.js";

const STORED = "till-changes";
const DONE_SHOWN_MS = 8000;
const MOST_SETTLED = 2;
const SILENT_ON_EARLIER_TRIES = [401, 403, 408];

/**
 * @typedef {object} Plan
 * @property {string} title What is being done, as in "Refund of $4.50 to ana".
 * @property {import("./api.js").Request} request
 * @property {(answer: any) => string} [outcome]
 * @property {import("./explain.js").Wordings} [refusals]
 */

/**
 * @typedef {object} Progress
 * @property {string} subject What it changes. A subject has one unsettled change at a time.
 * @property {"pending" | "unknown" | "done" | "refused"} state
 * @property {string} [message]
 * @property {any} [answer]
 * @property {Problem} [problem]
 */

/** @typedef {Plan & Progress} Change */

/** @type {Change[]} */
let changes = JSON.parse(sessionStorage.getItem(STORED) ?? "[]")
  .map((/** @type {Change} */ change) => ({ ...change, state: "unknown", message: "" }));

const updates = new EventTarget();

/** @param {Change} change */
const isUnsettled = ({ state }) => state === "pending" || state === "unknown";

export const allChanges = () => changes;

/** @param {string} subject */
export const unsettledChange = (subject) => changes.find((change) => change.subject === subject && isUnsettled(change));

/** @param {AbortSignal} signal @param {(change: Change) => void} listener */
export function onChange(signal, listener) {
  updates.addEventListener("update", (event) => listener(/** @type {CustomEvent} */ (event).detail), { signal });
}

/** @param {string} secret @param {string} subject @param {Plan} plan */
export function start(secret, subject, plan) {
  const idempotencyKey = `console-${crypto.getRandomValues(new BigUint64Array(2)).join("-")}`; // randomUUID needs HTTPS.
  /** @type {Change} */
  const change = { ...plan, subject, state: "pending", request: { ...plan.request, idempotencyKey } };
  const others = changes.filter((other) => other.subject !== subject);
  changes = [...others.filter((other) => !isUnsettled(other)).slice(-MOST_SETTLED), ...others.filter(isUnsettled), change];
  send(secret, change);
}

/** @param {string} secret @param {Change} change */
export async function send(secret, change) {
  const triedBefore = change.state === "unknown";
  record(change, { state: "pending" });
  try {
    const answer = await call(secret, change.request);
    record(change, { state: "done", answer, message: change.outcome?.(answer) ?? `${change.title}: done.` });
    setTimeout(() => dismiss(change), DONE_SHOWN_MS);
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
export function describe({ title, state, message }) {
  switch (state) {
    case "pending": return `${title}: pending…`;
    case "unknown": return `${title}: no outcome yet. ${message} It may have worked. Try again: it will not happen twice.`;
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

function store() {
  const unsettled = changes.filter(isUnsettled).map(({ subject, title, request }) => ({ subject, title, request }));
  if (unsettled.length > 0) sessionStorage.setItem(STORED, JSON.stringify(unsettled));
  else sessionStorage.removeItem(STORED);
}
