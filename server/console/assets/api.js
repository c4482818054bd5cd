// Calls to the same HTTP API that every other client uses.

const TIMEOUT_MS = 15_000;

/** A call that did not succeed. Its status is 0 if no answer came. */
export class Problem extends Error {
  /** @param {number} status @param {{code?: string, detail?: string, field?: string, sku?: string, part?: string, held?: number, order_status?: string}} body */
  constructor(status, body) {
    super(body.detail);
    this.status = status;
    this.body = body;
  }
}

/**
 * @typedef {object} Request
 * @property {string[]} path Below /v1.
 * @property {string} [method]
 * @property {Query} [query]
 * @property {object} [body]
 * @property {string} [idempotencyKey]
 * @property {boolean} [onlyCreate]
 * @property {number} [timeoutMs]
 */

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query Blank values are left out. */

/**
 * Returns the answer's JSON, or null if it has none.
 * @param {string} secret @param {Request} request
 * @returns {Promise<any>}
 */
export const call = async (secret, request) => (await replyTo(secret, request)).answer;

/**
 * Also tells whether the answer is that of an earlier try.
 * @param {string} secret @param {Request} request
 * @returns {Promise<{answer: any, replayed: boolean}>}
 */
export async function replyTo(secret, { path, method = "GET", query = {}, body, idempotencyKey, onlyCreate, timeoutMs = TIMEOUT_MS }) {
  if (path.some((part) => part === "." || part === "..")) throw new Problem(400, { code: "only_dots" });
  const headers = {
    Authorization: `Bearer ${secret}`, ...(idempotencyKey && { "Idempotency-Key": idempotencyKey }), ...(onlyCreate && { "If-None-Match": "*" }),
  };
  let response, answer;
  try {
    response = await fetch(`/v1/${pathAndQuery(path, query)}`, {
      method, headers, body: JSON.stringify(body), cache: "no-store", signal: AbortSignal.timeout(timeoutMs),
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new Problem(0, { code: "no_answer" });
  }
  if (!response.ok) throw new Problem(response.status, answer);
  return { answer, replayed: response.headers.has("Idempotent-Replayed") };
}

/** @param {string[]} path @param {Query} query */
export function pathAndQuery(path, query) {
  const search = String(new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []))));
  return path.map(encodeURIComponent).join("/") + (search && `?${search}`);
}

/**
 * Turns a 404 into null.
 * @template T
 * @param {Promise<T>} answer
 * @returns {Promise<T | null>}
 */
export async function ifFound(answer) {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof Problem && error.status === 404) return null;
    throw error;
  }
}
