// Lets visitors check the draw in their own browser.
import { checkDraw, RefusalError } from "till-client/browser";

/** @import { ShopClient, ShownDraw } from "till-client/browser" */

const FAULTS = {
  wrong_seed: "the seed does not have the fingerprint that you were shown",
  wrong_order: "the entries are not in the order that the seed gives",
  entry_missing: "your entry is not in it",
};

/**
 * Returns the commitment that this browser first saw with an entry. One that could be swapped later would prove nothing.
 * @param {string} entry @param {string} commitment
 * @returns {string}
 */
export function firstCommitment(entry, commitment) {
  const first = localStorage.getItem(`commitment/${entry}`);
  if (!first) localStorage.setItem(`commitment/${entry}`, commitment);
  return first ?? commitment;
}

/**
 * @param {ShopClient} shop
 * @param {ShownDraw} shown
 * @returns {Promise<string>}
 */
export async function verdictInWords(shop, shown) {
  const verdict = await checkDraw(shop, shown, { retryForMs: 10_000 }).catch((/** @type {Error} */ error) => error);
  if (verdict instanceof RefusalError && verdict.code === "not_found") return "The draw does not check out: no draw has this fingerprint.";
  if (verdict instanceof Error) return "The draw cannot be checked just now. Please try again.";
  if (!verdict) return "The draw has not been made yet.";
  if (!verdict.fair) return `The draw does not check out: ${FAULTS[verdict.reason]}.`;
  const own = verdict.position ? `You were drawn number ${verdict.position} of ${verdict.entries}.` : `Entries: ${verdict.entries}.`;
  return `The draw checks out: the seed has this fingerprint, and gives this order. ${own}`;
}
