// Decides whether a call is tried again, when, and what its caller is told.
import { sleep } from "./abort.js";
import type { Config } from "./config.js";
import { notify, RefusalError, UnavailableError, UnknownOutcomeError } from "./errors.js";

const FIRST_BACKOFF_MS = 20;
const LONGEST_BACKOFF_MS = 1000;
const LONGEST_RETRY_AFTER_MS = 30_000;

/** What a call does to the shop, which settles whether it may be sent again. */
export type Effect = "harmless" | "repeatable" | "unrepeatable";

/** Ends an attempt whose signal was aborted before anything was sent. */
export const WITHDRAWN = new Error("the order was withdrawn");

/** What the failed attempts so far say about a call. */
export class Standing {
  /** An attempt may have taken effect. */
  inDoubt = false;
  /** Another attempt would be of no use, or unsafe. */
  over = false;
  #failure: unknown;

  constructor(readonly effect: Effect, readonly idempotencyKey?: string) {}

  record(failure: unknown): void {
    if (failure === WITHDRAWN) return;
    this.#failure = failure;
    const outage = failure instanceof UnavailableError ? failure.outage : {};
    if (failure instanceof RefusalError) {
      this.over = true; // It speaks only of its own attempt. An earlier one may have worked, or still be on its way.
    } else if (outage.unsent) {
      this.over = outage.hopeless === true; // Even an unrepeatable call can be tried again.
    } else {
      this.inDoubt = this.effect !== "harmless";
      this.over = this.effect === "unrepeatable" || outage.hopeless === true;
    }
  }

  /** Returns what the call throws. It is undefined if the call was neither tried nor aborted. */
  error(signal: AbortSignal | undefined): unknown {
    const cause: unknown = !this.over && signal?.aborted ? signal.reason : this.#failure;
    return this.inDoubt ? new UnknownOutcomeError(this.idempotencyKey, cause) : cause;
  }
}

export interface Patience extends Pick<Config, "retryForMs" | "onRetry"> {
  signal?: AbortSignal;
}

/** Spaces the attempts at one call. */
export class Pacer {
  readonly #started = performance.now();
  #backoffMs = FIRST_BACKOFF_MS;

  constructor(readonly patience: Patience) {}

  /** Returns when it is time for another attempt, or false if there is to be none. */
  async wait(failure: unknown): Promise<boolean> {
    const { retryForMs = Infinity, onRetry, signal } = this.patience;
    if (signal?.aborted || !(failure instanceof UnavailableError)) return false;
    const leastMs = Math.max(this.#backoffMs, Math.min(failure.outage.retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS));
    const waitMs = leastMs * (1 + Math.random() / 2); // Or all who failed together would return together.
    this.#backoffMs = Math.min(2 * this.#backoffMs, LONGEST_BACKOFF_MS);
    if (performance.now() - this.#started + waitMs > retryForMs) return false;
    notify(() => onRetry?.(failure, waitMs));
    await sleep(waitMs, signal);
    return !signal?.aborted;
  }
}

export async function retry<T>(standing: Standing, patience: Patience, attempt: () => Promise<T>): Promise<T> {
  const pacer = new Pacer(patience);
  while (!patience.signal?.aborted) {
    try {
      return await attempt();
    } catch (failure) {
      standing.record(failure);
      if (standing.over || !(await pacer.wait(failure))) break;
    }
  }
  throw standing.error(patience.signal);
}
