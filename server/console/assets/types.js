// The API's answers, as far as the console reads them. The page never loads this file.

/**
 * @template T
 * @typedef {{data: T[], next: any}} Page
 */

/**
 * @typedef {object} Key
 * @property {string} id
 * @property {string} scope
 * @property {string | null} name
 * @property {string | null} shop
 * @property {string | null} location
 * @property {"active" | "suspended"} status
 * @property {string | null} created_at
 * @property {string | null} created_by
 */

/**
 * @typedef {object} Settings
 * @property {"sync" | "async"} durability
 * @property {string | null} currency
 * @property {number | null} currency_decimals
 * @property {number} earn_basis_points
 * @property {string} time_zone
 * @property {string} day_starts_at
 * @property {number} ranking_days
 * @property {number} key_retention_hours
 */

/** @typedef {{redis_up: boolean, postgres_up: boolean, shops: ShopHealth[]}} Health */

/**
 * @typedef {object} ShopHealth
 * @property {string} id
 * @property {"sync" | "async"} durability
 * @property {boolean} selling
 * @property {string | null} reason
 * @property {"redis" | "ledger" | "none"} decided_by
 * @property {boolean} halted
 * @property {number} epoch
 * @property {number} outbox_lag
 * @property {number} outbox_cap
 * @property {number} orphans
 * @property {number} waiting
 * @property {number} turns
 */

/**
 * @typedef {object} Item
 * @property {string} sku
 * @property {string} name
 * @property {number} price
 * @property {string | null} product
 * @property {boolean} active
 * @property {boolean} unlimited
 * @property {boolean} purchasable
 * @property {number} available Null if the item is unlimited.
 * @property {number | null} sellable
 * @property {Units[] | null} uses
 * @property {boolean} by_location
 * @property {string | null} location Where its price and counts are from.
 * @property {number} kept
 * @property {number} keep_seconds
 * @property {string} waitlist
 * @property {number} held
 * @property {number} sold
 * @property {number} waiting
 * @property {number} turns
 * @property {number | null} limit_per_customer
 * @property {string} limit_group
 * @property {number | null} restock_to
 * @property {number | null} max_held
 * @property {number | null} limit_per_order
 * @property {string | null} line_opens_at
 * @property {string | null} starts_at
 * @property {string | null} ends_at
 */

/** @typedef {{id: string, name: string, active: boolean}} Location */

/**
 * An item at one location.
 * @typedef {object} Stand
 * @property {string} location
 * @property {number} price
 * @property {boolean} active
 * @property {number} available
 * @property {number} held
 * @property {number} sold
 * @property {{price: number | null, active: boolean | null, restock_to: number | null}} differs
 */

/** @typedef {{commitment: string, seed: string | null, entries: number}} Draw */
/** @typedef {{name: string, waiting: number, turns: number, draw: Draw | null}} Waitlist */

/** @typedef {{sku: string, quantity: number}} Units */
/** @typedef {Units & {unit_price: number, discount: number, refunded: number, uses: Units[] | null}} Line */
/** @typedef {{lines: Units[], total: number, points: number, unearned: number, restock: boolean, reason: string, at: string, replaced_by: string | null, location: string | null}} Refund */

/**
 * @typedef {object} Order
 * @property {string} id
 * @property {string} customer
 * @property {string} status
 * @property {"points" | "external"} payment
 * @property {Line[]} lines
 * @property {Refund[]} refunds
 * @property {number} total
 * @property {number} discount
 * @property {number} points
 * @property {number} due
 * @property {number} earned
 * @property {number | null} place
 * @property {number | null} choice
 * @property {string | null} waitlist
 * @property {string | null} entry
 * @property {string | null} location
 * @property {string | null} coupon
 * @property {string | null} replaces
 * @property {string | null} reference
 * @property {string | null} payment_reference
 * @property {string} created_at
 * @property {string | null} expires_at
 */

/** @typedef {{seq: number, type: string, at: string, actor: string | null, data: Order}} OrderEvent */

/** @typedef {{customer: string, points: number, points_owed: number}} Customer */
/** @typedef {{at: string, kind: string, amount: number, points: number, order_id: string | null, reason: string | null}} Movement */

/**
 * @typedef {object} Coupon
 * @property {string} code
 * @property {boolean} active
 * @property {number} uses
 * @property {number | null} percent_off
 * @property {number | null} amount_off
 * @property {number | null} basis_points_off
 * @property {string[] | null} skus
 * @property {string[] | null} products
 * @property {string[] | null} locations
 * @property {number | null} min_total
 * @property {number | null} max_uses
 * @property {number | null} max_uses_per_customer
 * @property {string | null} starts_at
 * @property {string | null} ends_at
 */

/**
 * @typedef {object} Webhook
 * @property {string} id
 * @property {string} url
 * @property {string} status
 * @property {number} failures
 * @property {number} lag
 * @property {number} position
 * @property {string | null} reason
 * @property {string[] | null} types
 * @property {{seq: number, status: number | null, error: string | null} | null} last_response
 */

export {};
