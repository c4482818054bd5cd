// The controls that narrow a list. A form applies all of its controls together, so that the list always
// answers what they show.

import { h } from "./dom.js";

/** @param {(values: Record<string, string>) => void} apply @param {...import("./dom.js").Content} controls */
export function filterForm(apply, ...controls) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const values = [...new FormData(/** @type {HTMLFormElement} */ (event.target))];
    apply(Object.fromEntries(values.map(([name, value]) => [name, String(value).trim()])));
  };
  return h("form", { role: "search", onsubmit }, controls);
}

/** @param {Event} event */
const submit = (event) => /** @type {HTMLInputElement} */ (event.target).form?.requestSubmit();

/** Emptying it ends the search. @param {string} label @param {string} [value] */
export function searchBox(label, value) {
  const oninput = (/** @type {Event} */ event) => value && !(/** @type {HTMLInputElement} */ (event.target).value) && submit(event);
  return [
    h("input", { id: "search", name: "q", type: "search", value, placeholder: label, "aria-label": label, autocomplete: "off", oninput }),
    h("button", {}, "Find"),
  ];
}

/** A date changes with each digit, so this one waits for the form to be sent. @param {string} name @param {string} label @param {string} [value] */
export const dateBox = (name, label, value) => h("label", { "data-key": name }, label, h("input", { name, type: "date", value }));

/** @param {string} name @param {string} label @param {string | undefined} value @param {[value: string, text: string][]} choices */
export function filterChoice(name, label, value, choices) {
  return h("select", { id: name, name, "data-key": name, "aria-label": label, onchange: submit },
    choices.map(([each, text]) => h("option", { value: each, "data-key": each, selected: each === (value ?? choices[0][0]) }, text)));
}
