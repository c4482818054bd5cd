import assert from "node:assert/strict";
import { test } from "node:test";
import { metaOf, Till } from "till-client";
import { collect, openShop, overWire, refusal, shoes, url } from "./support.js";

test("awkward text arrives as it is, in a path, a query and a key", async () => {
  const shop = await openShop();
  for (const text of ["a/b?c#d&e+f", "100%", ' "quoted" \\ ', "café 한 🎫", "$&{sku}", "..."]) {
    assert.equal((await shop.saveItem(text, { name: "Odd", price: 1 })).sku, text);
    const order = await shop.placeOrder(shoes(text), { idempotencyKey: text });
    const [again] = await shop.placeOrders([{ ...shoes(text), idempotency_key: text }, shoes("another")]);
    assert.deepEqual([again.order.id, metaOf(order).replayed, metaOf(again.order).replayed], [order.id, false, true]);
    assert.deepEqual((await collect(shop.listOrders({ customer: text }))).map(({ id }) => id), [order.id]);
  }
});

test("what would arrive as something else is refused, and not sent", async () => {
  const { shop, requests } = overWire(await openShop());
  for (const call of [
    () => shop.deleteItem(".."),
    () => shop.getItem("."),
    () => shop.getOrder(undefined),
    () => shop.getCustomer("\ud800"),
    () => collect(shop.listOrders({ customer: "\ud800" })),
    () => shop.placeOrder(shoes("\udc00")),
    () => shop.placeOrder({ ...shoes("ana"), hold_seconds: NaN }),
    () => shop.patchItem("shoe", { ends_at: new Date("never") }),
    () => shop.placeOrder(shoes("ana"), { idempotencyKey: "line\nbreak" }),
    () => shop.createKey({ scope: "read" }, { idempotencyKey: "no safeguard" }),
  ]) {
    await assert.rejects(call, refusal("invalid_request"), String(call));
  }
  assert.deepEqual(requests, []);
});

test("an empty filter or key is not taken for none", async () => {
  const shop = await openShop();
  await assert.rejects(collect(shop.listOrders({ customer: "" })), refusal("invalid_request"));
  await assert.rejects(shop.placeOrder(shoes("ana"), { idempotencyKey: "" }), refusal("invalid_request"));
});

test("a bad configuration is refused at once, and a key is never shown", () => {
  for (const urls of [undefined, url, [], [undefined], ["localhost:8080"], [`${url}?x`], ["http://me:secret@127.0.0.1"]]) {
    assert.throws(() => new Till({ urls }), /^TypeError: urls must be/);
  }
  assert.throws(() => new Till({ urls: [url], key: "secret\n" }), ({ message }) => !message.includes("secret"));
  assert.throws(() => new Till({ urls: [url], attemptTimeoutMs: NaN }), RangeError);
  assert.throws(() => new Till({ urls: [url], retryForMs: -1 }), RangeError);
});
