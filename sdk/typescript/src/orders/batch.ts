// Packs orders into requests, and sends them once.
import { byteLength, encodeBody, encodePath, keyOrNew } from "../encode.js";
import { errorOf, UnavailableError, unreadable } from "../errors.js";
import { routes } from "../generated/routes.js";
import type { NewOrder, Order, OrderResult } from "../generated/schemas.js";
import { withMeta } from "../meta.js";
import { readJSON, requestIdOf } from "../read.js";
import type { Servers } from "../servers.js";

/** Half of what the route takes. A batch must fit into the server's queue whole, beside those of other clients. */
const MAX_BATCH_ORDERS = 500;
const MAX_BATCH_BYTES = (1 << 20) - '{"orders":[]}'.length;
const MAX_ORDER_BYTES = 64 << 10;

/** An order with the key to place it under. The client makes one if there is none. */
export type KeyedOrder = NewOrder & { idempotency_key?: string };

/** What `placeOrder` would have returned or thrown. */
export type Placement = { order: Order; error?: undefined } | { order?: undefined; error: unknown };

export interface EncodedOrder {
  key: string;
  /** For the single route. */
  body: string;
  /** For a batch. */
  entry: string;
  bytes: number;
  /** Only the single route takes it. */
  alone: boolean;
}

export function encodeOrder({ idempotency_key, ...order }: KeyedOrder, idempotencyKey = idempotency_key): EncodedOrder {
  const key = keyOrNew(idempotencyKey);
  const body = encodeBody(order);
  const entry = `{"idempotency_key":${JSON.stringify(key)},${body.slice(1)}`;
  const bytes = byteLength(entry) + ",".length;
  // An order with no field would make an entry that is not JSON, and spoil the others' batch.
  return { key, body, entry, bytes, alone: order.replaces != null || bytes > MAX_ORDER_BYTES || !body.startsWith('{"') };
}

/** Sends one shop's orders, in batches of a size that it adapts to the server's queue. */
export class BatchSender {
  #size = MAX_BATCH_ORDERS;

  constructor(readonly servers: Servers, readonly shop: string) {}

  /** Returns the first of the orders that fit into one request. The very first always does. */
  take<T extends { order: EncodedOrder }>(waiting: Iterable<T>): T[] {
    const taken: T[] = [];
    let bytes = 0;
    for (const each of waiting) {
      bytes += each.order.bytes;
      if (taken.length > 0 && (each.order.alone || bytes > MAX_BATCH_BYTES)) break;
      if (taken.push(each) === this.#size || each.order.alone) break;
    }
    return taken;
  }

  sendAlone({ key, body }: EncodedOrder, signal?: AbortSignal): Promise<Order> {
    const path = encodePath(routes.placeOrder.path, [this.shop]);
    return this.servers.attempt({ method: "POST", path, body, idempotencyKey: key, read: readJSON<Order> }, signal);
  }

  /** Returns a result for each order, even if the request fails as a whole. */
  async send(orders: EncodedOrder[], signal?: AbortSignal): Promise<Placement[]> {
    try {
      const placements = orders.length === 1 ? [{ order: await this.sendAlone(orders[0]!, signal) }] : await this.#sendTogether(orders, signal);
      if (orders.length >= this.#size) this.#size = Math.min(this.#size + (this.#size >> 3) + 1, MAX_BATCH_ORDERS);
      return placements;
    } catch (error) {
      // A batch that is larger than the server's queue would get 503 for ever.
      if (error instanceof UnavailableError && error.problem?.code === "unavailable") {
        this.#size = Math.min(this.#size, Math.max(orders.length >> 1, 1));
      }
      return orders.map(() => ({ error }));
    }
  }

  #sendTogether(orders: EncodedOrder[], signal?: AbortSignal): Promise<Placement[]> {
    return this.servers.attempt({
      method: "POST",
      path: encodePath(routes.placeOrders.path, [this.shop]),
      body: `{"orders":[${orders.map(({ entry }) => entry).join(",")}]}`,
      read: (response) => readPlacements(response, orders.length),
      hasOutage: (placements) => placements.some(({ error }) => error instanceof UnavailableError),
    }, signal);
  }
}

async function readPlacements(response: Response, count: number): Promise<Placement[]> {
  const { data } = await readJSON<{ data?: OrderResult[] }>(response);
  if (data?.length !== count) throw unreadable("it does not have a result for each order of the batch");
  return data.map((result) => {
    if ("order" in result) return { order: withMeta(result.order, { replayed: result.replayed, stale: false }) };
    return { error: result.problem ? errorOf(result.problem, requestIdOf(response)) : unreadable("a result of the batch is empty") };
  });
}
