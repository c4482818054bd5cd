// A dialog that makes one change. While its subject has an unsettled change, it shows that one and sends no other.

import { describe, dismiss, mayRetry, onChange, send, start, unsettledChange } from "./changes.js";
import { draw, focusOnPage, h } from "./dom.js";
import { explain } from "./explain.js";
import { Mistake } from "./fields.js";
import { poll } from "./poll.js";
import { EVERY } from "./view.js";
import { button } from "./widgets.js";

/** @typedef {import("./changes.js").Plan} Plan */

/**
 * @typedef {object} Options
 * @property {string} subject What it changes within the shop.
 * @property {import("./dom.js").Content} title
 * @property {import("./dom.js").Content} content
 * @property {string} action The main button's label.
 * @property {boolean} [danger]
 * @property {import("./basis.js").Basis<any>} [basis] What its figures rest on.
 * @property {string} [ifChanged] What to do if that has changed, when there is more to it than looking again.
 * @property {() => import("./dom.js").Content} [preview] What would happen, shown as the operator types. May throw a Mistake.
 * @property {() => Plan | Promise<Plan>} plan May throw a Mistake.
 * @property {(answer: any) => void} [after] Runs if the dialog is still open when the change is done.
 */

export function closeDialog() {
  document.querySelector("dialog")?.close();
}

/** @param {import("./shop.js").Shop} shop @param {Options} options */
export function openDialog(shop, { title, content, action, danger, basis, preview, plan, after, ...options }) {
  const { ifChanged = `Nothing was done. To go ahead, press “${action}” again.` } = options;
  const subject = `${shop.id} ${options.subject}`;
  const closing = new AbortController();
  const fieldset = h("fieldset", { hidden: Boolean(unsettledChange(subject)) }, content);
  const summary = h("output", { hidden: true });
  const footer = h("footer");
  const message = h("div", { id: "dialog-message", role: "alert" });
  const form = h("form", { novalidate: true, onsubmit: submit, oninput: () => complain() },
    h("h2", { id: "dialog-title" }, title), h("div", { class: "scrolling", hidden: fieldset.hidden }, fieldset), summary, footer, message);
  const dialog = h("dialog", { "aria-labelledby": "dialog-title" }, form);
  let checking = false;
  /** @type {string | undefined} */
  let complaint;

  function paint() {
    const change = unsettledChange(subject);
    const unknown = change?.state === "unknown";
    const text = change ? describe(change) : checking ? "Checking…" : complaint;
    const news = change ? [] : basis?.news() ?? [];
    fieldset.disabled = Boolean(change);
    fieldset.parentNode.hidden = fieldset.hidden &&= Boolean(change);
    summary.hidden = Boolean(change) || !preview;
    draw(summary, previewText());
    draw(footer,
      unknown && !mayRetry(change)
        ? button("Forget it", () => dismiss(change))
        : h("button", { class: danger ? "primary danger" : "primary", "aria-disabled": String(checking || change?.state === "pending") },
          unknown ? "Try again" : action),
      button(change ? "Close" : "Cancel", () => dialog.close(), { "data-key": "close" }));
    draw(message,
      news.length > 0 && h("p", { class: "message", "data-key": "news", "data-tone": "warn" }, `Changed since you opened this: ${news.join(" ")}`),
      text && h("p", { class: "message", "data-tone": unknown ? "warn" : change || checking ? "plain" : "bad" }, text));
  }

  function previewText() {
    try {
      return preview?.();
    } catch (error) {
      if (error instanceof Mistake) return error.message;
      throw error;
    }
  }

  /** With no complaint, it takes the last one back. @param {string} [text] @param {string} [field] */
  function complain(text, field) {
    for (const input of form.querySelectorAll("[aria-invalid]")) ["aria-invalid", "aria-describedby"].forEach((name) => input.removeAttribute(name));
    complaint = text;
    paint();
    if (!text) return;
    const blamed = form.elements.namedItem(field?.split(/[.[]/)[0] ?? "");
    blamed?.setAttribute("aria-invalid", "true");
    blamed?.setAttribute("aria-describedby", message.id);
    const input = blamed ?? fieldset.querySelector("input");
    input?.closest("details")?.setAttribute("open", "");
    input?.focus({ preventScroll: true });
    message.scrollIntoView({ block: "nearest" });
    blamed?.closest("label, div").scrollIntoView({ block: "nearest" });
  }

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    const change = unsettledChange(subject);
    if (change?.state === "unknown") return send(change);
    if (change || checking) return;
    try {
      const planned = await checkedPlan();
      if (!dialog.open) return;
      footer.firstChild.focus(); // The fields are about to be disabled.
      start(shop, subject, planned);
    } catch (error) {
      complain(explain(error), error instanceof Mistake ? error.field : undefined);
    }
  }

  async function checkedPlan() {
    checking = true;
    try {
      complain();
      const planned = await plan();
      await basis?.renew();
      if (basis?.accept()) throw new Mistake(ifChanged);
      return planned;
    } finally {
      checking = false;
    }
  }

  /** @param {import("./changes.js").Change} change */
  async function showRefusal(change) {
    const { code = "", field } = change.problem?.body ?? {};
    checking = true;
    dismiss(change);
    await basis?.renew().then(() => basis.accept(), () => {}); // The refusal then has to speak for itself.
    checking = false;
    complain(inWordsOf(form, change.message ?? "", change.problem?.message), change.blames?.[code] ?? (code.startsWith("location_") ? "location" : field));
  }

  onChange(closing.signal, (change) => {
    if (change.subject !== subject || !dialog.open) return;
    if (change.state === "done") {
      dialog.close();
      after?.(change.answer);
    } else if (change.state === "refused") {
      showRefusal(change);
    } else {
      paint();
      message.scrollIntoView({ block: "nearest" });
    }
  });
  dialog.onclose = () => {
    closing.abort();
    dialog.remove();
    if (document.activeElement === document.body) focusOnPage(); // The button that opened it has gone.
  };
  document.body.append(dialog);
  paint();
  dialog.showModal();
  (fieldset.querySelector(":is(input, select):enabled") ?? (danger ? footer.lastChild : footer.firstChild)).focus();
  if (basis) poll(closing.signal, EVERY.often, () => basis.renew(), paint);
}

/**
 * Where a text quotes the server, puts the form's labels in place of the API's names.
 * @param {HTMLFormElement} form @param {string} text @param {string} [detail] What the server said.
 */
function inWordsOf(form, text, detail) {
  if (!detail || !text.includes(detail)) return text;
  return text.replace(/\b[a-z]+(?:_[a-z]+)+\b|(?<=: )[a-z]+\b/g, (name) => {
    const label = form.querySelector(`label[data-key="${name}"] bdi`)?.textContent;
    return label ? `“${label}”` : name.replaceAll("_", " ");
  });
}
