// The deliveries and counts of an item's stock, and who made them.

import { watchActors } from "./actors.js";
import { h } from "./dom.js";
import { joined, number, signed, time } from "./format.js";
import { at } from "./locations.js";
import { watchPages } from "./pages.js";
import { EVERY } from "./view.js";
import { card, own, row } from "./widgets.js";

const CHANGES_A_PAGE = 10;

/** @typedef {{seq: number, at: string, actor: string | null, data: {delta: number, available: number, reason: string | null, location?: string | null}}} Adjustment */

/** @param {import("./view.js").View} view */
export function stockHistoryCard(view) {
  const { shop, address: { id: sku } } = view;
  const nameOf = watchActors(view);
  /** @type {ReturnType<typeof watchPages<Adjustment>> | undefined} */
  let pages;

  /** @param {Adjustment} adjustment */
  const changeRow = ({ seq, at: when, actor, data }) => row(seq, own(data.reason ?? "No reason given"), own(joined(time(when), `by ${actor ? nameOf(actor) : "till"}`)),
    h("div", { class: "figure" }, h("b", {}, signed(data.delta)), h("small", {}, `leaves ${number(data.available)}${at(shop, data.location)}`)));

  return () => {
    pages ??= watchPages(view, "its stock changes", EVERY.sometimes, (cursor) => shop.get(["items", sku, "adjustments"], { cursor, limit: CHANGES_A_PAGE }));
    return card({ id: "adjustments", title: "Deliveries and counts" }, pages(changeRow, "None since it was created."));
  };
}
