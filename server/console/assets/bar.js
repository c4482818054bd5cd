// The top of the page: the views, whether the shop is selling, and the choice of shop.

import { addressOf } from "./address.js";
import { byId, draw, h } from "./dom.js";
import { isOffered, SECTIONS } from "./sections.js";
import { button, pill } from "./widgets.js";

/**
 * @param {import("./view.js").View | undefined} view
 * @param {import("./selling.js").Selling} selling @param {() => void} signOut
 */
export function showBar(view, selling, signOut) {
  const { main, below } = view ? tabs(view) : {};
  draw(byId("session"),
    main,
    h("div", { class: "controls" }, view && [pill([selling.label, selling.tone]), branchName(view.shop) || shopPicker(view)], button("Sign out", signOut)),
    below);
  const picker = document.querySelector("select#shop");
  if (view && picker instanceof HTMLSelectElement && picker.value !== view.shop.id) picker.value = view.shop.id;
}

/** @param {import("./shop.js").Shop} shop */
const branchName = (shop) => shop.key.location && h("b", { id: "branch" }, shop.locationName(shop.key.location));

/** @param {import("./view.js").View} view */
function tabs({ shop, address }) {
  const offered = SECTIONS.filter((section) => isOffered(shop, section));
  const top = offered.find(({ path }) => path === address.section)?.under ?? address.section;
  const below = offered.filter(({ path, under, tabless }) => (under ?? path) === top && !tabless);
  /** @param {{path: string, name: string}} section @param {string} current */
  const tab = ({ path, name }, current) => h("a", { href: shop.address(path ? [path] : []), "aria-current": path === current && "page" }, name);
  return {
    main: h("nav", { "aria-label": "Views" }, offered.filter(({ under }) => !under).map((section) => tab(section, top))),
    below: below.length > 1 && h("nav", { class: "below", "data-key": "below", "aria-label": below[0].name }, below.map((section) => tab(section, address.section))),
  };
}

/** @param {import("./view.js").View} view */
function shopPicker({ shop, address, health }) {
  const ids = new Set([...(health.data?.shops ?? []).map(({ id }) => id), shop.id]);
  const onchange = (/** @type {any} */ event) => location.assign(addressOf([event.target.value, address.section].filter(Boolean)));
  return h("select", { id: "shop", "aria-label": "Shop", onchange }, [...ids].map((id) => h("option", { "data-key": id }, id)));
}
