// A coupon may name SKUs that no item has. The API allows that, since it may be made before its items.

import { ifFound } from "./api.js";

const REMEMBERED_MS = { found: 60_000, missing: 4000 };

/**
 * Returns a function that finds them. A page of coupons can name thousands, so it remembers its answers.
 * @param {import("./shop.js").Shop} shop
 * @returns {(coupon: {skus?: string[] | null}) => Promise<string[]>}
 */
export function missingNamesIn(shop) {
  /** @type {Map<string, {exists: boolean, until: number}>} */
  const seen = new Map();

  /** @param {string} sku */
  async function exists(sku) {
    const last = seen.get(sku);
    if (last && performance.now() < last.until) return last.exists;
    const found = Boolean(await ifFound(shop.get(["items", sku])));
    seen.set(sku, { exists: found, until: performance.now() + REMEMBERED_MS[found ? "found" : "missing"] });
    return found;
  }

  return async ({ skus }) => {
    const missing = [];
    for (const sku of skus ?? []) if (!await exists(sku)) missing.push(sku);
    return missing;
  };
}
