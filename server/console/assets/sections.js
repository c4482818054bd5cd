// The views, by the section of their address.

import { couponsView, couponView } from "./view-coupons.js";
import { customersView, customerView } from "./view-customer.js";
import { dropView } from "./view-drop.js";
import { dropsView, itemDropView } from "./view-drops.js";
import { itemView } from "./view-item.js";
import { itemsView } from "./view-items.js";
import { keysView } from "./view-keys.js";
import { locationsView } from "./view-locations.js";
import { orderView } from "./view-order.js";
import { ordersView } from "./view-orders.js";
import { overviewView } from "./view-overview.js";
import { reportsView } from "./view-reports.js";
import { settingsView } from "./view-settings.js";
import { trailView } from "./view-trail.js";
import { webhooksView } from "./view-webhooks.js";
import { heading, note } from "./widgets.js";

/** @typedef {import("./view.js").Opener} Opener */

/**
 * One that is `under` another has a tab below that one's, unless it is `tabless`. A location's key can use the `local` ones.
 * @type {{path: string, name: string, scope: string, under?: string, tabless?: boolean, local?: boolean, all: Opener, one?: Opener}[]}
 */
export const SECTIONS = [
  { path: "", name: "Overview", scope: "read", local: true, all: overviewView },
  { path: "waitlists", name: "Waitlists", scope: "read", all: dropsView, one: dropView },
  { path: "drops", name: "Waitlists", scope: "read", under: "waitlists", tabless: true, all: dropsView, one: itemDropView },
  { path: "items", name: "Items", scope: "read", local: true, all: itemsView, one: itemView },
  { path: "orders", name: "Orders", scope: "read", local: true, all: ordersView, one: orderView },
  { path: "customers", name: "Customers", scope: "read", local: true, all: customersView, one: customerView },
  { path: "coupons", name: "Coupons", scope: "manage", all: couponsView, one: couponView },
  { path: "reports", name: "Reports", scope: "read", local: true, all: reportsView },
  { path: "settings", name: "Settings", scope: "manage", all: settingsView },
  { path: "locations", name: "Locations", scope: "manage", under: "settings", all: locationsView },
  { path: "keys", name: "Keys", scope: "manage", under: "settings", all: keysView },
  { path: "webhooks", name: "Webhooks", scope: "manage", under: "settings", all: webhooksView },
  { path: "trail", name: "Trail", scope: "manage", under: "settings", all: trailView },
];

/** @param {import("./shop.js").Shop} shop @param {{scope: string, local?: boolean}} section */
export const isOffered = (shop, { scope, local }) => (local ? shop.allows(scope) : shop.allowsEverywhere(scope));

/** @type {Opener} */
export function openView(view) {
  const { shop, address } = view;
  const section = SECTIONS.find(({ path }) => path === address.section);
  const open = address.id ? section?.one : section?.all;
  if (!section || !open) return () => [heading("No such page"), note("Pick a view above.")];
  if (shop.key.shop && shop.key.shop !== shop.id) {
    return () => [heading("Another shop"), note(`Your key is for ${shop.key.shop}. Pick that shop above.`)];
  }
  if (!shop.allows(section.scope)) return () => [heading(section.name), note(`This needs a ${section.scope} key.`)];
  if (!isOffered(shop, section)) return () => [heading(section.name), note("This needs a key for every location.")];
  return open(view);
}
