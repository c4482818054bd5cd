// What only this client has. The cases that it shares with the Go client are in client/retry_table_test.go.
import assert from "node:assert/strict";
import { getEventListeners, once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { metaOf, UnknownOutcomeError } from "till-client";
import { connect, crowd, loseAnswer, openShop, overWire, shoes, sold, url } from "./support.js";

async function listening(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { server, address: `http://127.0.0.1:${server.address().port}` };
}

test("waits grow until the signal is aborted, and the error's key finishes the order", async () => {
  const direct = await openShop();
  const [waits, stop] = [[], new AbortController()];
  const { shop } = overWire(direct, (n, send) => loseAnswer(send), { onRetry: (failure, waitMs) => waits.push(waitMs) === 4 && stop.abort() });

  const error = await shop.placeOrder(shoes("ana"), { signal: stop.signal }).catch((thrown) => thrown);
  assert(error instanceof UnknownOutcomeError);
  assert.equal(error.cause, stop.signal.reason);
  assert(waits.length === 4 && waits[3] > 4 * waits[0], `waited ${waits}`);
  assert(metaOf(await direct.placeOrder(shoes("ana"), { idempotencyKey: error.idempotencyKey })).replayed);

  await assert.rejects(shop.placeOrder(shoes("ben"), { signal: stop.signal }), (thrown) => thrown === stop.signal.reason);
  assert.equal(await sold(direct), 1);
});

test("every write that takes a key gets one, and keeps it", async () => {
  const direct = await openShop(10);
  const { id } = await direct.placeOrder(shoes("ana", 5));
  const { shop } = overWire(direct, (n, send) => (n % 2 === 0 ? loseAnswer(send) : send()));
  assert(metaOf(await shop.refundOrder(id, { lines: [{ sku: "shoe", quantity: 2 }] })).replayed);
  assert.equal((await shop.adjustStock("shoe", { add: 100 })).available, 107);
  assert.equal((await shop.adjustPoints("ana", { amount: 7 })).points, 7);
  assert.equal((await shop.createItem("cap", { name: "Cap", price: 1 })).sku, "cap");
  await shop.deleteItem("cap");
});

test("a call that never connected is in no doubt, and even a new key goes to the next server", async () => {
  const { id } = await openShop();
  const { server, address: dead } = await listening();
  await once(server.close(), "close");
  await assert.rejects(connect({ urls: [dead], retryForMs: 100 }).shop(id).placeOrder(shoes("ana")), { name: "UnavailableError", message: /ECONNREFUSED/ });

  const tried = [];
  const deadAtFirst = (address, init) => fetch(tried.push(address) === 1 ? address.replace(url, dead) : address, init);
  assert((await connect({ fetch: deadAtFirst }).shop(id).createKey({ scope: "read" })).secret);
  assert.equal(tried.length, 2);
});

test("https to a server that speaks none is not retried", async () => {
  const { server, address } = await listening();
  const retried = [];
  const till = connect({ urls: [address.replace("http", "https")], retryForMs: 1000, onRetry: (failure) => retried.push(failure) });
  await assert.rejects(till.getHealth(), { name: "UnavailableError" }).finally(() => server.close());
  assert.deepEqual(retried, []);
});

test("callers with short deadlines leave a server that hangs", async () => {
  const asked = [];
  async function hang(address, { signal }) {
    asked.push(new URL(address).pathname);
    await once(signal, "abort");
    throw signal.reason;
  }
  const till = connect({ urls: [`${url}/one`, `${url}/two`], fetch: hang });
  for (let i = 0; i < 2; i++) await assert.rejects(till.getHealth({ signal: AbortSignal.timeout(10) }), { name: "TimeoutError" });
  assert.deepEqual(asked.sort(), ["/one/healthz", "/two/healthz"]);
});

test("a callback that throws does not end the call", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const { shop } = overWire(await openShop(), (n, send) => (n === 0 ? loseAnswer(send) : send()), { onRetry: () => assert.fail("a bug") });
  assert.equal((await shop.placeOrder(shoes("ana"))).status, "confirmed");
  assert.equal(logged.mock.callCount(), 1);
});

test("a crowd can share one signal", async () => {
  const [shop, { signal }] = [await openShop(), new AbortController()];
  const orders = crowd(100).map((order) => shop.placeOrder(order, { signal }));
  assert.equal(getEventListeners(signal, "abort").length, 1);
  await Promise.all(orders);
});
