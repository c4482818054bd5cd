// Whether a shop is selling, and if not, why. The store that last decided may be waiting for the other.

import { call } from "./api.js";

const TIMEOUT_MS = 5000; // A frozen server must not go on showing as selling.

/**
 * @typedef {object} Selling
 * @property {string} label
 * @property {string} decider
 * @property {import("./widgets.js").Tone} tone
 * @property {string} [advice]
 */

/** @type {Selling} */
const UNKNOWN = { label: "Unknown", decider: "Unknown", tone: "plain" };

/** @type {Selling} */
export const CLOSED = { label: "Closed", decider: "Not selling", tone: "bad", advice: "This location is closed, and takes no new orders." };

/**
 * A location's key can ask only its shop, which says whether it sells but not how the stores are.
 * @param {string} secret @param {import("./types.js").Key} key @returns {Promise<import("./types.js").Health>}
 */
export async function loadHealth(secret, key) {
  if (!key.location) return call(secret, { path: ["status"], timeoutMs: TIMEOUT_MS });
  const { id, durability, status } = await call(secret, { path: ["shops", String(key.shop)], timeoutMs: TIMEOUT_MS });
  return { redis_up: true, postgres_up: true, shops: [{ id, durability, ...status }] };
}

/** @param {import("./poll.js").Source<import("./types.js").Health>} health @param {string} [id] @returns {Selling} */
export function sellingOf(health, id) {
  if (!health.data || health.problem) return UNKNOWN;
  const { redis_up, postgres_up, shops } = health.data;
  const shop = shops.find((each) => each.id === id);
  if (!shop) return postgres_up ? UNKNOWN : stopped("Postgres is down, and this server knows no shops without it. Bring Postgres back.");
  if (!shop.selling) return stopped(`${shop.reason}.`);
  if (shop.reason) return hampered("Redis", `${shop.reason}.`);
  if (shop.durability === "sync") {
    if (!redis_up) return hampered("Postgres", "Redis is down. The shop sells from Postgres, and returns to Redis by itself.");
    if (shop.decided_by === "ledger") return hampered("Postgres", "The shop sells from Postgres until it has been rebuilt in Redis.");
  }
  if (isNearCap(shop)) return hampered("Redis", "The ledger is far behind. The shop stops selling when its outbox is full.");
  if (!postgres_up) return hampered("Redis", "Postgres is down. The shop sells until its outbox is full. Bring it back, and leave Redis running.");
  return { label: "Selling", decider: "Redis", tone: "good" };
}

/** @param {import("./types.js").ShopHealth} shop */
export const isNearCap = ({ outbox_lag, outbox_cap }) => outbox_lag >= outbox_cap / 2;

/** @param {string} reason @returns {Selling} */
const stopped = (reason) => ({ label: "Not selling", decider: "Not selling", tone: "bad", advice: `Not selling: ${reason}` });

/** @param {string} decider @param {string} advice @returns {Selling} */
const hampered = (decider, advice) => ({ label: "Selling", decider, tone: "warn", advice });
