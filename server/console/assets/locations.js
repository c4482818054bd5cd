// Naming and picking a location, wherever one comes up.

import { choiceField } from "./fields.js";
import { filterChoice } from "./filters.js";

/** @typedef {import("./shop.js").Shop} Shop */

/** Words to end a sentence with. @param {Shop} shop @param {string | null | undefined} location */
export const at = (shop, location) => (location ? ` at ${shop.locationName(location)}` : "");

/**
 * The fields to add to a dialog: none if there is nothing to pick from.
 * @param {Shop} shop @param {string} label @param {string} none What it means to pick none.
 * @param {import("./fields.js").Options & {value?: string | null}} [options]
 */
export function locationFields(shop, label, none, options) {
  return shop.locationChoices.length > 0 ? [choiceField("location", label, [["", none], ...shop.locationChoices], options)] : [];
}

/** @param {import("./view.js").View} view */
export function locationFilter({ shop, address }) {
  return shop.locationChoices.length > 0 && filterChoice("location", "Location", address.query.location, [["", "All locations"], ...shop.locationChoices]);
}
