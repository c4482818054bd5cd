// A view's address is the URL's hash: #SHOP/SECTION/ID?QUERY, of which any tail may be left out.

import { pathAndQuery } from "./api.js";

/** @typedef {{shop: string, section: string, id: string, query: Record<string, string>}} Address */

/** @param {string[]} path @param {import("./api.js").Query} [query] */
export const addressOf = (path, query = {}) => `#${pathAndQuery(path, query)}`;

/** @returns {Address} */
export function currentAddress() {
  const [path, search] = location.hash.slice(1).split("?");
  const [shop = "", section = "", id = ""] = path.split("/").map(decode);
  return { shop, section, id, query: Object.fromEntries(new URLSearchParams(search)) };
}

/** A pasted link may have been cut in the middle of an escape. @param {string} part */
function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
