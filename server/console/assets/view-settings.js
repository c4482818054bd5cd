// A shop's settings.

import { DURABILITIES, openEditShop, openNewShop } from "./dialog-shop.js";
import { count } from "./format.js";
import { PERCENT } from "./money.js";
import { EVERY } from "./view.js";
import { button, card, facts, heading, loaded } from "./widgets.js";

/** @type {import("./view.js").Opener} */
export function settingsView(view) {
  const { shop } = view;
  /** @type {import("./poll.js").Source<import("./types.js").Settings>} */
  const source = view.watch("the settings", EVERY.sometimes, () => shop.get([]));
  return () => {
    const { data } = source;
    return [
      heading("Settings", null,
        data && button("Edit", () => openEditShop(shop, data)),
        shop.allows("admin") && button("New shop", () => openNewShop(shop))),
      card({ id: "settings", title: shop.id }, loaded(source, (settings) => facts({
        Currency: settings.currency ?? "None, so amounts are in the smallest unit",
        "Its decimals": settings.currency && String(settings.currency_decimals ?? "Not set, so amounts are in the smallest unit"),
        "Points earned": `${PERCENT.format(settings.earn_basis_points)} of the money paid`,
        "A day starts at": `${settings.day_starts_at}, ${settings.time_zone}`,
        "Rolling ranking": count(settings.ranking_days, "day"),
        "An order is answered": new Map(DURABILITIES).get(settings.durability),
        "A retry is safe for": count(settings.key_retention_hours, "hour"),
      }))),
    ];
  };
}
