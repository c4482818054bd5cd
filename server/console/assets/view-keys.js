// The keys of a shop and, for an admin, of the service.

import { watchActors } from "./actors.js";
import { call } from "./api.js";
import { start } from "./changes.js";
import { keyName, openNewKey, openRevokeKey } from "./dialog-key.js";
import { h } from "./dom.js";
import { joined, time } from "./format.js";
import { at } from "./locations.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { EVERY } from "./view.js";
import { button, card, heading, own, pill, row } from "./widgets.js";

/** @typedef {import("./dialog-key.js").Keyring} Keyring */

/** @type {Keyring["scopes"]} */
const SHOP_SCOPES = [
  ["browse", "browse: see items on sale; safe in a web page"],
  ["read", "read: see orders, customers and sales"],
  ["sell", "sell: place, confirm and refund orders"],
  ["points", "points: adjust customers' points"],
  ["manage", "manage: change items, coupons and keys"],
];

/** @type {Keyring} */
const SERVICE = { path: ["keys"], scopes: [["metrics", "metrics: see how the service is doing"], ["admin", "admin: do everything, in every shop"]] };

/** @type {import("./view.js").Opener} */
export function keysView(view) {
  const { shop } = view;
  const nameOf = watchActors(view);

  /** @param {string} id @param {string} title @param {string} newLabel @param {Keyring} keyring */
  function keysCard(id, title, newLabel, keyring) {
    const pages = watchPages(view, title.toLowerCase(), EVERY.sometimes, (cursor) => call(shop.secret, { path: keyring.path, query: { cursor, limit: PAGE_SIZE } }));
    return () => card({ id, title, aside: shop.canCreate && button(newLabel, () => openNewKey(shop, keyring)) }, pages((key) => keyRow(keyring, key), "None."));
  }

  /** @param {Keyring} keyring @param {import("./types.js").Key} key */
  function keyRow(keyring, key) {
    const name = keyName(key);
    const suspended = key.status === "suspended";
    const resume = () => start(shop, `${shop.id} key ${key.id}`, {
      title: `Resuming ${name}`, request: { method: "POST", path: [...keyring.path, key.id, "resume"] }, outcome: ["keyResumed", name],
    });
    return row(key.id,
      [own(name), " ", pill([key.scope + at(shop, key.location), "plain"]), " ", suspended && pill(["suspended", "warn"])],
      own(joined(key.id === shop.key.id && "yours", `made ${time(key.created_at)}`, key.created_by && `by ${nameOf(key.created_by)}`,
        suspended && "a key that it came from was revoked")),
      h("div", { class: "actions" },
        suspended && button("Resume", resume, { "aria-label": `Resume: ${name}` }),
        button("Revoke", () => openRevokeKey(shop, keyring, key), { class: "danger", "aria-label": `Revoke: ${name}` })));
  }

  const ofShop = keysCard("keys", "Keys of this shop", "New key", { path: ["shops", shop.id, "keys"], ofShop: true, scopes: SHOP_SCOPES });
  const ofService = shop.allows("admin") && keysCard("service-keys", "Keys of the whole service", "New service key", SERVICE);
  return () => [heading("Keys", "Give each person and program a key of its own, which may do no more than it must."), ofShop(), ofService && ofService()];
}
