// Whether a shop is selling, and if not, why. The store that last decided may be waiting for the other.

/**
 * @typedef {object} Selling
 * @property {string} label
 * @property {string} decider
 * @property {import("./widgets.js").Tone} tone
 * @property {string} [advice]
 */

/** @type {Selling} */
const UNKNOWN = { label: "Unknown", decider: "Unknown", tone: "plain" };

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
