import { type Caller, MAX_PAGE_SIZE } from "./caller.js";
import type { Event } from "./generated/schemas.js";
import type { CallOptions } from "./operations.js";

const POLL_SECONDS = 25; // Under the idle limits of common proxies.

export interface FeedOptions extends CallOptions {
  /** The `seq` of the last event that the reader has. */
  after?: number;
  /** That event's `history`. */
  history?: string;
  /** Waits for new events at the end of the feed, until the signal is aborted. */
  follow?: boolean;
  /** The most to yield. By default, all. */
  limit?: number;
}

/** An event of the feed. Store its `seq` and `history` together, to read on from there. */
export type FeedEvent = Event & { history: string };

export async function* readFeed(caller: Caller, shop: string, options: FeedOptions): AsyncGenerator<FeedEvent, void, undefined> {
  const { signal, retryForMs, follow } = options;
  let { after = 0, history, limit: left = Infinity } = options;
  // The first request does not wait, so that the history is known before it can change.
  for (let wait = 0; left !== 0; wait = follow ? POLL_SECONDS : 0) {
    // Who has read nothing can start on any history.
    const query = { signal, retryForMs, after, wait, history: after > 0 ? history : undefined, limit: Math.min(left, MAX_PAGE_SIZE) };
    const page = await caller.call("listEvents", [shop], query, { extraMs: wait * 1000 });
    if (page.data.length === 0 && !follow) return;
    history = page.history;
    left -= page.data.length;
    for (const event of page.data) {
      signal?.throwIfAborted();
      after = event.seq;
      yield { ...event, history };
    }
  }
}
