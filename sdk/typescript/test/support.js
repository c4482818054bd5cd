// The tests call real servers, which sdk/typescript_test.go starts.
import assert from "node:assert/strict";
import { Till } from "till-client";

const { TILL_URL, TILL_SMALL_QUEUE_URL, TILL_ADMIN_KEY } = process.env;
assert(TILL_URL, "these tests need servers: run `go test ./sdk` in the repository's root");

export const url = TILL_URL;
export const smallQueueUrl = TILL_SMALL_QUEUE_URL;

export const connect = (config) => new Till({ urls: [url], key: TILL_ADMIN_KEY, retryForMs: 30_000, ...config });

export async function openShop(stock = 1_000_000, till = connect()) {
  const shop = till.shop(`shop-${crypto.randomUUID()}`);
  await shop.createShop();
  await shop.saveItem("shoe", { name: "Shoe", price: 10, initial_stock: stock });
  return shop;
}

export const shoes = (customer, quantity = 1) => ({ customer, payment: "external", lines: [{ sku: "shoe", quantity }] });
export const crowd = (size) => Array.from({ length: size }, (_, i) => shoes(String(i)));
export const refusal = (code) => ({ name: "RefusalError", code });
export const sold = async (shop) => (await shop.getItem("shoe")).sold;

export async function collect(list) {
  const all = [];
  for await (const element of list) all.push(element);
  return all;
}

/** Reaches a shop over a fetch that notes each request. `meddle` stands in for the nth, and may pass it on. */
export function overWire(shop, meddle = (n, send) => send(), config = {}) {
  const requests = [];
  function noting(address, init) {
    const body = init.body && JSON.parse(init.body);
    const n = requests.push({ url: new URL(address), body, size: body?.orders?.length ?? 1, at: performance.now() }) - 1;
    return meddle(n, () => fetch(address, init));
  }
  const till = connect({ fetch: noting, ...config });
  return { till, shop: till.shop(shop.id), requests, sizes: () => requests.map(({ size }) => size) };
}

export async function loseAnswer(send) {
  await (await send()).arrayBuffer();
  throw new TypeError("the connection was cut");
}

export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}
