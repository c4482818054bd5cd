import assert from "node:assert/strict";
import { test } from "node:test";
import { metaOf } from "till-client";
import { connect, crowd, gate, loseAnswer, openShop, overWire, shoes, smallQueueUrl, sold } from "./support.js";

const FLIGHTS = 4;

/** Takes every flight, so that the orders placed next in this tick share a request. */
const takeFlights = (shop) => Promise.all(crowd(FLIGHTS).map((order) => shop.placeOrder(order)));

test("concurrent orders share a request, and each gets its own answer", async () => {
  const { shop, sizes } = overWire(await openShop(100));
  const first = takeFlights(shop);
  const results = await Promise.allSettled([shoes("ana"), shoes("ben", 1000), shoes(""), shoes("dee")].map((order) => shop.placeOrder(order)));
  await first;
  assert.deepEqual(results.map(({ value, reason }) => value?.customer ?? reason.code), ["ana", "sold_out", "invalid_request", "dee"]);
  assert.deepEqual(sizes(), [1, 1, 1, 1, 4]);
});

test("an order that a batch cannot carry goes alone, and spoils nothing", async () => {
  const direct = await openShop();
  const old = await direct.placeOrder(shoes("ana"));
  const exchange = { ...shoes("ana"), replaces: { order_id: old.id, lines: old.lines.map(({ sku }) => ({ sku, quantity: 1 })) } };
  const huge = { ...shoes("ben"), reference: "x".repeat(70_000) };
  const results = await direct.placeOrders([shoes("a"), exchange, shoes("b"), {}, shoes("c"), huge, shoes("d"), { colour: "red" }, shoes("\ud800")]);
  assert.deepEqual(results.map(({ order, error }) => order?.customer ?? error.code),
    ["a", "ana", "b", "invalid_request", "c", "too_large", "d", "invalid_request", "invalid_request"]);
});

test("batching can be turned off", async () => {
  const { shop, sizes } = overWire(await openShop(), undefined, { batching: false });
  await Promise.all(crowd(10).map((order) => shop.placeOrder(order)));
  assert.deepEqual(sizes(), Array(10).fill(1));
});

test("a busy shop does not hold up another", async () => {
  const [held, other] = [gate(), await openShop()];
  const { till, shop } = overWire(await openShop(), (n, send) => (n < FLIGHTS ? held.opened.then(send) : send()));
  const stuck = takeFlights(shop);
  assert.equal((await till.shop(other.id).placeOrder(shoes("ana"))).status, "confirmed");
  held.open();
  await stuck;
});

test("an order that is aborted while it waits is never sent", async () => {
  const { shop, sizes } = overWire(await openShop());
  const [first, stop] = [takeFlights(shop), new AbortController()];
  const withdrawn = shop.placeOrder(shoes("ana"), { signal: stop.signal });
  stop.abort();
  await assert.rejects(withdrawn, { name: "AbortError" });
  await first;
  assert.deepEqual(sizes(), [1, 1, 1, 1]);
});

test("an order that is aborted in flight is in doubt, and leaves the others alone", async () => {
  const stop = new AbortController();
  const { shop } = overWire(await openShop(), (n, send) => {
    if (n === FLIGHTS) stop.abort();
    return send();
  });
  const others = Promise.all([takeFlights(shop), shop.placeOrder(shoes("ben"))]);
  await assert.rejects(shop.placeOrder(shoes("ana"), { signal: stop.signal, idempotencyKey: "ana" }), { name: "UnknownOutcomeError", idempotencyKey: "ana" });
  await others;
  assert.equal(await sold(shop), FLIGHTS + 2);
});

test("a batch whose answer is lost is placed once", async () => {
  const { shop } = overWire(await openShop(), (n, send) => (n === FLIGHTS ? loseAnswer(send) : send()));
  const [, ...orders] = await Promise.all([takeFlights(shop), ...crowd(50).map((order) => shop.placeOrder(order))]);
  assert(orders.every((order) => metaOf(order).replayed));
  assert.equal(await sold(shop), FLIGHTS + 50);
});

test("an answer with too few results leaves every outcome unknown", async () => {
  const { shop } = overWire(await openShop(), () => Response.json({ data: [] }));
  assert.deepEqual((await shop.placeOrders(crowd(2))).map(({ error }) => error.name), ["UnknownOutcomeError", "UnknownOutcomeError"]);
});

test("placeOrders keeps their order across requests", async () => {
  const { shop, sizes } = overWire(await openShop(600));
  const results = await shop.placeOrders(crowd(1100));
  assert.equal(results.findIndex(({ error }) => error), 600);
  assert(results.slice(600).every(({ error }) => error.code === "sold_out"));
  assert.deepEqual(sizes(), [500, 500, 100]);
});

test("orders behind a batch that is given up on are known not to be placed", async () => {
  const { shop } = overWire(await openShop(), (n, send) => loseAnswer(send));
  const results = await shop.placeOrders(crowd(501), { retryForMs: 0 });
  assert.deepEqual(results.slice(499).map(({ error }) => error.name), ["UnknownOutcomeError", "UnavailableError"]);
});

test("batches stay within the limit of a body, which counts bytes", async () => {
  const shop = await openShop();
  const lines = Array(100).fill({ sku: "한".repeat(42), quantity: 1 });
  const results = await shop.placeOrders(crowd(100).map((order) => ({ ...order, lines })));
  assert.deepEqual([...new Set(results.map(({ error }) => error.code))], ["item_not_found"]);
});

test("batches shrink to fit a small queue", async () => {
  const shop = await openShop(1000, connect({ urls: [smallQueueUrl] }));
  assert((await shop.placeOrders(crowd(16))).every(({ order }) => order));
  assert.equal(await sold(shop), 16);
});
