// Making and revoking a key.

import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { checkField, choiceField, textField, valuesOf } from "./fields.js";
import { locationFields } from "./locations.js";
import { focusOnSecret } from "./tray.js";
import { own, remark } from "./widgets.js";

/** @typedef {import("./shop.js").Shop} Shop */
/** @typedef {import("./types.js").Key} Key */

/**
 * A shop's keys, or the service's.
 * @typedef {{path: string[], ofShop?: boolean, scopes: [scope: string, words: string][]}} Keyring
 */

/** @param {Key} key */
export const keyName = ({ name, id }) => name ?? `key ${id}`;

/** @param {Shop} shop @param {Keyring} keyring */
export function openNewKey(shop, { path, scopes, ofShop }) {
  const fields = [
    textField("name", "Name", { required: true, placeholder: "Such as web checkout", hint: "It stays in the trail for ever, so name no person." }),
    choiceField("scope", "Scope", [["", "Choose…"], ...scopes], { required: true, hint: "Each may also do all that is above it." }),
    ...(ofShop ? locationFields(shop, "Only at", "Every location", { hint: "A branch's key sees only its own orders and stock." }) : []),
  ];
  openDialog(shop, {
    subject: "new key",
    title: "New key",
    content: fields.map((field) => field.element),
    action: "Create",
    plan() {
      const body = valuesOf(fields);
      return {
        title: `Making the key ${body.name} (if it is listed, revoke it: its secret cannot be shown again)`,
        request: { method: "POST", path, body },
        outcome: ["secretMade", body.name],
      };
    },
    after: focusOnSecret,
  });
}

/** @param {Shop} shop @param {Keyring} keyring @param {Key} key */
export function openRevokeKey(shop, { path }, key) {
  const name = keyName(key);
  const keep = checkField("keep", "It has not leaked: leave what was made with it");
  openDialog(shop, {
    subject: `key ${key.id}`,
    title: ["Revoke ", own(name), "?"],
    content: [
      key.id === shop.key.id && remark("warn", "You are signed in with this key, and will be signed out."),
      h("ul", {},
        h("li", {}, "Whatever uses it stops working. This cannot be undone."),
        h("li", {}, "Keys that were made with it are suspended, and webhooks that any of them made or changed are paused. You can resume those.")),
      keep.element,
    ],
    action: "Revoke",
    danger: true,
    plan: () => ({
      title: `Revoking ${name}`,
      request: { method: "DELETE", path: [...path, key.id], query: { keep: keep.read() } },
      outcome: ["keyRevoked", name],
    }),
  });
}
