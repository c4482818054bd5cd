// Builds elements, and brings the page in line with them. A string only ever becomes a text node or an attribute.

/** @typedef {Node | string | number | false | null | undefined} Child False, null, undefined and "" are left out. */
/** @typedef {Child | Contents} Content */
/** @typedef {{[index: number]: Content, length: number}} Contents */

const SVG_TAGS = new Set(["svg", "path"]);
const HANDLERS = ["onclick", "onchange", "oninput", "onkeydown", "onpointerdown", "onpointermove", "onsubmit"];

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag @param {Record<string, unknown>} attributes Also any of HANDLERS. @param {...Content} content
 * @returns {any}
 */
export function h(tag, attributes = {}, ...content) {
  const element = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) Reflect.set(element, name, value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodesOf(content));
  return element;
}

/**
 * Makes the parent show the content. Elements that are there already are kept, matched by tag and
 * data-key, and with them the focus, the selection and whatever has been typed.
 * @param {HTMLElement} parent @param {...Content} content
 */
export function draw(parent, ...content) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const refuge = /** @type {HTMLElement | null} */ (focused.closest("section"));
  reconcile(parent, nodesOf(content));
  if (document.activeElement === focused) return;
  const target = [focused, refuge].find((element) => element?.isConnected);
  if (target) target.focus({ preventScroll: true });
  else focusOnPage();
}

/** For when the control that had the focus has gone. */
export function focusOnPage() {
  const start = document.querySelector("dialog[open] footer button:last-child") ?? document.querySelector("h1");
  /** @type {HTMLElement | null} */ (start)?.focus({ preventScroll: true });
}

/** @param {unknown} value */
const isPresent = (value) => value !== false && value !== null && value !== undefined;

/** @param {unknown[]} content @returns {Node[]} */
const nodesOf = (content) => content.flat(Infinity)
  .filter((child) => isPresent(child) && child !== "")
  .map((child) => (child instanceof Node ? child : new Text(String(child))));

/** @param {Node} node */
const identityOf = (node) => `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;

/** @param {Element} parent @param {Node[]} wanted */
function reconcile(parent, wanted) {
  const spare = Map.groupBy(parent.childNodes, identityOf);
  const children = wanted.map((node) => update(spare.get(identityOf(node))?.shift() ?? node, node));
  for (const node of [...spare.values()].flat()) node.remove();
  children.forEach((node, i) => parent.childNodes[i] === node || parent.insertBefore(node, parent.childNodes[i] ?? null));
}

/** @param {Node} node @param {Node} model */
function update(node, model) {
  if (node === model) return node;
  if (node instanceof Element && model instanceof Element) {
    // A control keeps what was typed or picked, unless the page itself now gives it another value.
    if (node instanceof HTMLInputElement && node.getAttribute("value") !== model.getAttribute("value")) node.value = model.getAttribute("value") ?? "";
    if (node instanceof HTMLOptionElement && model.hasAttribute("selected") && !node.defaultSelected) node.selected = true;
    for (const name of node.getAttributeNames()) if (!model.hasAttribute(name)) node.removeAttribute(name);
    for (const { name, value } of model.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
    for (const name of HANDLERS) Reflect.set(node, name, Reflect.get(model, name));
    reconcile(node, [...model.childNodes]);
  } else if (node.nodeValue !== model.nodeValue) {
    node.nodeValue = model.nodeValue;
  }
  return node;
}
