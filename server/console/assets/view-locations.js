// The branches of a chain.

import { openEditLocation, openNewLocation } from "./dialog-location.js";
import { h } from "./dom.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { EVERY } from "./view.js";
import { button, card, heading, link, own, pill, row } from "./widgets.js";

/** @type {import("./view.js").Opener} */
export function locationsView(view) {
  const { shop } = view;
  const pages = watchPages(view, "locations", EVERY.sometimes, (cursor) => shop.get(["locations"], { cursor, limit: PAGE_SIZE }));

  /** @param {import("./types.js").Location} location */
  function locationRow(location) {
    const { id, name, active } = location;
    const links = [["items", "Stock and prices"], ["orders", "Orders"], ["reports", "Reports"]]
      .map(([section, text], i) => [i > 0 && " · ", link(shop.address([section], { location: id }), text)]);
    return row(id, [own(name), " ", h("code", {}, id), " ", !active && pill(["closed", "warn"])], links,
      h("div", { class: "actions" }, button("Edit", () => openEditLocation(shop, location), { "aria-label": `Edit: ${name}` })));
  }

  return () => [
    heading("Locations", "Branches share customers, coupons and the catalogue. Each can have its own stock, prices and keys.",
      shop.canCreate && button("New location", () => openNewLocation(shop), { class: "primary" })),
    card({ id: "locations", title: "All locations" }, pages(locationRow, "None. A shop with one stock needs none.")),
  ];
}
