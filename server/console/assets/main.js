// Signs in and out. Only a key that till refuses is forgotten; any other failure is tried again.

import { call, Problem } from "./api.js";
import { allChanges, dismiss, isUnsettled } from "./changes.js";
import { byId, h } from "./dom.js";
import { ignoreSecondPresses } from "./double-click.js";
import { explain } from "./explain.js";
import { count } from "./format.js";
import { poll } from "./poll.js";
import { runSession } from "./session.js";
import { SCOPES } from "./shop.js";
import { showTrouble } from "./tray.js";
import { EVERY } from "./view.js";

const STORED_KEY = "till-key";

let signingIn = new AbortController();

/** @param {string} secret */
function signIn(secret) {
  signingIn.abort();
  signingIn = new AbortController();
  showTrouble("plain", "Signing in…");
  const key = poll(signingIn.signal, EVERY.often, () => call(secret, { path: ["key"] }), () => {
    if (key.problem && !(key.problem instanceof Problem && key.problem.status === 401)) {
      return showTrouble("bad", explain(key.problem), "Trying again…");
    }
    signingIn.abort();
    showTrouble("plain");
    if (key.problem) return askForKey(explain(key.problem));
    if (!SCOPES.includes(key.data.scope)) return askForKey(`A ${key.data.scope} key cannot use the console. Use a read key, or a stronger one.`);
    sessionStorage.setItem(STORED_KEY, secret);
    runSession(secret, key.data, signOut);
  });
}

/** @param {string} [reason] Given if the key was refused. Either way, unsettled changes wait for the next key. */
function signOut(reason) {
  allChanges().filter((change) => !isUnsettled(change)).forEach(dismiss);
  if (!reason) history.replaceState(null, "", location.pathname);
  askForKey(reason);
}

/** @param {string} [reason] */
function askForKey(reason) {
  sessionStorage.removeItem(STORED_KEY);
  const input = h("input", { type: "password", autocomplete: "off", required: true, pattern: "[ -~]+" }); // What a header can hold.
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    signIn(input.value.trim());
  };
  const unsettled = allChanges().length;
  document.title = "till console";
  byId("view").replaceChildren(h("form", { id: "sign-in", class: "card", onsubmit },
    h("h1", {}, "Sign in"),
    h("label", {}, "Admin key, or a key of one shop or branch", input),
    h("p", { class: "quiet" }, "The key stays in this tab until you close it."),
    h("button", { class: "primary" }, "Sign in"),
    unsettled > 0 && h("p", { class: "message", "data-tone": "warn" },
      `${count(unsettled, "change")} had no outcome yet. Sign in again in this tab to learn what came of it.`),
    reason && h("p", { class: "message", role: "alert", "data-tone": "bad" }, reason)));
  input.focus();
}

ignoreSecondPresses();
const storedKey = sessionStorage.getItem(STORED_KEY);
if (storedKey) signIn(storedKey);
else askForKey();
