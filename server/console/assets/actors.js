// Who did something, by the name of their key.

import { call } from "./api.js";

export const MOST_KEYS = 1000;

/**
 * Names are a courtesy: a key that cannot be looked up is shown by its id.
 * @param {import("./view.js").View} view
 * @returns {(actor: string) => string}
 */
export function watchActors({ shop, paint }) {
  const names = new Map([[shop.key.id, shop.key.name], ["admin", "the admin key"]]);
  const query = { limit: MOST_KEYS };

  /** @param {import("./types.js").Page<import("./types.js").Key>} page */
  function learn({ data }) {
    for (const { id, name } of data) names.set(id, name);
    paint();
  }

  if (shop.allowsEverywhere("manage")) shop.get(["keys"], query).then(learn, () => {});
  if (shop.allows("admin")) call(shop.secret, { path: ["keys"], query }).then(learn, () => {});
  return (actor) => names.get(actor) || `key ${actor}`;
}
