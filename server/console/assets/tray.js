// Messages lie over the foot of the screen, so they are always in sight and move nothing.

import { allChanges, describe, dismiss, mayRetry, mustStay, onChange, send } from "./changes.js";
import { byId, draw, h } from "./dom.js";
import { button } from "./widgets.js";

const DONE_SHOWN_MS = 8000;

/** @type {Record<string, import("./widgets.js").Tone>} */
const TONES = { pending: "plain", unknown: "warn", done: "good", refused: "bad" };

/** Shows how each change is going, until the signal is aborted. @param {AbortSignal} signal */
export function showChanges(signal) {
  const paint = () => draw(byId("changes"), allChanges().map((change) =>
    h("div", { class: "message", "data-key": change.subject, "data-tone": TONES[change.state] },
      h("p", {}, describe(change)),
      change.answer?.secret && secretBox(change),
      mayRetry(change) && button("Try again", () => send(change)),
      change.state === "unknown" && button("Forget it", () => dismiss(change)),
      change.state === "refused" && button("Dismiss", () => dismiss(change)))));

  /** @param {import("./changes.js").Change} change */
  function fadeIfDone(change) {
    if (change.state === "done" && !mustStay(change)) setTimeout(() => dismiss(change), DONE_SHOWN_MS);
  }

  onChange(signal, (change) => {
    paint();
    fadeIfDone(change);
  });
  signal.addEventListener("abort", () => draw(byId("changes")));
  paint();
  allChanges().forEach(fadeIfDone); // They were settled while nobody was signed in.
}

/** @param {import("./changes.js").Change} change */
function secretBox(change) {
  const { secret } = change.answer;
  const copy = async (/** @type {any} */ { target }) => {
    target.previousSibling.select();
    target.textContent = await navigator.clipboard?.writeText(secret).then(() => "Copied", () => undefined) ?? "Copy it by hand";
  };
  return [
    h("input", { class: "secret", readonly: true, value: secret, "aria-label": "The secret" }),
    button("Copy", copy),
    button("I have it", () => dismiss(change)),
  ];
}

/** Puts the focus on the newest secret, ready to be copied. */
export function focusOnSecret() {
  const input = /** @type {HTMLInputElement | undefined} */ ([...document.querySelectorAll("#changes .secret")].at(-1));
  input?.focus();
  input?.select();
}

/** @param {import("./widgets.js").Tone} tone @param {...(string | false | undefined)} sentences */
export function showTrouble(tone, ...sentences) {
  const text = sentences.filter(Boolean).join(" ");
  draw(byId("trouble"), text && h("p", { class: "message", "data-tone": tone }, text));
}
