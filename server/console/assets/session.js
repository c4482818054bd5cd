// While a key is signed in: opens the view that the address names, and says what is wrong.

import { addressOf, currentAddress } from "./address.js";
import { Problem } from "./api.js";
import { showBar } from "./bar.js";
import { onChange, sendAs } from "./changes.js";
import { openNewShop } from "./dialog-shop.js";
import { closeDialog } from "./dialog.js";
import { byId, draw, focusOnPage } from "./dom.js";
import { explain } from "./explain.js";
import { poll } from "./poll.js";
import { openView, SECTIONS } from "./sections.js";
import { CLOSED, loadHealth, sellingOf } from "./selling.js";
import { Shop } from "./shop.js";
import { showChanges, showTrouble } from "./tray.js";
import { EVERY, View } from "./view.js";
import { button, heading, note } from "./widgets.js";

const LIST_LAG_MS = 1200; // Lists may lag a change by a second.

/**
 * @param {string} secret @param {import("./types.js").Key} key
 * @param {(reason?: string) => void} ended Gets a reason unless the operator signed out.
 */
export function runSession(secret, key, ended) {
  const ending = new AbortController();
  const { signal } = ending;
  /** @type {import("./poll.js").Source<import("./types.js").Health>} */
  const health = poll(signal, EVERY.often, () => loadHealth(secret, key), () => (view ? paint() : navigate()));
  /** @type {View | undefined} */
  let view;
  /** @type {() => import("./dom.js").Content} */
  let describePage = () => (health.data?.postgres_up
    ? heading("There are no shops yet", null, button("New shop", () => openNewShop(new Shop("", secret, key)), { class: "primary" }))
    : note("Loading…"));

  function navigate() {
    const firstShop = key.shop ?? health.data?.shops[0]?.id;
    if (!currentAddress().shop && firstShop) history.replaceState(null, "", addressOf([firstShop]));
    const address = currentAddress();
    if (!address.shop) return paint();
    closeDialog();
    if (view?.shop.id === address.shop && view.address.section === address.section && view.address.id === address.id) return view.refilter(address);
    const keepFocusOnPicker = document.activeElement?.id === "shop";
    view?.close();
    view = new View(view?.shop.id === address.shop ? view.shop : new Shop(address.shop, secret, key), address, health, paint);
    describePage = openView(view);
    document.title = [SECTIONS.find(({ path }) => path === address.section)?.name, address.shop, "till"].filter(Boolean).join(" · ");
    byId("view").replaceChildren();
    paint();
    if (!keepFocusOnPicker) focusOnPage();
    scrollTo(0, 0);
  }

  function paint() {
    if (signal.aborted) return;
    if (health.problem instanceof Problem && health.problem.status === 401) return end("That key is no longer accepted.");
    const selling = view?.shop.isClosedHere ? CLOSED : sellingOf(health, view?.shop.id);
    showBar(view, selling, () => end());
    draw(byId("view"), describePage());
    const stale = [...view?.sources ?? []].filter(([, source]) => source.problem && source.data !== undefined);
    const problem = health.problem ?? stale[0]?.[1].problem;
    showTrouble(selling.tone === "bad" || health.problem ? "bad" : "warn",
      selling.advice ?? (problem !== undefined && explain(problem)),
      stale.length > 0 && `Not up to date: ${stale.map(([name]) => name).join(", ")}.`);
  }

  /** @param {string} [reason] */
  function end(reason) {
    ending.abort();
    view?.close();
    closeDialog();
    draw(byId("session"));
    showTrouble("plain");
    ended(reason);
  }

  sendAs({ secret, location: key.location });
  showChanges(signal);
  onChange(signal, ({ state }) => {
    if (state !== "done" && state !== "refused") return;
    view?.refresh();
    view?.shop.renewSettings().then(paint);
    setTimeout(() => view?.refresh(), LIST_LAG_MS);
  });
  addEventListener("hashchange", navigate, { signal });
  navigate();
}
