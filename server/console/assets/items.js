// Stock left per item, with adding stock and pausing.

import { ifFound } from "./api.js";
import { byId, latest, notify, number, onSearch, openChange, partsOf, report, show, showRows } from "./dom.js";

const PAGE_SIZE = 25;
const LIST_LAG_MS = 1500;
const LOW_SHARE = 0.15;

/** @param {import("./api.js").Shop} shop */
export function itemsPanel(shop) {
  let search = "";
  /** The cursor of each page up to the one shown. @type {string[]} */
  let cursors = [""];
  /** The list may lag a second, so an item that was just changed shows as its answer had it. @type {Map<string, any>} */
  const changed = new Map();

  async function load() {
    const cursor = cursors.at(-1);
    const [exact, page] = await Promise.all([
      search && !cursor ? ifFound(shop(["items", search])) : [],
      shop(["items"], { query: { product: search, limit: PAGE_SIZE, cursor } }),
    ]);
    return { items: [...exact, ...page.data.filter((/** @type {any} */ item) => item.sku !== exact[0]?.sku)], next: page.next };
  }

  const refresh = latest(load, ({ items, next }) => {
    showRows(byId("items"), "item-row", items.map((item) => changed.get(item.sku) ?? item), (item) => item.sku, (row, item) => {
      showItem(row, item);
      row.add.onclick = () => addStock(item);
      row.pause.onclick = () => setActive(item.sku, !item.active).catch(report);
    });
    byId("pages").hidden = !next && cursors.length === 1;
    offerPage(byId("previous"), cursors.length > 1 && cursors.slice(0, -1));
    offerPage(byId("next"), next && [...cursors, next]);
  });

  /** A disabled button would drop the focus. @param {HTMLElement} button @param {string[] | false} target */
  function offerPage(button, target) {
    button.ariaDisabled = String(!target);
    button.onclick = () => target && turnTo(target);
  }

  /** @param {string[]} target */
  function turnTo(target) {
    cursors = target;
    refresh().catch(report);
  }

  /** @param {any} item */
  function remember(item) {
    changed.set(item.sku, item);
    setTimeout(() => changed.get(item.sku) === item && changed.delete(item.sku), LIST_LAG_MS);
    refresh().catch(report);
  }

  /** @param {any} item */
  function addStock({ sku, name }) {
    show(partsOf(byId("stock-dialog")).name, name);
    openChange(byId("stock-dialog"), async ({ add, reason }, idempotencyKey) => {
      const body = { add: add.valueAsNumber, reason: reason.value || null };
      const item = await shop(["items", sku, "stock"], { method: "POST", body, idempotencyKey });
      remember(item);
      return `${name} now has ${number(item.available)} left.`;
    });
  }

  /** A save replaces the whole item, so it starts from a fresh read. @param {string} sku @param {boolean} active */
  async function setActive(sku, active) {
    const item = await shop(["items", sku], { method: "PUT", body: { ...(await shop(["items", sku])), active } });
    remember(item);
    notify(`${item.name} is ${active ? "no longer " : ""}paused.`);
  }

  onSearch(byId("find-item"), (text) => {
    search = text;
    turnTo([""]);
  });
  return refresh;
}

/** @param {import("./dom.js").Parts} row @param {any} item */
function showItem(row, item) {
  const share = item.unlimited ? 1 : item.available / (item.available + item.held + item.sold || 1);
  show(row.name, item.name);
  show(row.sku, item.sku);
  show(row.state, ...stateOf(item));
  show(row.left, item.unlimited ? "Unlimited" : `${number(item.available)} left`);
  show(row.gone, `${item.held ? `· ${number(item.held)} held ` : ""}· ${number(item.sold)} sold`);
  show(row.pause, item.active ? "Pause" : "Resume");
  row.share.value = share;
  row.share.hidden = row.add.hidden = item.unlimited;
  row.share.dataset.tone = share < LOW_SHARE ? "warn" : "";
  for (const button of [row.add, row.pause]) button.ariaLabel = `${button.textContent}: ${item.name}`;
}

/** @param {any} item @returns {[string, import("./dom.js").Tone]} */
function stateOf(item) {
  if (!item.active) return ["paused", "warn"];
  if (item.available === 0) return ["sold out", "bad"];
  return [item.purchasable ? "" : "outside its sale times", "plain"];
}
