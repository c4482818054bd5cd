// Finding the waitlist to watch.

import { ifFound } from "./api.js";
import { h } from "./dom.js";
import { count, number } from "./format.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { noSuchItem } from "./view-item.js";
import { itemsCard } from "./view-items.js";
import { EVERY } from "./view.js";
import { card, heading, link, loaded, row } from "./widgets.js";

/** @type {import("./view.js").Opener} */
export function dropsView(view) {
  const { shop } = view;
  const waitlists = watchPages(view, "the waitlists", EVERY.often, (cursor) => shop.get(["waitlists"], { cursor, limit: PAGE_SIZE }));
  const items = itemsCard(view, "drops");
  const inAll = (waiting = 0) => waiting > 0 && `${count(waiting, "order")} waiting in all`;

  /** @param {import("./types.js").Waitlist} waitlist */
  const waitlistRow = ({ name, waiting, turns }) =>
    row(name, link(shop.address(["waitlists", name]), name), `${count(turns, "turn")} so far`, h("b", {}, `${number(waiting)} waiting`));

  return () => [
    heading("Waitlists", "Pick a waitlist, or an item to see the one that its orders join."),
    card({ id: "waitlists", title: "With orders or a draw", aside: inAll(view.shopHealth?.waiting) }, waitlists(waitlistRow, "Nobody is waiting.")),
    items(),
  ];
}

/** An item's drop is its waitlist, which may have another name. @type {import("./view.js").Opener} */
export function itemDropView(view) {
  const { shop, address } = view;
  const source = view.watch("the item", EVERY.often, () => ifFound(shop.get(["items", address.id])));
  return () => {
    if (source.data) location.replace(shop.address(["waitlists", source.data.waitlist]));
    return [heading("Waitlist"), loaded(source, (item) => !item && noSuchItem())];
  };
}
