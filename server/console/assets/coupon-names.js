// A coupon may name SKUs, products or locations that the shop lacks. The API allows that, since it may be made first.

import { ifFound } from "./api.js";

const REMEMBERED_MS = { found: 60_000, missing: 4000 };

/** @typedef {{list: "skus" | "products" | "locations", name: string}} Missing */

/**
 * Returns a function that finds them. A page of coupons can name thousands, so it remembers its answers.
 * @param {import("./shop.js").Shop} shop
 * @returns {(coupon: Partial<import("./types.js").Coupon>) => Promise<Missing[]>}
 */
export function missingNamesIn(shop) {
  /** @type {Map<string, {exists: boolean, until: number}>} */
  const seen = new Map();

  /** @type {Record<Missing["list"], (name: string) => Promise<boolean>>} */
  const lookUp = {
    skus: async (sku) => Boolean(await ifFound(shop.get(["items", sku]))),
    products: async (product) => (await shop.get(["items"], { product, limit: 1 })).data.length > 0,
    locations: async (id) => shop.locations.some((location) => location.id === id),
  };

  /** @param {Missing["list"]} list @param {string} name */
  async function exists(list, name) {
    const last = seen.get(`${list} ${name}`);
    if (last && performance.now() < last.until) return last.exists;
    const found = await lookUp[list](name);
    seen.set(`${list} ${name}`, { exists: found, until: performance.now() + REMEMBERED_MS[found ? "found" : "missing"] });
    return found;
  }

  return async (coupon) => {
    const missing = [];
    for (const list of /** @type {const} */ (["skus", "products", "locations"])) {
      for (const name of coupon[list] ?? []) if (!await exists(list, name)) missing.push({ list, name });
    }
    return missing;
  };
}

/** @param {Missing[]} missing */
export const namesOf = (missing) => missing.map(({ list, name }) => ({ skus: "", products: "product ", locations: "location " })[list] + name).join(", ");
