// Calls to the same HTTP API that every other client uses.

const TIMEOUT_MS = 8000;

/** A call that did not succeed. Its status is 0 if no answer came. */
export class Problem extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @typedef {object} Options
 * @property {string} [method]
 * @property {Record<string, string | number | undefined>} [query] Blank values are left out.
 * @property {object} [body]
 * @property {string} [idempotencyKey]
 * @property {AbortSignal} [signal]
 */

/**
 * Calls a route below /v1, and returns its JSON.
 * @param {string} key @param {string[]} path @param {Options} options
 * @returns {Promise<any>}
 */
export async function call(key, path, { method = "GET", query = {}, body, idempotencyKey, signal } = {}) {
  if (path.some((part) => part === "." || part === "..")) {
    throw new Problem(400, "A browser cannot put a name of only dots in an address. Use the API.");
  }
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value).map(([name, value]) => [name, String(value)]));
  const headers = { Authorization: `Bearer ${key}`, ...(idempotencyKey && { "Idempotency-Key": idempotencyKey }) };
  let response, answer;
  try {
    response = await fetch(`${["/v1", ...path.map(encodeURIComponent)].join("/")}?${search}`, {
      method, headers, body: JSON.stringify(body), cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    answer = await response.json();
  } catch {
    signal?.throwIfAborted();
    throw new Problem(0, "till did not answer.");
  }
  signal?.throwIfAborted();
  if (!response.ok) throw new Problem(response.status, answer.detail);
  return answer;
}

/** @typedef {(path: string[], options?: Options) => Promise<any>} Shop Calls a route of one shop. */

/**
 * Once the signal is aborted no answer gets through, so one shop's figures never show under another.
 * @param {string} key @param {string} id @param {AbortSignal} signal
 * @returns {Shop}
 */
export function shopAt(key, id, signal) {
  return (path, options) => call(key, ["shops", id, ...path], { ...options, signal });
}

/**
 * Returns every element of a paged list.
 * @param {(query: {limit: number, cursor?: string}) => Promise<any>} page
 * @returns {Promise<any[]>}
 */
export async function all(page) {
  const elements = [];
  let cursor;
  do {
    const { data, next } = await page({ limit: 1000, cursor });
    elements.push(...data);
    cursor = next;
  } while (cursor);
  return elements;
}

/**
 * Returns the thing in a list of one, or of none if it does not exist.
 * @param {Promise<any>} answer
 * @returns {Promise<any[]>}
 */
export async function ifFound(answer) {
  try {
    return [await answer];
  } catch (error) {
    if (error instanceof Problem && error.status === 404) return [];
    throw error;
  }
}

/** crypto.randomUUID would need HTTPS. @returns {string} */
export function newIdempotencyKey() {
  return `console-${crypto.getRandomValues(new BigUint64Array(2)).join("-")}`;
}
