// A dialog that makes one change. While its subject has an unsettled change, it shows that one and sends no other.

import { describe, dismiss, onChange, send, start, unsettledChange } from "./changes.js";
import { draw, h } from "./dom.js";
import { explain } from "./explain.js";
import { Mistake } from "./fields.js";
import { button } from "./widgets.js";

/** @typedef {import("./changes.js").Plan} Plan */

/**
 * @typedef {object} Options
 * @property {string} subject What it changes within the shop.
 * @property {import("./dom.js").Content} title
 * @property {import("./dom.js").Content} content
 * @property {string} action The main button's label.
 * @property {boolean} [danger]
 * @property {() => string} [preview] What would happen, shown as the operator types. May throw a Mistake.
 * @property {() => Plan | Promise<Plan>} plan May throw a Mistake.
 * @property {(answer: any) => void} [after] Runs if the dialog is still open when the change is done.
 */

export function closeDialog() {
  document.querySelector("dialog")?.close();
}

/** @param {import("./shop.js").Shop} shop @param {Options} options */
export function openDialog(shop, { title, content, action, danger, preview, plan, after, ...options }) {
  const subject = `${shop.id} ${options.subject}`;
  const closing = new AbortController();
  const fieldset = h("fieldset", { hidden: Boolean(unsettledChange(subject)) }, content);
  const summary = h("output", { hidden: true });
  const footer = h("footer");
  const message = h("div", { role: "alert" });
  const form = h("form", { novalidate: true, onsubmit: submit, oninput: () => paint() },
    h("h2", { id: "dialog-title" }, title), fieldset, summary, footer, message);
  const dialog = h("dialog", { "aria-labelledby": "dialog-title" }, form);
  let planning = false;

  /** @param {string} [complaint] */
  function paint(complaint) {
    const change = unsettledChange(subject);
    const unknown = change?.state === "unknown";
    const text = change ? describe(change) : complaint;
    fieldset.disabled = Boolean(change);
    fieldset.hidden &&= Boolean(change);
    summary.hidden = fieldset.hidden || !preview;
    draw(summary, previewText());
    draw(footer,
      h("button", { class: danger ? "primary danger" : "primary", "aria-disabled": String(change?.state === "pending") },
        unknown ? "Try again" : action),
      button(change ? "Close" : "Cancel", () => dialog.close(), { "data-key": "close" }));
    draw(message, text && h("p", { class: "message", "data-tone": unknown ? "warn" : change ? "plain" : "bad" }, text));
    if (change) message.scrollIntoView({ block: "nearest" });
  }

  function previewText() {
    try {
      return preview?.();
    } catch (error) {
      if (error instanceof Mistake) return error.message;
      throw error;
    }
  }

  /** @param {string | undefined} complaint @param {string} [field] */
  function complain(complaint, field) {
    paint(complaint);
    const input = form.elements.namedItem(field ?? "") ?? fieldset.querySelector("input");
    input?.closest("details")?.setAttribute("open", "");
    input?.focus({ preventScroll: true });
    message.scrollIntoView({ block: "nearest" });
  }

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    const change = unsettledChange(subject);
    if (change?.state === "unknown") return send(shop.secret, change);
    if (change || planning) return;
    planning = true;
    try {
      const planned = await plan();
      if (!dialog.open) return;
      footer.firstChild.focus(); // The fields are about to be disabled.
      start(shop.secret, subject, planned);
    } catch (error) {
      complain(explain(error), error instanceof Mistake ? error.field : undefined);
    } finally {
      planning = false;
    }
  }

  onChange(closing.signal, (change) => {
    if (change.subject !== subject || !dialog.open) return;
    if (change.state === "done") {
      dialog.close();
      after?.(change.answer);
    } else if (change.state === "refused") {
      dismiss(change);
      complain(change.message, change.problem?.body.field);
    } else if (change.state) {
      paint();
    }
  });
  dialog.onclose = () => {
    closing.abort();
    dialog.remove();
  };
  document.body.append(dialog);
  paint();
  dialog.showModal();
  if (danger && !fieldset.querySelector("input")) footer.lastChild.focus();
}
