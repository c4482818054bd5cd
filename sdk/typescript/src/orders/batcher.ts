import { onAbort } from "../abort.js";
import type { Order } from "../generated/schemas.js";
import { WITHDRAWN } from "../retry.js";
import type { Servers } from "../servers.js";
import { BatchSender, type EncodedOrder } from "./batch.js";

/** How many requests with orders may be under way for one shop. Fewer would make larger batches, and a longer wait. */
const MAX_FLIGHTS = 4;

/** An order that waits for a flight. */
interface Passenger {
  order: EncodedOrder;
  resolve: (order: Order) => void;
  reject: (failure: unknown) => void;
}

/** The orders of one shop. */
interface Lane {
  sender: BatchSender;
  flights: number;
  /** One at most for each call of placeOrder, in the order they came. */
  waiting: Set<Passenger>;
}

/**
 * Lets concurrent orders share requests. An order that finds a flight free takes it at once. The
 * others wait, and go together when the next one lands.
 */
export class Batcher {
  /** Of the shops that have a flight under way. */
  readonly #lanes = new Map<string, Lane>();

  constructor(readonly servers: Servers, readonly maxFlights = MAX_FLIGHTS) {}

  /** Makes one attempt at an order. */
  async send(shop: string, order: EncodedOrder, signal: AbortSignal | undefined): Promise<Order> {
    const lane = this.#lanes.get(shop) ?? { sender: new BatchSender(this.servers, shop), flights: 0, waiting: new Set() };
    if (lane.flights >= this.maxFlights) return board(lane, order, signal);
    this.#lanes.set(shop, lane);
    lane.flights++;
    try {
      return await lane.sender.sendAlone(order, signal);
    } finally {
      void this.#fly(lane); // It passes the flight on without keeping the caller.
    }
  }

  /** Sends batch after batch until nobody waits. No caller's signal can end a request, since it is the others' too. */
  async #fly(lane: Lane): Promise<void> {
    while (lane.waiting.size > 0) {
      const passengers = lane.sender.take(lane.waiting);
      for (const passenger of passengers) lane.waiting.delete(passenger);
      const placements = await lane.sender.send(passengers.map(({ order }) => order));
      placements.forEach(({ order, error }, i) => (order ? passengers[i]!.resolve(order) : passengers[i]!.reject(error)));
    }
    if (--lane.flights === 0) this.#lanes.delete(lane.sender.shop);
  }
}

function board(lane: Lane, order: EncodedOrder, signal: AbortSignal | undefined): Promise<Order> {
  let stopListening: () => void;
  return new Promise<Order>((resolve, reject) => {
    const passenger: Passenger = { order, resolve, reject };
    lane.waiting.add(passenger);
    stopListening = onAbort(signal, () => passenger.reject(lane.waiting.delete(passenger) ? WITHDRAWN : signal?.reason));
  }).finally(() => stopListening());
}
