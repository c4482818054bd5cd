// The pieces that views are made of.

import { h } from "./dom.js";
import { explain } from "./explain.js";

/** @typedef {import("./dom.js").Content} Content */
/** @typedef {"good" | "warn" | "bad" | "plain"} Tone */
/** @typedef {[text: string, tone: Tone]} State Always a word as well as a colour. */

/** Isolates a user's text, so that right-to-left letters do not reorder what is around it. @param {string} text */
export const own = (text) => h("bdi", {}, text);

/** @param {State} state */
export const pill = ([text, tone]) => h("span", { class: "pill", "data-tone": tone }, text);

/** @param {...Content} content */
export const note = (...content) => h("p", { class: "quiet" }, content);

/** Something that would surprise, explained. @param {Tone} tone @param {...Content} content */
export const remark = (tone, ...content) => h("div", { class: "message", "data-tone": tone }, h("p", {}, content));

/** @param {string} href @param {string} text */
export const link = (href, text) => h("a", { href }, own(text));

/** @param {string} label @param {(event: Event) => void} onclick @param {Record<string, unknown>} [attributes] */
export const button = (label, onclick, attributes = {}) => h("button", { type: "button", "data-key": label, onclick, ...attributes }, label);

/** @param {Content} title @param {Content} [subtitle] @param {...Content} actions */
export function heading(title, subtitle, ...actions) {
  return h("header", { class: "heading" },
    h("div", {}, h("h1", { tabindex: -1 }, title), subtitle && note(subtitle)),
    h("div", { class: "actions" }, actions));
}

/** @param {{id: string, title: string, aside?: Content, wide?: boolean}} options @param {...Content} content */
export function card({ id, title, aside, wide }, ...content) {
  return h("section", { id, "data-key": id, class: wide ? "card wide" : "card", tabindex: -1, "aria-label": title },
    h("header", {}, h("h2", {}, title), aside), content);
}

/** @param {{id: string, title: string, value?: string, tone?: Tone, detail?: Content, stale?: unknown}} options */
export function tile({ id, title, value = "–", tone, detail, stale }) {
  return h("div", { id, "data-key": id, class: "card", "data-stale": Boolean(stale) },
    h("dt", {}, title), h("dd", { "data-tone": tone }, value), h("dd", { class: "quiet" }, detail));
}

/** @param {...Content} content */
export const tiles = (...content) => h("dl", { class: "tiles" }, content);

/** @param {...Content} content */
export const columns = (...content) => h("div", { class: "columns" }, content);

/** Leaves out the facts that have no value. @param {Record<string, Content>} values */
export function facts(values) {
  return h("dl", { class: "facts" }, Object.entries(values).map(([name, value]) =>
    Boolean(value) && h("div", { "data-key": name }, h("dt", {}, name), h("dd", {}, value))));
}

/** @param {HTMLElement[]} list @param {Content} whenEmpty */
export const rows = (list, whenEmpty) => (list.length > 0 ? h("ul", { class: "rows" }, list) : note(whenEmpty));

/** @param {string | number} key @param {Content} title @param {Content} detail @param {...Content} rest */
export function row(key, title, detail, ...rest) {
  return h("li", { "data-key": key }, h("div", { class: "title" }, title, h("small", {}, detail)), rest);
}

/** @param {number} share From 0 to 1. @param {Tone} [tone] */
export const meter = (share, tone) => h("progress", { value: share, "data-tone": tone, "aria-hidden": "true" });

/**
 * Shows a source's data, or why there is none: an outage must never look like an empty list.
 * @template T
 * @param {import("./poll.js").Source<T>} source @param {(data: T) => Content} describe
 */
export function loaded({ data, problem, pending }, describe) {
  if (data !== undefined) return h("div", { class: "loaded", "data-stale": Boolean(problem), "aria-busy": pending && "true" }, describe(data));
  return problem ? h("p", { class: "failed" }, `Could not be loaded. ${explain(problem)}`) : note("Loading…");
}
