// Choosing units of any items, from a catalogue too long to list.

import { draw, h } from "./dom.js";
import { explain } from "./explain.js";
import { wholeField } from "./fields.js";
import { fullName, joined } from "./format.js";
import { itemState, unitsLeft } from "./item-rows.js";
import { at } from "./locations.js";
import { button, note } from "./widgets.js";

const MATCHES = 8;
const MOST_UNITS = 1_000_000;

/** @typedef {import("./types.js").Item} Item */
/** @typedef {import("./api.js").Query} Query */
/** @typedef {{item: Item, hint: HTMLElement, field: import("./fields.js").Field, pinned: boolean}} Offer */

/**
 * @typedef {object} Options
 * @property {string} name That of the API's field.
 * @property {import("./money.js").Money} [money] Given if prices matter.
 * @property {() => string | null} [location] Whose prices and stock to show.
 * @property {number} [max] The most units of one item.
 * @property {(item: Item) => boolean} [suits]
 * @property {{item: Item, quantity: number}[]} [chosen]
 */

/** @param {import("./shop.js").Shop} shop @param {Options} options */
export function itemPicker(shop, { name, money, location = () => null, max = MOST_UNITS, suits = () => true, chosen = [] }) {
  let offers = chosen.map(({ item, quantity }) => offerOf(item, quantity));
  let searches = 0;
  let suggested = "";
  const label = "Part of a name or SKU";
  const input = h("input", { name, type: "search", placeholder: label, "aria-label": label, autocomplete: "off", onkeydown: findOnEnter });
  const list = h("div", { class: "quantities" }, offers.map(({ field }) => field.element));
  const remark = h("div", { role: "status" });

  /** @param {Offer} offer */
  const isChosen = ({ pinned, field }) => pinned || field.changed();

  /** @param {KeyboardEvent} event */
  function findOnEnter(event) {
    if (event.key !== "Enter") return;
    event.preventDefault(); // It would send the dialog.
    findTyped();
  }

  function findTyped() {
    find([{ q: input.value.trim() }]);
  }

  /** Items that have a quantity stay, whatever is looked for next. @param {Query[]} queries @param {boolean} [further] */
  async function find(queries, further) {
    const search = ++searches;
    if (!further) draw(remark, note("Looking…"));
    try {
      /** @type {import("./types.js").Page<Item>[]} */
      const pages = await Promise.all(queries.map((query) => shop.get(["items"], { ...query, location: location(), limit: MATCHES })));
      if (search !== searches) return;
      const found = new Map(pages.flatMap((page) => page.data).filter(suits).map((item) => [item.sku, item]));
      const kept = offers.filter((offer) => further || isChosen(offer) || found.has(offer.item.sku));
      const added = [...found.values()].filter(({ sku }) => !kept.some(({ item }) => item.sku === sku)).map((item) => offerOf(item));
      const rest = queries.map((query, i) => ({ ...query, cursor: pages[i].next })).filter(({ cursor }) => cursor);
      offers = [...kept, ...added];
      draw(list, offers.map(({ field }) => field.element));
      if (further) added[0]?.field.element.focus();
      draw(remark, rest.length > 0 ? button("Show more", () => find(rest, true)) : !further && found.size === 0 && note("No such item."));
    } catch (problem) {
      draw(remark, note(explain(problem)));
    }
  }

  /** @param {Item} item @param {number} [value] @returns {Offer} */
  function offerOf(item, value) {
    const hint = h("span", {}, hintOf(item));
    return { item, hint, pinned: Boolean(value), field: wholeField(`take ${item.sku}`, fullName(item), { hint, value, max }) };
  }

  /** @param {Item} item */
  function hintOf(item) {
    return joined(money?.format(item.price), item.sellable !== null && `${unitsLeft(item)} left`, money && !item.purchasable && itemState(item)[0]);
  }

  /** @param {Offer[]} some */
  async function renew(some) {
    await Promise.all(some.map(async (offer) => {
      const item = await shop.get(["items", offer.item.sku], { location: location() });
      if (item.location !== (shop.key.location ?? location())) return; // Another has been picked since.
      offer.item = item;
      draw(offer.hint, hintOf(item));
    }));
  }

  return {
    content: [h("div", { role: "search" }, input, button("Find", findTyped)), list, remark],
    changed: () => offers.some(({ field }) => field.changed()),

    /** Offers what the queries find, unless the operator is looking for something else. @param {Query[]} queries */
    suggest(queries) {
      if (input.value || JSON.stringify(queries) === suggested) return;
      suggested = JSON.stringify(queries);
      find(queries);
    },

    /** Reads the chosen items again. */
    renew: () => renew(offers.filter(isChosen)),

    /** Shows the prices and stock of another location, and has the dialog work out its preview again. */
    async relocate() {
      await renew(offers).catch((problem) => draw(remark, note(explain(problem))));
      input.dispatchEvent(new Event("input", { bubbles: true }));
    },

    /** @returns {Record<string, string>} The prices of those, for a Basis. */
    prices: () => Object.fromEntries(offers.filter(isChosen).map(({ item }) => [`The price of ${item.sku}${at(shop, item.location)}`, money?.format(item.price) ?? ""])),

    /** @returns {{item: Item, quantity: number}[]} */
    read: () => offers.map(({ item, field }) => ({ item, quantity: field.read() })).filter(({ quantity }) => quantity > 0),
  };
}
