import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { checkDraw, followTicket, verifyDraw } from "till-client/browser";
import { collect, connect, openShop, overWire, refusal, shoes } from "./support.js";

const waitFor = (customer) => ({ ...shoes(customer), hold_seconds: 60, wait_seconds: 600 });

test("a ticket is followed with no key, no faster than it asks, until it is over", async () => {
  const shop = await openShop(0);
  const order = await shop.placeOrder(waitFor("ana"));
  const { till, requests } = overWire(shop, undefined, { key: undefined });
  const seen = [];
  for await (const ticket of followTicket(till, order.ticket)) {
    seen.push(ticket);
    if (seen.length === 1) await shop.adjustStock("shoe", { add: 1 });
    if (ticket.status === "held") await shop.confirmOrder(order.id);
  }
  assert.deepEqual([...new Set(seen.map(({ status }) => status))], ["waiting", "held", "confirmed"]);
  requests.slice(1).forEach(({ at }, i) => assert(at - requests[i].at >= seen[i].retry_after * 1000));
  await assert.rejects(collect(followTicket(till, "unknown")), refusal("not_found"));
});

test("following a ticket can be aborted while it rests", async () => {
  const [shop, stop] = [await openShop(0), new AbortController()];
  const { till, requests } = overWire(shop);
  const tickets = followTicket(till, (await shop.placeOrder(waitFor("ana"))).ticket, { signal: stop.signal });
  await tickets.next();
  const next = tickets.next();
  stop.abort();
  await assert.rejects(next, { name: "AbortError" });
  assert.equal(requests.length, 1);
});

test("a browse key can check a draw, and finds each order at its place", async () => {
  const shop = await openShop(0);
  const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();
  await shop.patchItem("shoe", { line_opens_at: inHours(-1), starts_at: inHours(1) });
  const results = await shop.placeOrders(Array.from({ length: 1100 }, (_, i) => waitFor(`fan-${i}`)));
  const page = connect({ key: (await shop.createKey({ scope: "browse" })).secret }).shop(shop.id);
  assert.equal(await checkDraw(page, results[0].order), null);

  await shop.patchItem("shoe", { starts_at: inHours(0) });
  for (const { order } of results.slice(0, 3)) {
    assert.deepEqual(await checkDraw(page, order), { fair: true, entries: 1100, position: (await shop.getOrder(order.id)).place });
  }
  await assert.rejects(checkDraw(page, { waitlist: "shoe", commitment: "0".repeat(64) }), refusal("not_found"));
  assert.deepEqual((await collect(shop.listWaitlists())).map(({ name, waiting }) => [name, waiting]), [["shoe", 1100]]);
});

test("a draw that has been tampered with is not fair", async () => {
  const sha256 = (hex) => createHash("sha256").update(hex, "hex").digest("hex");
  const seed = sha256("01");
  const entries = ["0a", "0b", "0c"].map((byte) => ({ entry: byte.repeat(16) }));
  const [first, second, third] = entries.sort((a, b) => (sha256(seed + a.entry) < sha256(seed + b.entry) ? -1 : 1));
  const draw = { seed, commitment: sha256(seed), entries, entry: second.entry };

  assert.deepEqual(await verifyDraw(draw), { fair: true, entries: 3, position: 2 });
  assert.deepEqual(await verifyDraw({ ...draw, entry: null }), { fair: true, entries: 3, position: null });
  for (const [reason, change] of [
    ["wrong_seed", { seed: sha256("02") }],
    ["wrong_seed", { seed: `${seed}0` }],
    ["wrong_order", { entries: [second, first, third] }],
    ["wrong_order", { entries: [first, first, second] }],
    ["wrong_order", { entries: [{ entry: `${first.entry}0` }, second] }],
    ["entry_missing", { entries: [first, third] }],
  ]) {
    assert.deepEqual(await verifyDraw({ ...draw, ...change }), { fair: false, reason });
  }
});
