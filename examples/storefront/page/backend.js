// Calls the storefront's own backend.

/** @import { Action, Visit } from "../backend/contract.js" */

const TIMEOUT_MS = 20_000;
const LONGEST_REST_SECONDS = 4;
const UNANSWERED = "unanswered-action";

/**
 * Asks where the visitor stands, after an action if there is one, until there is an answer.
 * @param {Action | null} action
 * @param {() => void} onFailure
 * @param {AbortSignal} signal
 * @returns {Promise<Visit>}
 */
export async function ask(action, onFailure, signal) {
  let request = action && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(action) };
  if (request) sessionStorage.setItem(UNANSWERED, request.body);
  for (let failures = 1; ; failures++) {
    const response = await fetch("visit", { ...request, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => null);
    const visit = response?.ok && (await response.json().catch(() => null));
    signal.throwIfAborted();
    if (visit) {
      sessionStorage.removeItem(UNANSWERED);
      return visit;
    }
    if (response?.status === 400) request = null; // It would never be taken.
    onFailure();
    await sleep(Math.min(failures, LONGEST_REST_SECONDS) * (0.5 + Math.random()));
    signal.throwIfAborted();
  }
}

/**
 * Returns an action that a reload cut short. It may still be on its way, so only repeating it tells how it ends.
 * @returns {Action | null}
 */
export function unansweredAction() {
  return JSON.parse(sessionStorage.getItem(UNANSWERED) ?? "null");
}

/** @param {number} seconds @returns {Promise<void>} */
export function sleep(seconds) {
  return new Promise((resolve) => setTimeout(resolve, seconds * 1000));
}
