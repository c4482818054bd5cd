import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { verifyWebhook, WebhookVerificationError } from "till-client";
import { collect, crowd, openShop, overWire, refusal, shoes } from "./support.js";

test("a list is fetched page by page as it is read", async () => {
  const direct = await openShop();
  await direct.placeOrders(crowd(1200));
  const { shop, requests } = overWire(direct);
  assert.equal(new Set((await collect(shop.listOrders())).map(({ id }) => id)).size, 1200);
  assert.equal((await collect(shop.listOrders({ limit: 1001 }))).length, 1001);
  await shop.listOrders().next();
  assert.deepEqual(requests.map(({ url }) => url.searchParams.get("limit")), ["1000", "1000", "1000", "1", "1000"]);
  assert.deepEqual((await collect(shop.listEvents({ follow: true, limit: 1201 }))).map(({ seq }) => seq), Array.from({ length: 1201 }, (_, i) => i + 1));
});

test("the feed ends at its end, or follows until it is aborted", async () => {
  const [shop, stop] = [await openShop(), new AbortController()];
  const [{ seq, history }] = await collect(shop.listEvents({ follow: true, limit: 1 }));
  assert.deepEqual(await collect(shop.listEvents({ after: seq, history })), []);

  const feed = shop.listEvents({ after: seq, history, follow: true, signal: stop.signal });
  const [{ value: event }, order] = await Promise.all([feed.next(), shop.placeOrder(shoes("ana"))]);
  assert.deepEqual([event.type, event.data.id], ["order.confirmed", order.id]);
  const next = feed.next();
  stop.abort();
  await assert.rejects(next, { name: "AbortError" });
});

test("the feed notices that its shop is now another of the same id", async () => {
  const shop = await openShop();
  const feed = shop.listEvents({ follow: true });
  const { value: { seq, history } } = await feed.next();

  await shop.deleteShop({ confirm: shop.id });
  while (await shop.createShop().then(() => false, ({ code }) => code === "in_use")) await sleep(50);
  for (const sku of ["cap", "mug"]) await shop.saveItem(sku, { name: sku, price: 1 });

  await assert.rejects(feed.next(), refusal("history_changed"));
  await assert.rejects(collect(shop.listEvents({ after: seq, history })), refusal("history_changed"));
  assert.equal((await collect(shop.listEvents({ after: 0, history, follow: true, limit: 2 }))).length, 2);
});

for (const batch of [null, 10]) {
  test(`a webhook with a batch of ${batch} is verified`, async (t) => {
    const shop = await openShop();
    const endpoint = createServer().listen(0, "127.0.0.1");
    t.after(() => endpoint.close().closeAllConnections());
    await once(endpoint, "listening");
    const delivery = once(endpoint, "request");
    const { id, secret } = await shop.createWebhook({ url: `http://127.0.0.1:${endpoint.address().port}`, after: 0, batch });
    const [request, response] = await delivery;
    const body = await buffer(request);
    response.end();

    const events = await collect(shop.listEvents({ follow: true, limit: 1 }));
    assert.deepEqual(verifyWebhook(secret, body, request.headers), events);
    assert.deepEqual(verifyWebhook(secret, String(body), new Headers(request.headers)), events);
    assert.throws(() => verifyWebhook(secret, String(body).replace("Shoe", "Boot"), request.headers), WebhookVerificationError);
    assert.throws(() => verifyWebhook(secret, body, {}), WebhookVerificationError);
    const rotated = await shop.rotateWebhookSecret(id);
    assert.throws(() => verifyWebhook(rotated.secret, body, request.headers), WebhookVerificationError);
    await shop.deleteWebhook(id);
  });
}
