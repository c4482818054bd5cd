// Messages lie over the foot of the screen, so they are always in sight and move nothing.

import { allChanges, describe, dismiss, onChange, send } from "./changes.js";
import { byId, draw, h } from "./dom.js";
import { button } from "./widgets.js";

/** @type {Record<string, import("./widgets.js").Tone>} */
const TONES = { pending: "plain", unknown: "warn", done: "good", refused: "bad" };

/** Shows how each change is going, until the signal is aborted. @param {string} secret @param {AbortSignal} signal */
export function showChanges(secret, signal) {
  const paint = () => draw(byId("changes"), allChanges().map((change) =>
    h("div", { class: "message", "data-key": change.subject, "data-tone": TONES[change.state] },
      h("p", {}, describe(change)),
      change.state === "unknown" && [button("Try again", () => send(secret, change)), button("Forget it", () => dismiss(change))],
      change.state === "refused" && button("Dismiss", () => dismiss(change)))));
  onChange(signal, paint);
  signal.addEventListener("abort", () => draw(byId("changes")));
  paint();
}

/** @param {import("./widgets.js").Tone} tone @param {...(string | false | undefined)} sentences */
export function showTrouble(tone, ...sentences) {
  const text = sentences.filter(Boolean).join(" ");
  draw(byId("trouble"), text && h("p", { class: "message", "data-tone": tone }, text));
}
