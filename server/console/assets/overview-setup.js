// The first steps in a shop that has no items yet.

import { h } from "./dom.js";
import { card, link } from "./widgets.js";

/** @param {import("./shop.js").Shop} shop */
export function setupCard(shop) {
  /** @param {string} section @param {string} text */
  const to = (section, text) => link(shop.address([section]), text);
  return card({ id: "setup", title: "Set up a sale" }, h("ol", {},
    h("li", {}, to("settings", "Check the currency"), ", since prices are typed in it."),
    h("li", {}, to("items", "Add items"), " with their stock. If several share one stock, as tickets share a hall, add that first and make it their part."),
    h("li", {}, "For a rush, give the items a start and an earlier time for their waitlist to open. All who join by the start are drawn by lot."),
    h("li", {}, to("keys", "Make a sell key"), " for your checkout, or ", to("orders", "take an order by hand"), ".")));
}
