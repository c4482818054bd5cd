// One shop, as the signed-in key sees it.

import { addressOf } from "./address.js";
import { call } from "./api.js";
import { moneyIn, POINTS } from "./money.js";

/** Each may do all that those before it may. */
export const SCOPES = ["read", "sell", "points", "manage", "admin"];

const SETTINGS_LIFETIME_MS = 15_000;

export class Shop {
  money = moneyIn(null, null);
  #settingsKnown = false;
  #settingsExpire = 0;
  #settingsLoad = Promise.resolve();

  /** @param {string} id @param {string} secret @param {import("./types.js").Key} key */
  constructor(id, secret, key) {
    this.id = id;
    this.secret = secret;
    this.key = key;
  }

  /** @param {string} scope */
  allows(scope) {
    return SCOPES.indexOf(this.key.scope) >= SCOPES.indexOf(scope);
  }

  /** Whether to offer a new item or coupon. Their amounts are typed in the currency, so that must be known. */
  get canCreate() {
    return this.#settingsKnown && this.allows("manage");
  }

  /** @param {string[]} path @param {import("./api.js").Query} [query] */
  get(path, query) {
    return call(this.secret, { path: ["shops", this.id, ...path], query });
  }

  /** @param {string} method @param {string[]} path @param {object} [body] @returns {import("./api.js").Request} */
  request(method, path, body) {
    return { method, path: ["shops", this.id, ...path], body };
  }

  /** @param {string[]} path @param {import("./api.js").Query} [query] */
  address(path, query) {
    return addressOf([this.id, ...path], query);
  }

  /** What an order's amounts are counted in. @param {import("./types.js").Order} order */
  moneyOf(order) {
    return order.payment === "points" ? POINTS : this.money;
  }

  /** Resolves once the currency is known: without it, an amount could be read a hundred times too large. */
  async ready() {
    if (performance.now() >= this.#settingsExpire) {
      this.#settingsExpire = performance.now() + SETTINGS_LIFETIME_MS;
      this.#settingsLoad = this.#loadSettings();
    }
    if (!this.#settingsKnown) await this.#settingsLoad;
  }

  async #loadSettings() {
    try {
      const { currency, currency_decimals } = await this.get([]);
      this.money = moneyIn(currency, currency_decimals);
      this.#settingsKnown = true;
    } catch (problem) {
      if (this.#settingsKnown) return;
      this.#settingsExpire = 0;
      throw problem;
    }
  }
}
