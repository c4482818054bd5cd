// Amounts as a person reads and types them. The API counts in the smallest unit.

import { count, number } from "./format.js";

/**
 * @typedef {object} Money
 * @property {string} unit What a typed amount is in.
 * @property {(amount: number) => string} format
 * @property {(amount: number) => string} asTyped
 * @property {(text: string) => number | undefined} parse Takes no grouping, which could be misread as decimals.
 */

const DECIMAL_MARK = new Intl.NumberFormat().formatToParts(0.5).find((part) => part.type === "decimal")?.value ?? ".";

/** @param {string | null} currency @param {number | null} decimals @returns {Money} */
export function moneyIn(currency, decimals) {
  if (!currency || decimals === null) return money("smallest unit", 0, number);
  const { format } = new Intl.NumberFormat(undefined, { style: "currency", currency, minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  return money(currency, decimals, (amount) => format(amount / 10 ** decimals));
}

export const POINTS = money("points", 0, (amount) => count(amount, "point"));

/** The API counts shares in hundredths of a percent. */
export const PERCENT = money("%", 2, (amount) => `${number(amount / 100)}%`);

/** @param {string} unit @param {number} decimals @param {Money["format"]} format @returns {Money} */
function money(unit, decimals, format) {
  return {
    unit,
    format,
    asTyped: (amount) => (amount / 10 ** decimals).toFixed(decimals).replace(".", DECIMAL_MARK),
    parse(text) {
      const [, whole, fraction = ""] = /^(\d{1,13})(?:\.(\d+))?$/.exec(text.replace(DECIMAL_MARK, ".")) ?? [];
      return whole && fraction.length <= decimals ? Number(whole + fraction.padEnd(decimals, "0")) : undefined;
    },
  };
}
