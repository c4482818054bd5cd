// Shared pieces of the page. Names from the API only ever become text nodes and attributes.

import { newIdempotencyKey } from "./api.js";

const NOTICE_MS = 6000;
let noticeTimer = 0;

/** @typedef {"good" | "warn" | "bad" | "plain"} Tone */
/** @typedef {Record<string, any>} Parts An element's descendants, by their data-part. */

/** @param {string} id @returns {any} */
export const byId = (id) => document.getElementById(id);

/** @type {(n: number) => string} */
export const number = new Intl.NumberFormat().format;

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {Element} element @returns {Parts} */
export function partsOf(element) {
  return Object.fromEntries([...element.querySelectorAll("[data-part]")].map((part) => [part.getAttribute("data-part"), part]));
}

/**
 * Leaves unchanged text alone, so that it stays selected and is not announced again.
 * @param {HTMLElement} element @param {string} text @param {Tone} [tone]
 */
export function show(element, text, tone) {
  if (element.textContent !== text) element.textContent = text;
  if (tone) element.dataset.tone = tone;
}

/**
 * Makes a list show the records. A record keeps its row, and so the keyboard keeps its place.
 * @template T
 * @param {HTMLElement} list @param {string} template @param {T[]} records
 * @param {(record: T) => string} keyOf @param {(parts: Parts, record: T) => void} fill
 */
export function showRows(list, template, records, keyOf, fill) {
  const keys = new Set(records.map(keyOf));
  const rows = new Map([...list.children].map((row) => [row.getAttribute("data-key") ?? "", row]));
  rows.forEach((row, key) => keys.has(key) || row.remove());
  records.forEach((record, i) => {
    const row = rows.get(keyOf(record)) ?? byId(template).content.firstElementChild.cloneNode(true);
    row.dataset.key = keyOf(record);
    fill(partsOf(row), record);
    if (list.children[i] !== row) list.insertBefore(row, list.children[i] ?? null);
  });
}

/** @param {string} text */
export function notify(text) {
  show(byId("notice"), text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => show(byId("notice"), ""), NOTICE_MS);
}

/** Tells the operator why something that they asked for failed. @param {Error} error */
export function report(error) {
  if (error.name !== "AbortError") notify(error.message);
}

/**
 * Runs the action when the form is submitted, once at a time, and shows its error in the form.
 * @param {HTMLFormElement} form @param {(fields: any) => Promise<void>} action
 */
export function onSubmit(form, action) {
  const error = /** @type {HTMLElement} */ (form.querySelector(".error"));
  let busy = false;
  show(error, "");
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    show(error, "");
    await action(form.elements).catch((problem) => show(error, problem.message));
    busy = false;
  };
}

/**
 * Opens a dialog that makes one change. Every attempt has the same idempotency key, so trying
 * again after a lost answer cannot make the change twice.
 * @param {HTMLDialogElement} dialog
 * @param {(fields: any, idempotencyKey: string) => Promise<string>} change Returns what to tell the operator.
 */
export function openChange(dialog, change) {
  const form = /** @type {HTMLFormElement} */ (dialog.querySelector("form"));
  const idempotencyKey = newIdempotencyKey();
  form.reset();
  onSubmit(form, async (fields) => {
    const done = await change(fields, idempotencyKey).catch((problem) => {
      const unknown = problem.status === 0 || problem.status >= 500;
      throw unknown ? new Error(`${problem.message}\nIt may have worked. Try again here: it will not happen twice.`) : problem;
    });
    dialog.close();
    notify(done);
  });
  partsOf(dialog).close.onclick = () => dialog.close();
  dialog.showModal();
}

/**
 * Calls back with the trimmed text when a search form is submitted or cleared.
 * @param {any} form @param {(text: string) => void} search
 */
export function onSearch(form, search) {
  const input = form.elements.text;
  form.reset();
  form.onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    search(input.value.trim());
  };
  input.oninput = () => input.value || search("");
}

/**
 * Returns a function that loads and then draws, unless a later call has begun meanwhile.
 * @template T
 * @param {() => Promise<T>} load @param {(loaded: T) => void} draw
 * @returns {() => Promise<void>}
 */
export function latest(load, draw) {
  let calls = 0;
  return async () => {
    const call = ++calls;
    const loaded = await load();
    if (call === calls) draw(loaded);
  };
}
