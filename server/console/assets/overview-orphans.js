// What a shop's orphans mean. They stay for ever, and only those of an async shop can have harmed anyone.

import { h } from "./dom.js";
import { count } from "./format.js";
import { card, pill } from "./widgets.js";

const MOST_READ = 1000;

/** @param {import("./view.js").View} view */
export function watchOrphans(view) {
  const { shop } = view;
  let countRead = 0;
  let anyAsync = false;

  /** A shop that is sync now may have been async when it got them. Only a manage key can look. */
  async function readDurabilities() {
    /** @type {import("./types.js").Page<{durability: string}>} */
    const { data } = await shop.get(["orphans"], { limit: MOST_READ });
    anyAsync = data.some(({ durability }) => durability === "async");
    view.paint();
  }

  return () => {
    const health = view.shopHealth;
    if (!health?.orphans) return null;
    if (health.orphans !== countRead && health.durability === "sync" && shop.allowsEverywhere("manage")) {
      countRead = health.orphans;
      readDurabilities().catch(() => {}); // The shop's own durability then has to do.
    }
    const harmless = health.durability === "sync" && !anyAsync;
    return card({ id: "orphans", title: count(health.orphans, "orphan"), aside: pill(harmless ? ["harmless", "plain"] : ["to look at", "warn"]) },
      h("p", {}, "An orphan is something that Redis decided and the ledger could not take. ", harmless
        ? "While a shop is sync, nobody is told of it and the request is run again, so there is nothing to do."
        : ["In an async shop, the customer may have been told that it worked. List them with ",
          h("code", {}, `till orphans --shop ${shop.id}`), ", and settle with those customers."]));
  };
}
