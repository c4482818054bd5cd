// Makes one call for the table of retry cases in client/retry_table_test.go, and prints what it was told.
import { metaOf, RefusalError, Till, UnavailableError, UnknownOutcomeError } from "till-client";

const call = JSON.parse(process.argv[2]);
const shop = new Till({ urls: call.URLs, key: call.Key, attemptTimeoutMs: call.TimeoutMs, retryForMs: call.Once ? 0 : 30_000 }).shop(call.Shop);
const options = { signal: call.DeadlineMs && AbortSignal.timeout(call.DeadlineMs) };

const shoes = (customer, quantity) => ({ customer, payment: "external", lines: [{ sku: "shoe", quantity }] });
const settle = (answer) => answer.then((order) => [{ order }], (error) => [{ error }]);

const results = await {
  placeOrder: () => settle(shop.placeOrder(shoes("ana", call.Quantity), options)),
  placeOrders: () => shop.placeOrders(["ana", "ben", "cem"].map((customer) => shoes(customer, 1)), options),
  getItem: () => settle(shop.getItem("shoe", options)),
  createKey: () => settle(shop.createKey({ scope: "read" }, options)),
  deleteKey: () => settle(shop.deleteKey(call.SpareKey, options)),
}[call.Method]();

function describe({ order, error }) {
  if (error instanceof UnknownOutcomeError) return "unknown";
  if (error instanceof RefusalError) return `refused ${error.status} ${error.code}`;
  if (error instanceof UnavailableError) return "unavailable";
  if (error) throw error;
  return metaOf(order).replayed ? "replayed" : "done";
}

console.log(JSON.stringify({ Told: [...new Set(results.map(describe))].join(", "), Keys: results.map(({ error }) => error?.idempotencyKey ?? "") }));
