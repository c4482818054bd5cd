// Creating a shop, and changing its settings.

import { addressOf } from "./address.js";
import { call, ifFound } from "./api.js";
import { editOf } from "./basis.js";
import { openDialog } from "./dialog.js";
import { choiceField, fieldGrid, Mistake, moneyField, textField, valuesOf, wholeField } from "./fields.js";
import { ZONE } from "./format.js";
import { PERCENT } from "./money.js";

/** @typedef {import("./shop.js").Shop} Shop */

/** @type {[string, string][]} */
export const DURABILITIES = [["sync", "Once it is in Postgres (sync)"], ["async", "Once it is in Redis (async)"]];

/** @param {import("./fields.js").Field} field @returns {string} */
export function readId(field) {
  if (/^[a-z0-9][a-z0-9_-]{0,62}$/.test(field.read())) return field.read();
  throw new Mistake("An id is up to 63 small letters, digits, - or _, and starts with a letter or a digit.", field.name);
}

/** @param {string | null | undefined} value @param {string} hint @returns {import("./fields.js").Field} */
function currencyField(value, hint) {
  const field = textField("currency", "Currency", { value, hint, required: true, placeholder: "Such as EUR" });
  return { ...field, read: () => field.read().toUpperCase() };
}

/** @param {Shop} shop Any, for its key. */
export function openNewShop(shop) {
  const id = textField("id", "Id", { required: true, hint: "Your programs name the shop by it." });
  const settings = [
    currencyField(null, "Prices are typed in it."),
    textField("time_zone", "Time zone", { value: ZONE, required: true, hint: "Of its business days. It cannot change." }),
    textField("day_starts_at", "A day starts at", { value: "00:00", required: true, hint: "It cannot change either." }),
  ];
  openDialog(shop, {
    subject: "new shop",
    title: "New shop",
    content: fieldGrid([id, ...settings]),
    action: "Create",
    async plan() {
      const request = { method: "PUT", path: ["shops", readId(id)], body: valuesOf(settings) };
      if (await ifFound(call(shop.secret, { path: request.path }))) throw new Mistake("A shop has this id already. Choose another.", id.name);
      return { title: `Creating ${id.read()}`, request, outcome: ["shopSaved"] };
    },
    after: (made) => location.assign(addressOf([made.id])),
  });
}

/** @param {Shop} shop @param {import("./types.js").Settings} settings */
export function openEditShop(shop, settings) {
  const fields = [
    currencyField(settings.currency, "Changing it converts no price."),
    wholeField("currency_decimals", "Its decimals", { value: settings.currency_decimals, max: 4, required: true, hint: "This moves the point in every amount." }),
    moneyField("earn_basis_points", "Points earned", PERCENT, { value: settings.earn_basis_points, max: 10_000, required: true, hint: "Of the money paid." }),
    wholeField("ranking_days", "Days in the rolling ranking", { value: settings.ranking_days, min: 1, max: 31, required: true }),
    choiceField("durability", "An order is answered", DURABILITIES, { value: settings.durability, hint: "Async loses orders if Redis does." }),
  ];
  const { basis, changes } = editOf(settings, () => shop.get([]), fields);
  openDialog(shop, {
    subject: "settings",
    title: `Settings of ${shop.id}`,
    content: fieldGrid(fields),
    action: "Save",
    basis,
    plan: () => ({ title: `Saving the shop ${shop.id}`, request: shop.request("PATCH", [], changes()), outcome: ["shopSaved"] }),
  });
}
