// Has 1,000 callers buy for a time, for BenchmarkPlaceOrder in sdk/bench_test.go. It prints the orders sold each second.
import { setTimeout as sleep } from "node:timers/promises";
import { connect, shoes, sold } from "./support.js";

const CALLERS = 1000;
const TURN_MS = 3000;

const [durability, mode] = process.argv.slice(2);
const till = connect({ batching: mode === "batched" });

/** Sells in a new shop, and counts the time until the ledger has every order. */
async function sellFor(ms) {
  const shop = till.shop(`shop-${crypto.randomUUID()}`);
  await shop.createShop({ durability });
  await shop.saveItem("shoe", { name: "Shoe", price: 10, initial_stock: 1e9 });
  const start = performance.now();
  let placed = 0;
  await Promise.all(Array.from({ length: CALLERS }, async (_, caller) => {
    for (; performance.now() - start < ms; placed++) await shop.placeOrder(shoes(`buyer-${caller}`));
  }));
  while ((await shop.getShop()).status.outbox_lag > 0) await sleep(10);
  const seconds = (performance.now() - start) / 1000;
  if ((await sold(shop)) !== placed) throw new Error(`the shop has not sold the ${placed} that were placed`);
  return placed / seconds;
}

await sellFor(TURN_MS / 2); // This opens the connections, and lets the compiler warm up.
console.log(await sellFor(TURN_MS));
