// What a view works with while it is open. A view is a function that starts watching what it needs,
// and returns a function that describes the page.

import { poll } from "./poll.js";

/** How often to ask again, in milliseconds. */
export const EVERY = { second: 1000, often: 2000, sometimes: 5000, seldom: 15_000 };

/** @typedef {(view: View) => () => import("./dom.js").Content} Opener */

export class View {
  /** By the name that the operator knows each by. @type {Map<string, import("./poll.js").Source<unknown>>} */
  sources = new Map();
  #closing = new AbortController();

  /**
   * @param {import("./shop.js").Shop} shop @param {import("./address.js").Address} address
   * @param {import("./poll.js").Source<import("./types.js").Health>} health @param {() => void} paint
   */
  constructor(shop, address, health, paint) {
    this.shop = shop;
    this.address = address;
    this.health = health;
    this.paint = paint;
  }

  get shopHealth() {
    return this.health.data?.shops.find(({ id }) => id === this.shop.id);
  }

  /**
   * Each source has its own loop: with one store down, the others go on.
   * @template T
   * @param {string} name @param {import("./poll.js").Interval} everyMs @param {() => Promise<T>} load
   */
  watch(name, everyMs, load) {
    const source = poll(this.#closing.signal, everyMs, () => this.shop.ready().then(load), this.paint);
    this.sources.set(name, source);
    return source;
  }

  /** The filters are part of the address, so choosing some only goes there. @param {import("./api.js").Query} query */
  filter = (query) => location.assign(this.shop.address([this.address.section, this.address.id].filter(Boolean), query));

  /** Follows new filters in place, which keeps the scroll, the focus and what was typed. @param {import("./address.js").Address} address */
  refilter(address) {
    this.address = address;
    for (const source of this.sources.values()) source.reload();
  }

  refresh() {
    for (const source of this.sources.values()) source.refresh();
  }

  close() {
    this.#closing.abort();
  }
}
