// Signs in, and keeps each panel of the chosen shop up to date.

import { call, shopAt } from "./api.js";
import { byId, onSubmit, show } from "./dom.js";
import { healthPanel, webhooksPanel } from "./health.js";
import { itemsPanel } from "./items.js";
import { ordersPanel } from "./orders.js";
import { rankingPanel, ratePanel } from "./sales.js";

const REFRESH_MS = 1000;
const SHOPS_REFRESH_MS = 3000;
const STORED_KEY = "till-key";

/** Each sets its part of the page up for a shop, and returns the function that refreshes it. */
const panels = {
  Health: healthPanel, Sales: ratePanel, "Best sellers": rankingPanel, Stock: itemsPanel, Orders: ordersPanel, Webhooks: webhooksPanel,
};

let watching = new AbortController();
let shopsTimer = 0;

/** @param {string} key */
async function signIn(key) {
  const { shops } = await call(key, ["status"]);
  sessionStorage.setItem(STORED_KEY, key);
  const picker = byId("shop");
  picker.replaceChildren();
  picker.onchange = () => watch(key, picker.value);
  showView("no-shops");
  offerShops(key, shops);
  picker.focus();
  const timer = setInterval(async () => {
    const status = document.hidden ? undefined : await call(key, ["status"]).catch(() => {}); // The panels report failures.
    if (status && timer === shopsTimer) offerShops(key, status.shops);
  }, SHOPS_REFRESH_MS);
  shopsTimer = timer;
}

/**
 * Lists the shops if there are new ones, and opens one if none is open.
 * @param {string} key @param {{id: string}[]} shops
 */
function offerShops(key, shops) {
  const picker = byId("shop");
  if (shops.length <= picker.length) return;
  const open = picker.value;
  picker.replaceChildren(...shops.map(({ id }) => new Option(id, id, false, id === (open || location.hash.slice(1)))));
  showView("dashboard");
  if (picker.value !== open) watch(key, picker.value);
}

/** @param {string} reason */
function signOut(reason) {
  watching.abort();
  clearInterval(shopsTimer);
  shopsTimer = 0;
  sessionStorage.removeItem(STORED_KEY);
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  clearDashboard();
  showView("sign-in");
  const form = byId("sign-in");
  form.reset();
  show(form.querySelector(".error"), reason);
  form.elements.key.focus();
}

/** @param {string} view */
function showView(view) {
  for (const id of ["sign-in", "no-shops", "dashboard"]) byId(id).hidden = id !== view;
  byId("session").hidden = view === "sign-in";
}

function clearDashboard() {
  document.querySelectorAll("#dashboard .rows, #trouble").forEach((list) => list.replaceChildren());
  document.querySelectorAll(".tiles dd, #rate").forEach((figure) => figure.replaceChildren("–"));
}

/**
 * Each panel has its own loop: with one store down, the others go on.
 * @param {string} key @param {string} id
 */
function watch(key, id) {
  watching.abort();
  watching = new AbortController();
  const { signal } = watching;
  history.replaceState(null, "", `#${id}`);
  document.title = `${id} · till`;
  clearDashboard();
  /** @type {Map<string, string>} */
  const troubles = new Map();
  Object.entries(panels).forEach(async ([name, panel]) => {
    const refresh = panel(shopAt(key, id, signal));
    while (!signal.aborted) {
      const pause = new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
      const problem = document.hidden ? undefined : await refresh().catch((error) => error);
      if (signal.aborted) return;
      if (problem?.status === 401) return signOut("That key is no longer accepted.");
      if (problem) troubles.set(name, problem.message);
      else troubles.delete(name);
      show(byId("trouble"), troubles.size ? `Not up to date: ${[...troubles.keys()].sort().join(", ")}. ${[...troubles.values()][0]}` : "");
      await pause;
    }
  });
}

onSubmit(byId("sign-in"), ({ key }) => signIn(key.value.trim()).catch((problem) => {
  throw problem.status === 401 ? new Error("That key is not accepted.") : problem;
}));
byId("sign-out").onclick = () => signOut("");

const storedKey = sessionStorage.getItem(STORED_KEY);
if (storedKey) signIn(storedKey).catch((problem) => signOut(problem.message));
else signOut("");
