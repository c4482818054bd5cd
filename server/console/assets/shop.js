// One shop, as the signed-in key sees it.

import { addressOf } from "./address.js";
import { call } from "./api.js";
import { moneyIn, POINTS } from "./money.js";

/** Each may do all that those before it may. */
export const SCOPES = ["read", "sell", "points", "manage", "admin"];

const SETTINGS_LIFETIME_MS = 15_000;

export class Shop {
  money = moneyIn(null, null);
  /** @type {import("./types.js").Settings | undefined} */
  settings;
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
    return Boolean(this.settings) && this.allows("manage");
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
    if (!this.settings) await this.#settingsLoad;
  }

  /** For when they may just have been changed. */
  async renewSettings() {
    if (this.settings) await this.#loadSettings();
  }

  async #loadSettings() {
    try {
      const settings = await this.get([]);
      this.money = moneyIn(settings.currency, settings.currency_decimals);
      this.settings = settings;
    } catch (problem) {
      if (this.settings) return;
      this.#settingsExpire = 0;
      throw problem;
    }
  }
}
