import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { parse } from "yaml";
import { collect, connect, openShop, refusal, shoes } from "./support.js";

const { paths } = parse(readFileSync(new URL("../../../server/openapi.yaml", import.meta.url), "utf8"));

test("every route of the OpenAPI document has a method that calls it", async () => {
  for (const [path, item] of Object.entries(paths)) {
    for (const [verb, { operationId }] of Object.entries(item).filter(([name]) => name !== "parameters")) {
      let sent;
      const till = connect({ retryForMs: 0, fetch: (url, { method }) => Promise.reject(new Error(sent = `${method} ${new URL(url).pathname}`)) });
      const names = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
      const client = names[0] === "shop" ? till.shop(names.shift()) : till;
      assert.equal(typeof client[operationId], "function", `${verb} ${path} needs the method ${client.constructor.name}.${operationId}`);

      const body = { placeOrder: [shoes("ana")], placeOrders: [[shoes("ana"), shoes("ben")]] }[operationId] ?? [];
      const result = client[operationId](...names, ...body);
      await (result.next?.() ?? result).catch(() => {});
      assert.equal(sent, `${verb.toUpperCase()} ${path.replace(/[{}]/g, "")}`);
    }
  }
});

test("a shop's life, from its creation to its deletion", async () => {
  const till = connect();
  const shop = till.shop("tour");
  assert.equal((await shop.createShop({ currency: "EUR" })).currency_decimals, 2);
  assert.equal((await shop.changeShop({ earn_basis_points: 1000 })).earn_basis_points, 1000);

  await shop.createItem("shoe", { name: "Shoe", price: 100, initial_stock: 10 });
  await assert.rejects(shop.createItem("shoe", { name: "Other", price: 1 }), refusal("already_exists"));
  assert.equal((await shop.patchItem("shoe", { price: 200 })).price, 200);
  assert.equal((await shop.adjustStock("shoe", { add: 5 })).available, 15);
  assert.deepEqual((await shop.createItems({ items: [{ sku: "cap", name: "Cap", price: 5 }] })).data, [{ status: 201 }]);
  assert.equal(await shop.deleteItem("cap"), undefined);

  await shop.createCoupon("TEN", { percent_off: 5 });
  await assert.rejects(shop.createCoupon("TEN", { percent_off: 99 }), refusal("already_exists"));
  await shop.saveCoupon("TEN", { percent_off: 10 });
  assert.equal((await shop.patchCoupon("TEN", { max_uses: 3 })).percent_off, 10);

  const held = await shop.placeOrder({ ...shoes("ana", 2), coupon: "ten", hold_seconds: 60 });
  assert((await shop.extendOrder(held.id, { hold_seconds: 600 })).expires_at > held.expires_at);
  assert.equal((await shop.confirmOrder(held.id, { payment_reference: "ch_1" })).due, 360);
  await assert.rejects(shop.cancelOrder(held.id), (error) => error.problem.order_status === "confirmed" && error.requestId.length > 0);
  assert.equal((await shop.refundOrder(held.id, { lines: [{ sku: "shoe", quantity: 1 }] })).refunds[0].amount, 180);
  assert.deepEqual((await shop.getRanking({ period: "today" })).data.map(({ units }) => units), [1]);
  assert.equal((await shop.cancelOrder(held.id, { if_status: "confirmed" })).status, "refunded");

  assert.equal((await shop.adjustPoints("ana", { amount: 7 })).points, 7);
  await assert.rejects(shop.eraseCustomer("ana"), refusal("in_use"));
  assert((await shop.eraseCustomer("ana", { forfeit: true, expect: 7 })).alias);

  const manager = await shop.createKey({ scope: "manage" });
  const child = await connect({ key: manager.secret }).shop("tour").createKey({ scope: "read" });
  assert.deepEqual(await shop.deleteKey(manager.id), { keys: [child.id], webhooks: [] });
  assert.equal((await shop.resumeKey(child.id)).status, "active");
  assert.deepEqual(await till.deleteServiceKey((await till.createServiceKey({ scope: "metrics" })).id), { keys: [], webhooks: [] });
  assert.equal((await collect(shop.listShopTrail({ limit: 1 })))[0].action, "key.resumed");

  const steps = [];
  assert.equal((await shop.rebuildShop({}, { onProgress: ({ step }) => steps.push(step) })).id, "tour");
  assert(steps.includes("load"));
  assert.deepEqual((await shop.auditShop()).differences, []);
  assert.match(await till.getMetrics(), /^till_/m);

  await assert.rejects(shop.deleteShop({ confirm: "another" }), refusal("invalid_request"));
  await shop.deleteShop({ confirm: "tour" });
  await assert.rejects(shop.getShop(), refusal("shop_not_found"));
});

test("a chain's branches, whose till is refused another's order within a batch", async () => {
  const shop = await openShop();
  await shop.saveItem("bun", { name: "Bun", price: 30, by_location: true });
  for (const id of ["north", "south"]) await shop.saveLocation(id, { name: id });
  assert.deepEqual(await collect(shop.listLocations()), [await shop.getLocation("north"), await shop.getLocation("south")]);
  assert.equal((await shop.overrideItem("bun", "north", { price: 40 })).price, 40);
  await shop.adjustStock("bun", { add: 5, location: "north" });

  const north = connect({ key: (await shop.createKey({ scope: "sell", location: "north" })).secret }).shop(shop.id);
  const buns = { ...shoes("ana"), lines: [{ sku: "bun", quantity: 2 }] };
  const results = await north.placeOrders([buns, { ...buns, location: "south" }, shoes("ben")]);
  assert.deepEqual(results.map(({ order, error }) => order?.total ?? error.code), [80, "forbidden", 10]);

  assert.deepEqual((await collect(shop.listItemLocations("bun"))).map(({ available }) => available), [3, 0]);
  assert.deepEqual((await collect(shop.listRanking({ location: "north" }))).map(({ sku }) => sku), ["bun", "shoe"]);
  assert.deepEqual((await collect(shop.listSales({ group_by: "sku" }))).map(({ units }) => units), [2, 1]);
});
