// Creating and editing a location, and what differs there for an item.

import { ifFound } from "./api.js";
import { Basis } from "./basis.js";
import { readId } from "./dialog-shop.js";
import { openDialog } from "./dialog.js";
import { checkField, Mistake, moneyField, textField, valuesOf, wholeField } from "./fields.js";
import { fullName, number } from "./format.js";
import { at } from "./locations.js";
import { note, own } from "./widgets.js";

/** @typedef {import("./shop.js").Shop} Shop */

/** @param {Shop} shop */
export function openNewLocation(shop) {
  const id = textField("id", "Id", { required: true, hint: "Your programs name it by this. A location cannot be deleted." });
  const name = textField("name", "Name", { required: true });
  openDialog(shop, {
    subject: "new location",
    title: "New location",
    content: [id.element, name.element],
    action: "Create",
    async plan() {
      const path = ["locations", readId(id)];
      const request = shop.request("PUT", path, valuesOf([name]));
      if (await ifFound(shop.get(path))) throw new Mistake("A location has this id already. Choose another.", id.name);
      return { title: `Creating ${name.read()}`, request, outcome: ["locationSaved"] };
    },
  });
}

/** Saving replaces both fields, so a change of either stops it. @param {Shop} shop @param {import("./types.js").Location} location */
export function openEditLocation(shop, location) {
  const path = ["locations", location.id];
  const fields = [textField("name", "Name", { value: location.name, required: true }), checkField("active", "Open", location.active)];
  const basis = new Basis(location, () => shop.get(path), ({ name, active }) => ({ "Its name": name, It: active ? "open" : "closed" }));
  openDialog(shop, {
    subject: `location ${location.id}`,
    title: ["Edit ", own(location.name)],
    content: [fields.map((field) => field.element), note("A closed location takes no new orders. Its refunds and stock changes still work.")],
    action: "Save",
    basis,
    plan: () => ({ title: `Saving ${location.name}`, request: shop.request("PUT", path, latest(fields, basis.value)), outcome: ["locationSaved"] }),
  });
}

/** @param {Shop} shop @param {import("./types.js").Item} item As it is in the whole shop. @param {import("./types.js").Stand} stand */
export function openEditStand(shop, item, { location, differs }) {
  const where = at(shop, location);
  const fields = [
    moneyField("price", "Price there", shop.money, { value: differs.price, placeholder: `The item's own, ${shop.money.format(item.price)}` }),
    wholeField("restock_to", "Restock each day to", { value: differs.restock_to, placeholder: "The item's own" }),
  ];
  const paused = checkField("active", "Paused there", differs.active === false);
  const basis = new Basis(differs, () => differencesAt(shop, item.sku, location), ({ price, restock_to, active }) => ({
    "The price there": price === null ? "the item's own" : shop.money.format(price),
    "The daily restock": restock_to === null ? "the item's own" : number(restock_to),
    "Its sale there": active === false ? "paused" : "not paused",
  }));
  openDialog(shop, {
    subject: `item ${item.sku} at ${location}`,
    title: [own(fullName(item)), own(where)],
    content: [...fields, paused].map((field) => field.element),
    action: "Save",
    basis,
    plan: () => ({
      title: `Saving ${fullName(item)}${where}`,
      request: shop.request("PUT", ["items", item.sku, "locations", location], {
        ...latest(fields, basis.value), active: paused.changed() ? (paused.read() ? false : null) : basis.value.active,
      }),
      outcome: ["savedThere", where],
    }),
  });
}

/** @param {Shop} shop @param {string} sku @param {string} location @returns {Promise<import("./types.js").Stand["differs"]>} */
async function differencesAt(shop, sku, location) {
  const { data } = await shop.get(["items", sku, "locations"], { limit: shop.locations.length });
  return data.find((/** @type {import("./types.js").Stand} */ stand) => stand.location === location).differs;
}

/** What was typed, and for the fields that were left alone what the server has now. @param {import("./fields.js").Field[]} fields @param {Record<string, any>} now */
const latest = (fields, now) => Object.fromEntries(fields.map((field) => [field.name, field.changed() ? field.read() : now[field.name]]));
