// Numbers and times, in the browser's language and zone.

/** @type {(n: number) => string} */
export const number = new Intl.NumberFormat().format;

/** @type {(n: number) => string} */
export const signed = new Intl.NumberFormat(undefined, { signDisplay: "exceptZero" }).format;

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {unknown[]} parts Joins those that are not blank. */
export const joined = (...parts) => parts.filter(Boolean).join(" · ");

/** @template T @param {T[]} rows @param {(row: T) => number} valueOf */
export const sum = (rows, valueOf) => rows.reduce((total, row) => total + valueOf(row), 0);

/** @param {import("./types.js").Units[]} lines */
export const unitsOf = (lines) => lines.map(({ sku, quantity }) => `${number(quantity)} × ${sku}`).join(", ");

/** Sizes of one product often share a name, so the SKU goes with it. @param {{name: string, sku: string}} item */
export const fullName = ({ name, sku }) => (name === sku ? sku : `${name} (${sku})`);

const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: "long" });
const dateAndTime = new Intl.DateTimeFormat(undefined, {
  year: "numeric", month: "short", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short",
});

export const ZONE = timeOfDay.resolvedOptions().timeZone;

/** Today's times need no date. @param {string | null} at */
export function time(at) {
  if (!at) return null;
  const date = new Date(at);
  return (date.toDateString() === new Date().toDateString() ? timeOfDay : dateAndTime).format(date);
}

/** @param {string | null} at */
export const isPast = (at) => at !== null && Date.parse(at) <= Date.now();

/** @param {string | null} at */
export const isFuture = (at) => at !== null && !isPast(at);
