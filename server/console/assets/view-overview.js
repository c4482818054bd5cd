// A shop at a glance.

import { h } from "./dom.js";
import { count, number } from "./format.js";
import { itemRow } from "./item-rows.js";
import { orderRow, steadyList } from "./order-rows.js";
import { watchOrphans } from "./overview-orphans.js";
import { watchRanking, watchSales } from "./overview-sales.js";
import { setupCard } from "./overview-setup.js";
import { watchWebhooks } from "./overview-webhooks.js";
import { isNearCap, sellingOf } from "./selling.js";
import { EVERY } from "./view.js";
import { card, columns, link, loaded, rows, tile, tiles } from "./widgets.js";

const ROWS = 6;

/** @type {import("./view.js").Opener} */
export function overviewView(view) {
  const { shop } = view;
  const sales = watchSales(view);
  const ranking = watchRanking(view);
  const webhooks = shop.allowsEverywhere("manage") ? watchWebhooks(view) : undefined;
  const orphans = watchOrphans(view);
  const steady = steadyList();
  /** @type {import("./poll.js").Source<import("./types.js").Page<import("./types.js").Item>>} */
  const items = view.watch("stock", EVERY.often, () => shop.get(["items"], { limit: ROWS }));
  /** @type {import("./poll.js").Source<import("./types.js").Page<import("./types.js").Order>>} */
  const orders = view.watch("orders", EVERY.often, () => steady.load(() => shop.get(["orders"], { limit: ROWS })));
  return () => [
    h("h1", { class: "unseen", tabindex: -1 }, "Overview"),
    items.data?.data.length === 0 && shop.canCreate && setupCard(shop),
    tiles(sales.tile(), !shop.key.location && healthTiles(view), webhooks?.tile()),
    columns(
      sales.card(),
      ranking(),
      card({ id: "items", title: "Stock", wide: true, aside: link(shop.address(["items"]), "All items") },
        loaded(items, ({ data }) => rows(data.map((item) => itemRow(shop, item)), "No items."))),
      card({ id: "orders", title: "Newest orders", aside: link(shop.address(["orders"]), "All orders") },
        steady.around(loaded(orders, ({ data }) => rows(data.map((order) => orderRow(shop, order)), "No orders."))))),
    webhooks?.card(),
    !shop.key.location && orphans(),
  ];
}

/** @param {import("./view.js").View} view */
function healthTiles({ shop, health, shopHealth }) {
  const { decider, tone } = sellingOf(health, shop.id);
  const stale = health.problem;
  const mode = shopHealth && `${shopHealth.durability} shop, epoch ${shopHealth.epoch}`;
  return [
    tile({ id: "decider", title: "Decided by", value: decider, tone, detail: mode }),
    tile({
      id: "lag", title: "Outbox lag", stale,
      ...(shopHealth && {
        value: count(shopHealth.outbox_lag, "event"),
        tone: isNearCap(shopHealth) ? "bad" : undefined,
        detail: `not yet in the ledger; selling stops at ${number(shopHealth.outbox_cap)}`,
      }),
    }),
  ];
}
