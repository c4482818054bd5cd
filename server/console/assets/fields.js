// The fields of a dialog. Each is named for the API's field, and reads as the value that the API takes.
// It checks the API's limits itself, so that a complaint is in the units that were typed.

import { h } from "./dom.js";
import { number, time, ZONE } from "./format.js";

const MOST = 1e12;
const MOST_BYTES = { name: 256, reason: 512, url: 2048, other: 128 };

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {HTMLElement} element
 * @property {() => any} read Null if it is blank. Throws a Mistake.
 * @property {() => boolean} changed
 * @property {(value: any) => string} show Words one of the API's values.
 */

/** @typedef {{hint?: import("./dom.js").Content, required?: boolean, placeholder?: string}} Options */
/** @typedef {Options & {value?: number | null, min?: number, max?: number}} NumberOptions */

/** Something that the operator must put right before anything is sent. */
export class Mistake extends Error {
  /** @param {string} message @param {string} [field] */
  constructor(message, field) {
    super(message);
    this.field = field;
  }
}

/** @param {string} name @param {string} label @param {Options & {value?: string | null}} [options] */
export function textField(name, label, options = {}) {
  const most = Reflect.get(MOST_BYTES, name) ?? MOST_BYTES.other;
  const parse = (/** @type {string} */ text) => (new Blob([text]).size <= most ? text : undefined);
  return field(name, label, options, { value: options.value }, parse, `shorter: at most ${most} plain letters, and fewer of other kinds`);
}

/** @param {string} name @param {string} label @param {Options & {value?: string[] | null}} [options] */
export function listField(name, label, options = {}) {
  const given = options.value ?? [];
  const parse = (/** @type {string} */ text) => {
    const parts = text.split(",").map((part) => part.trim()).filter(Boolean);
    return given.some((part) => part.includes(",")) ? undefined : [...new Set(parts)];
  };
  const show = (/** @type {string[]} */ list) => list.join(", ");
  return field(name, label, options, { value: show(given) }, parse, "changed through the API, as one of its names has a comma", show);
}

/**
 * It starts blank unless it has a value: a digit typed beside a 0 would be ten times too many.
 * @param {string} name @param {string} label @param {NumberOptions} [options]
 */
export function wholeField(name, label, options = {}) {
  const { value, min = 0, max = MOST } = options;
  const least = Math.max(min, -MOST);
  const parse = (/** @type {string} */ text) => (/^[+-]?\d{1,13}$/.test(text) && +text >= least && +text <= max ? +text : undefined);
  const expected = `a whole number from ${number(least)} to ${number(max)}`;
  return field(name, label, options, { value, inputmode: min >= 0 && "numeric" }, parse, expected, number); // A phone's digits lack a minus.
}

/** @param {string} name @param {string} label @param {import("./money.js").Money} money @param {NumberOptions} [options] */
export function moneyField(name, label, money, options = {}) {
  const { value = null, min = 0, max = MOST } = options;
  const parse = (/** @type {string} */ text) => {
    const amount = money.parse(text);
    return amount !== undefined && amount >= min && amount <= max ? amount : undefined;
  };
  const expected = `an amount such as ${money.asTyped(1250)}, from ${money.format(min)} to ${money.format(max)}`;
  const attributes = { value: value !== null && money.asTyped(value), inputmode: "decimal" };
  return field(name, `${label} (${money.unit})`, options, attributes, parse, expected, money.format);
}

/** @param {string} name @param {string} label @param {Options & {value?: string | null}} [options] */
export function timeField(name, label, options = {}) {
  const at = options.value ? new Date(options.value) : undefined;
  const value = at && new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, "2030-01-01T00:00".length);
  const parse = (/** @type {string} */ text) => new Date(text).toJSON() ?? undefined;
  return field(name, `${label} (${ZONE})`, options, { type: "datetime-local", value }, parse, "a whole date and time", (each) => String(time(each)));
}

/** @param {string} name @param {string} label @param {boolean} [checked] @returns {Field} */
export function checkField(name, label, checked = false) {
  const input = h("input", { type: "checkbox", name, checked });
  return {
    name, label, element: h("label", { class: "check", "data-key": name }, input, h("bdi", {}, label)),
    read: () => input.checked, changed: () => input.checked !== checked, show: (value) => (value ? "ticked" : "not ticked"),
  };
}

/**
 * A choice of "" reads as null.
 * @param {string} name @param {string} label @param {[value: string, text: string][]} choices @param {Options & {value?: string | null}} [options]
 * @returns {Field}
 */
export function choiceField(name, label, choices, options = {}) {
  const select = h("select", { name }, choices.map(([value, text]) => h("option", { value, selected: value === options.value }, text)));
  return around(select, name, label, options, (text) => text, "", (value) => new Map(choices).get(value) ?? value);
}

/** @param {Field[]} fields @returns {Record<string, any>} */
export const valuesOf = (fields) => Object.fromEntries(fields.map((each) => [each.name, each.read()]));

/** @param {Field[]} fields */
export const fieldGrid = (fields) => h("div", { class: "fields" }, fields.map((each) => each.element));

/** Fields that most operators can leave alone. @param {string} title @param {...import("./dom.js").Content} content */
export const folded = (title, ...content) => h("details", {}, h("summary", {}, title), h("div", { class: "stack" }, content));

/**
 * @param {string} name @param {string} label @param {Options} options @param {Record<string, unknown>} attributes
 * @param {(text: string) => unknown} parse Returns undefined for what it cannot read. @param {string} expected @param {Field["show"]} [show]
 */
function field(name, label, options, attributes, parse, expected, show = String) {
  const { required, placeholder } = options;
  return around(h("input", { name, required, placeholder, autocomplete: "off", ...attributes }), name, label, options, parse, expected, show);
}

/**
 * @param {HTMLInputElement | HTMLSelectElement} input @param {string} name @param {string} label @param {Options} options
 * @param {(text: string) => unknown} parse @param {string} expected @param {Field["show"]} show
 * @returns {Field}
 */
function around(input, name, label, { hint, required }, parse, expected, show) {
  const initial = input.value;
  return {
    name,
    label,
    show,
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
