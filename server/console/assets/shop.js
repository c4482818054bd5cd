// One shop, as the signed-in key sees it.

import { addressOf } from "./address.js";
import { call } from "./api.js";
import { moneyIn, POINTS } from "./money.js";

/** Each may do all that those before it may. */
export const SCOPES = ["read", "sell", "points", "manage", "admin"];

const SETTINGS_LIFETIME_MS = 15_000;
const MOST_LOCATIONS = 1000;

export class Shop {
  money = moneyIn(null, null);
  /** @type {import("./types.js").Settings | undefined} */
  settings;
  /** Those that the key can work in. @type {import("./types.js").Location[]} */
  locations = [];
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

  /** A key of one location may do nothing that reaches beyond it. @param {string} scope */
  allowsEverywhere(scope) {
    return this.allows(scope) && !this.key.location;
  }

  /** The locations to pick from, as ids and names. A key of one location has no choice. @returns {[string, string][]} */
  get locationChoices() {
    return this.key.location ? [] : this.locations.map(({ id, name }) => [id, name]);
  }

  /** Whether the key's own location is closed. */
  get isClosedHere() {
    return this.locations.some(({ id, active }) => id === this.key.location && !active);
  }

  /** @param {string} id */
  locationName(id) {
    return this.locations.find((location) => location.id === id)?.name ?? id;
  }

  /** Whether to offer a new item or coupon. Their amounts are typed in the currency, so that must be known. */
  get canCreate() {
    return Boolean(this.settings) && this.allowsEverywhere("manage");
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

  /** Without them, as while Postgres is down, locations go by their ids. */
  async #loadLocations() {
    this.locations = await this.get(["locations"], { limit: MOST_LOCATIONS }).then(({ data }) => data, () => this.locations);
  }

  async #loadSettings() {
    try {
      const [settings] = await Promise.all([this.get([]), this.#loadLocations()]);
      this.money = moneyIn(settings.currency, settings.currency_decimals);
      this.settings = settings;
    } catch (problem) {
      if (this.settings) return;
      this.#settingsExpire = 0;
      throw problem;
    }
  }
}
