// Puts what went wrong in words that say what to do.

import { Problem } from "./api.js";

/** @typedef {Record<string, (problem: Problem["body"]) => string>} Wordings By the problem's code. */

/** @type {Wordings} */
const WORDINGS = {
  no_answer: () => "till did not answer. Check your connection and the server.",
  unavailable: ({ detail = "" }) => `${detail.charAt(0).toUpperCase()}${detail.slice(1)}.`,
  only_dots: () => "A browser cannot ask for a name of only dots. Use the API for this one.",
  invalid_request: ({ detail }) => `Correct this and try again: ${detail?.replaceAll("_", " ")}.`,
  too_large: () => "That is too much text. Shorten it.",
  unauthorized: () => "That key is not accepted. Check it, or ask for a new one.",
  forbidden: () => "Your key may not do this. Sign in with a stronger one.",
  shop_not_found: () => "There is no such shop. Pick another.",
  item_not_found: ({ sku }) => `${sku ?? "That item"} does not exist, or has been deleted. Look for it under Items.`,
  order_not_found: () => "There is no such order. Look for it under Orders.",
  already_exists: () => "Someone has just created that. Choose another name, or edit theirs.",
  not_on_sale: ({ sku }) => `${sku} is paused, or outside its sale times. Resume it, or choose another item.`,
  sold_out: ({ sku }) => `Too few of ${sku} are left. Choose fewer, or add stock first.`,
  must_wait: ({ sku }) => `Others are in line for ${sku}, and nobody may pass them. Choose another item.`,
  limit_reached: ({ sku }) => `The customer would have more of ${sku} than its limit allows. Choose fewer.`,
  insufficient_points: () => "The customer has too few points for that. Check their balance, and use fewer.",
  price_changed: () => "A price or the order has changed meanwhile. Close this and open it again to see the new total.",
  stock_changed: () => "The stock has moved since you opened this. Close it, and count again.",
  wrong_status: ({ order_status }) => `The order is now ${order_status}, which rules this out. Close this and look at its history.`,
  refund_exceeds_order: () => "Less than that is left to refund. Close this and look at the order's history.",
  out_of_range: () => "That would take a number past its limit. Use a smaller one.",
};

/** @param {unknown} error @param {Wordings} [wordings] Those that fit one change better than the usual. */
export function explain(error, wordings = {}) {
  if (!(error instanceof Problem)) return error instanceof Error ? error.message : String(error);
  const code = error.body.code ?? "";
  return (wordings[code] ?? WORDINGS[code])?.(error.body) ?? `till refused this: ${error.message}.`;
}
