// The fields of a dialog. Each is named for the API's field, and reads as the value that the API takes.

import { h } from "./dom.js";

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {HTMLElement} element
 * @property {() => any} read Null if it is blank. Throws a Mistake.
 * @property {() => boolean} changed
 */

/** @typedef {{hint?: import("./dom.js").Content, required?: boolean, placeholder?: string}} Options */

/** Something that the operator must put right before anything is sent. */
export class Mistake extends Error {
  /** @param {string} message @param {string} [field] */
  constructor(message, field) {
    super(message);
    this.field = field;
  }
}

/** @param {string} name @param {string} label @param {Options & {value?: string | null}} [options] */
export const textField = (name, label, options = {}) => field(name, label, options, { value: options.value }, (text) => text, "");

/**
 * It starts blank unless it has a value: a digit typed beside a 0 would be ten times too many.
 * @param {string} name @param {string} label @param {Options & {value?: number | null, min?: number, max?: number}} [options]
 */
export function wholeField(name, label, options = {}) {
  const { value, min = 0, max = Infinity } = options;
  const parse = (/** @type {string} */ text) => (/^[+-]?\d{1,13}$/.test(text) && +text >= min && +text <= max ? +text : undefined);
  const range = max < Infinity ? ` from ${min} to ${max}` : min > -Infinity ? ` of at least ${min}` : "";
  return field(name, label, options, { value, inputmode: min >= 0 && "numeric" }, parse, `a whole number${range}`); // A phone's digits lack a minus.
}

/** @param {string} name @param {string} label @param {import("./money.js").Money} money @param {Options & {value?: number}} [options] */
export function moneyField(name, label, money, options = {}) {
  const value = options.value === undefined ? "" : money.asTyped(options.value);
  return field(name, `${label} (${money.unit})`, options, { value, inputmode: "decimal" }, money.parse, `an amount such as ${money.asTyped(1250)}`);
}

/** @param {string} name @param {string} label @param {Options & {value?: string | null}} [options] */
export function timeField(name, label, options = {}) {
  const at = options.value ? new Date(options.value) : undefined;
  const value = at && new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, "2030-01-01T00:00".length);
  return field(name, label, options, { type: "datetime-local", value }, (text) => new Date(text).toJSON() ?? undefined, "a whole date and time");
}

/** @param {string} name @param {string} label @param {boolean} [checked] @returns {Field} */
export function checkField(name, label, checked = false) {
  const input = h("input", { type: "checkbox", name, checked });
  return { name, element: h("label", { class: "check" }, input, label), read: () => input.checked, changed: () => input.checked !== checked };
}

/** @param {Field[]} fields @returns {Record<string, any>} */
export const valuesOf = (fields) => Object.fromEntries(fields.map((each) => [each.name, each.read()]));

/** @param {Field[]} fields */
export const fieldGrid = (fields) => h("div", { class: "fields" }, fields.map((each) => each.element));

/**
 * @param {string} name @param {string} label @param {Options} options @param {Record<string, unknown>} attributes
 * @param {(text: string) => unknown} parse Returns undefined for what it cannot read. @param {string} expected
 * @returns {Field}
 */
function field(name, label, { hint, required, placeholder }, attributes, parse, expected) {
  const input = h("input", { name, required, placeholder, autocomplete: "off", ...attributes });
  const initial = input.value;
  return {
    name,
    element: h("label", { "data-key": name }, h("span", {}, h("bdi", {}, label), hint && h("small", {}, hint)), input),
    changed: () => input.value !== initial || input.validity.badInput,
    read() {
      const text = input.value.trim();
      if (!text && !input.validity.badInput) {
        if (required) throw new Mistake(`Fill in “${label}”.`, name);
        return null;
      }
      const value = parse(text);
      if (value === undefined) throw new Mistake(`“${label}” must be ${expected}.`, name);
      return value;
    },
  };
}
