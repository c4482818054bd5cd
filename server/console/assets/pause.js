// The button that pauses or resumes something.

import { start, unsettledChange } from "./changes.js";
import { DOUBLE_PRESS_MS } from "./double-click.js";
import { button } from "./widgets.js";

let lastPress = { subject: "", at: 0 };

/**
 * @param {import("./shop.js").Shop} shop
 * @param {{id: string, name: string, active: boolean}} thing
 * @param {(active: boolean) => import("./api.js").Request} requestFor
 */
export function pauseButton(shop, { id, name, active }, requestFor) {
  const subject = `${shop.id} pause ${id}`;
  const label = active ? "Pause" : "Resume";
  return button(label, () => {
    const repeated = lastPress.subject === subject && performance.now() - lastPress.at < DOUBLE_PRESS_MS; // By keyboard too.
    if (repeated || unsettledChange(subject)?.state === "pending") return;
    lastPress = { subject, at: performance.now() };
    start(shop, subject, {
      title: `${active ? "Pausing" : "Resuming"} ${name}`,
      request: requestFor(!active),
      outcome: ["pausedOrResumed", name],
    });
  }, { "data-key": "pause", class: "pause", "aria-label": `${label}: ${name}` });
}
