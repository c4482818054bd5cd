// Puts what went wrong in words that say what to do.

import { Problem } from "./api.js";

/** @typedef {Record<string, (problem: Problem["body"]) => string>} Wordings By the problem's code. */

export const STOCK_MOVED = "The stock has moved since you opened this, so count again.";

/** @type {Wordings} */
const WORDINGS = {
  no_answer: () => "till did not answer. Check your connection and the server.",
  unavailable: ({ detail = "" }) => `${detail.charAt(0).toUpperCase()}${detail.slice(1)}.`,
  only_dots: () => "A browser cannot ask for a name of only dots. Use the API for this one.",
  invalid_request: ({ detail }) => `Correct this and try again: ${detail}.`,
  too_large: () => "That is too much text. Shorten it.",
  unauthorized: () => "That key is not accepted. Check it, or ask for a new one.",
  forbidden: () => "Your key may not do this, or not here. Sign in with a stronger one.",
  shop_not_found: () => "There is no such shop. Pick another.",
  item_not_found: ({ sku }) => `${sku ?? "That item"} does not exist, or has been deleted. Look for it under Items.`,
  order_not_found: () => "There is no such order. Look for it under Orders.",
  location_not_found: () => "There is no such location. Pick another.",
  location_needed: () => "Each location has its own stock of this. Pick a location.",
  already_exists: () => "Someone has just created that. Choose another name, or edit theirs.",
  not_on_sale: ({ sku }) => `${sku ?? "An item"} is paused or outside its sale times, or the location is closed.`,
  sold_out: ({ sku, part }) => `Too few of ${part ? `${part}, which ${sku} uses,` : sku} are left. Choose fewer, or add stock first.`,
  must_wait: ({ sku, part }) => `Others are on the waitlist for ${part ?? sku}, or as many are held as may be. Nobody may pass them.`,
  limit_reached: ({ sku }) => (sku ? `That is more of ${sku} than one order or one customer may have. Choose fewer.` : "A limit has been reached."),
  insufficient_points: () => "The customer has too few points for that. Check their balance, and use fewer.",
  coupon_not_found: () => "No coupon has that code.",
  coupon_used_up: () => "The coupon has no use left for this customer.",
  already_paid: () => "The order has been confirmed under another payment. Give this one back.",
  price_changed: () => "A price or the order has changed meanwhile, so nothing was done. Look at the new figures.",
  points_changed: () => "Their points have changed meanwhile, so nothing was done. Look at the new balance.",
  stock_changed: () => STOCK_MOVED,
  wrong_status: ({ order_status }) => `The order is now ${order_status}, which rules this out. Close this and look at its history.`,
  refund_exceeds_order: () => "Less than that is left to refund. Look at the new figures.",
  key_reused: () => "till knows the request, but its customer has been erased since.",
  not_found: () => "That no longer exists.",
  out_of_range: () => "That would take a number past its limit. Use a smaller one.",
};

/** @param {unknown} error @param {Wordings} [wordings] Those that fit one change better than the usual. */
export function explain(error, wordings = {}) {
  if (!(error instanceof Problem)) return error instanceof Error ? error.message : String(error);
  const code = error.body.code ?? "";
  return (wordings[code] ?? WORDINGS[code])?.(error.body) ?? `till refused this: ${error.message}.`;
}
