import { sleep } from "./abort.js";
import type { Ticket } from "./generated/schemas.js";
import type { CallOptions } from "./operations.js";
import type { Till } from "./till.js";

/**
 * Yields where an order stands, as often as its `retry_after` allows, and ends once it is neither
 * waiting nor held. It needs no key, so a page can use it.
 */
export async function* followTicket(till: Till, ticket: string, options: CallOptions = {}): AsyncGenerator<Ticket, void, undefined> {
  for (;;) {
    const standing = await till.getTicket(ticket, options);
    yield standing;
    if (!standing.retry_after) return;
    await sleep(standing.retry_after * 1000, options.signal);
  }
}
