// Choosing units of any items, from a catalogue too long to list.

import { draw, h } from "./dom.js";
import { explain } from "./explain.js";
import { wholeField } from "./fields.js";
import { joined } from "./format.js";
import { fullName, itemState, unitsLeft } from "./item-rows.js";
import { button, note } from "./widgets.js";

const MATCHES = 8;

/** @typedef {import("./types.js").Item} Item */

/** @param {import("./shop.js").Shop} shop @param {import("./money.js").Money} money @param {import("./api.js").Query} firstSearch */
export function itemPicker(shop, money, firstSearch) {
  /** @type {{item: Item, field: import("./fields.js").Field}[]} */
  let offers = [];
  let searches = 0;
  const label = "Part of a name or SKU";
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, onkeydown: findOnEnter });
  const list = h("div", { class: "quantities" });
  const remark = h("div", { role: "status" });

  /** @param {KeyboardEvent} event */
  function findOnEnter(event) {
    if (event.key !== "Enter") return;
    event.preventDefault(); // It would send the dialog.
    findTyped();
  }

  function findTyped() {
    find({ q: input.value.trim() });
  }

  /** Items that have a quantity stay, whatever is looked for next. @param {import("./api.js").Query} query */
  async function find(query) {
    const search = ++searches;
    try {
      /** @type {import("./types.js").Page<Item>} */
      const { data, next } = await shop.get(["items"], { ...query, limit: MATCHES });
      if (search !== searches) return;
      const kept = offers.filter(({ item, field }) => field.changed() || data.some(({ sku }) => sku === item.sku));
      offers = [...kept, ...data.filter(({ sku }) => !kept.some(({ item }) => item.sku === sku)).map(offerOf)];
      draw(list, offers.map(({ field }) => field.element));
      draw(remark, next ? note("There are more. Type more of the name.") : data.length === 0 && note("No name or SKU has that in it."));
    } catch (problem) {
      draw(remark, note(explain(problem)));
    }
  }

  /** @param {Item} item */
  function offerOf(item) {
    const hint = joined(money.format(item.price), !item.unlimited && `${unitsLeft(item)} left`, !item.purchasable && itemState(item)[0]);
    return { item, field: wholeField(`take ${item.sku}`, fullName(item), { hint }) };
  }

  find(firstSearch);
  return {
    content: [h("div", { role: "search" }, input, button("Find", findTyped)), list, remark],
    /** @returns {{item: Item, quantity: number}[]} */
    read: () => offers.map(({ item, field }) => ({ item, quantity: field.read() })).filter(({ quantity }) => quantity > 0),
  };
}
