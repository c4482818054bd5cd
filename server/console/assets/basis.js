// What a dialog's figures rest on. It is read again while the dialog is open and before anything is sent, so
// that the dialog acts on what it showed or says what changed. The API's own guards close the gap that is left.

import { draw, h } from "./dom.js";
import { Mistake, valuesOf } from "./fields.js";

/** @template T */
export class Basis {
  /** Each fact as the operator first saw it. @type {Map<string, string>} */
  #first = new Map();
  /** Each fact as it was when a change of it last stopped them. @type {Map<string, string>} */
  #accepted = new Map();
  /** @type {(() => void)[]} */
  #painters = [];
  #reads = 0;
  #newestRead = 0;

  /**
   * @param {T} value
   * @param {() => Promise<T>} read
   * @param {(value: T) => Record<string, string>} factsOf What to tell of, by its name in the dialog.
   * @param {(name: string) => boolean} [matters] Whether a change of that fact stops the operator.
   */
  constructor(value, read, factsOf, matters = () => true) {
    this.value = value;
    this.read = read;
    this.factsOf = factsOf;
    this.matters = matters;
  }

  async renew() {
    const thisRead = ++this.#reads;
    const value = await this.read();
    if (thisRead < this.#newestRead) return;
    this.#newestRead = thisRead;
    this.value = value;
    for (const paint of this.#painters) paint();
  }

  /** An element that follows the value. @param {(value: T) => import("./dom.js").Content} describe @returns {HTMLElement} */
  shows(describe) {
    const element = h("span", { class: "live" }, describe(this.value));
    this.#painters.push(() => draw(element, describe(this.value)));
    return element;
  }

  /** What has changed since it was first shown, in words. */
  news() {
    return this.#changedFrom(this.#first).map(([name, now]) => `${name} was ${this.#first.get(name)}, and is now ${now}.`);
  }

  /** Reports whether anything that matters has changed since the last call. */
  accept() {
    const changed = this.#changedFrom(this.#accepted).filter(([name]) => this.matters(name));
    for (const [name, now] of changed) this.#accepted.set(name, now);
    return changed.length > 0;
  }

  /** @param {Map<string, string>} before */
  #changedFrom(before) {
    const facts = Object.entries(this.factsOf(this.value));
    for (const [name, now] of facts.filter(([each]) => !this.#first.has(each))) {
      this.#first.set(name, now);
      this.#accepted.set(name, now);
    }
    return facts.filter(([name, now]) => before.get(name) !== now);
  }
}

/**
 * An edit sends only the fields that were touched, so another's edit of the rest stands, and need not stop it.
 * @template {Record<string, any>} T
 * @param {T} record @param {() => Promise<T>} read @param {import("./fields.js").Field[]} fields
 */
export function editOf(record, read, fields) {
  const touched = () => fields.filter((field) => field.changed());
  return {
    basis: new Basis(record, read,
      (now) => Object.fromEntries(fields.map(({ name, label, show }) => [`“${label}”`, now[name] === null ? "blank" : show(now[name])])),
      (fact) => touched().some(({ label }) => fact === `“${label}”`)),
    changes() {
      if (touched().length === 0) throw new Mistake("Nothing has been changed.");
      return valuesOf(touched());
    },
  };
}
