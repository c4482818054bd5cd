import type { Problem } from "./generated/schemas.js";

/** till has said no, and the call has changed nothing. */
export class RefusalError extends Error {
  override readonly name = "RefusalError";
  /** Why, such as `sold_out`. It is empty if something else than till answered, such as a proxy. */
  readonly code: string;
  readonly status: number;

  /**
   * @param problem Has the cause, where that is a `field`, a `sku` or an `order_status`.
   * @param requestId Finds the request in the server's log.
   */
  constructor(readonly problem: Problem, readonly requestId?: string) {
    super(describe(problem));
    this.code = problem.code;
    this.status = problem.status;
  }
}

/** A write may or may not have taken effect, and the client has stopped trying to find out. */
export class UnknownOutcomeError extends Error {
  override readonly name = "UnknownOutcomeError";

  /**
   * @param idempotencyKey The same call under this key takes effect only if the first did not. Some routes take none.
   * @param cause The last failure, or the signal's reason if that ended the call.
   */
  constructor(readonly idempotencyKey: string | undefined, cause: unknown) {
    super(`the outcome is unknown: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
  }
}

interface Outage {
  cause?: unknown;
  problem?: Problem;
  requestId?: string;
  retryAfterMs?: number;
  /** No connection was made. */
  unsent?: boolean;
  /** Another attempt would meet the same. */
  hopeless?: boolean;
}

/** An attempt got no usable answer. A call throws this itself only if it has changed nothing. */
export class UnavailableError extends Error {
  override readonly name = "UnavailableError";
  /** The answer, if there was one: its status is 500 or more. */
  readonly problem: Problem | undefined;
  readonly requestId: string | undefined;
  /** @internal */
  readonly outage: Outage;

  constructor(message: string, outage: Outage = {}) {
    super(message, { cause: outage.cause });
    this.problem = outage.problem;
    this.requestId = outage.requestId;
    this.outage = outage;
  }
}

function describe(problem: Problem): string {
  return `${problem.detail} (${problem.status} ${problem.code})`;
}

export function errorOf(problem: Problem, requestId?: string, retryAfterMs?: number): RefusalError | UnavailableError {
  if (problem.status < 500) return new RefusalError(problem, requestId);
  return new UnavailableError(describe(problem), { problem, requestId, retryAfterMs });
}

/** What the server would say of a value, if it could be sent as it is. */
export function unsendable(detail: string): RefusalError {
  return new RefusalError({ type: "urn:till:problem:invalid_request", title: "Bad Request", status: 400, code: "invalid_request", detail });
}

export function unreadable(why: string, cause?: unknown): UnavailableError {
  return new UnavailableError(`the answer cannot be read: ${why}`, { cause, hopeless: true });
}

/** Runs a caller's callback. An error that it throws must not pass for the call's outcome. */
export function notify(callback: () => void): void {
  try {
    callback();
  } catch (error) {
    console.error("till-client: a callback threw", error);
  }
}
