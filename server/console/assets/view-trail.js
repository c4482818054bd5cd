// Who changed shops, keys and webhooks.

import { watchActors } from "./actors.js";
import { call } from "./api.js";
import { filterChoice, filterForm } from "./filters.js";
import { joined, number, time } from "./format.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { EVERY } from "./view.js";
import { card, heading, own, row } from "./widgets.js";

/** @typedef {{at: string, actor: string | null, action: string, shop: string | null, detail: any, request_id: string | null}} TrailRow */

/** @type {import("./view.js").Opener} */
export function trailView(view) {
  const { shop } = view;
  const nameOf = watchActors(view);
  const ofAll = () => shop.allows("admin") && view.address.query.of === "all";
  const pages = watchPages(view, "the trail", EVERY.sometimes, (cursor) =>
    call(shop.secret, { path: ofAll() ? ["trail"] : ["shops", shop.id, "trail"], query: { cursor, limit: PAGE_SIZE } }));

  /** @param {TrailRow} entry @param {number} index */
  const entryRow = (entry, index) => row(index, own(whatHappened(entry)), own(joined(
    time(entry.at), `by ${entry.actor ? nameOf(entry.actor) : "till"}`, ofAll() && entry.shop, entry.request_id && `request ${entry.request_id}`)));

  const form = () => filterForm(view.filter, filterChoice("of", "Whose trail", view.address.query.of, [["", "This shop"], ["all", "The whole service"]]));
  return () => [
    heading("Trail", "Changes to settings, keys and webhooks. Orders and items have histories of their own."),
    card({ id: "trail", title: "Newest first", aside: shop.allows("admin") && form() }, pages(entryRow, "Nothing yet.")),
  ];
}

/** @param {TrailRow} entry */
function whatHappened({ action, detail }) {
  const [thing, done] = action.split(".");
  if (thing === "key") return `Key ${done}: ${joined(detail.name, detail.scope, detail.location)}`;
  if (thing === "webhook") return `Webhook ${detail.done ?? done}: ${detail.host}`;
  if (action === "shop.changed") return `Settings changed: ${differences(detail)}`;
  if (action !== "shop.rebuilt") return `Shop ${done}`;
  const { accepted, lost } = detail;
  return joined("Shop rebuilt", accepted?.length > 0 && `accepting ${accepted.join(", ").replaceAll("_", " ")}`,
    lost && `events lost from ${number(lost.from)}${lost.to === null ? " on" : ` to ${number(lost.to)}`}`);
}

/** @param {{before: Record<string, unknown>, after: Record<string, unknown>}} settings */
function differences({ before, after }) {
  return Object.keys(after).filter((name) => before[name] !== after[name])
    .map((name) => `${name.replaceAll("_", " ")} from ${before[name] ?? "none"} to ${after[name] ?? "none"}`).join(", ");
}
