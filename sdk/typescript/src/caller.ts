import { checkConfig, type Config } from "./config.js";
import { encodeBody, encodePath, encodeQuery, keyOrNew } from "./encode.js";
import { RefusalError, unsendable } from "./errors.js";
import { routes } from "./generated/routes.js";
import { metaOf, withMeta } from "./meta.js";
import type { Answer, CallOptions, Element, KeyOption, List, Operation } from "./operations.js";
import { readJSON, type Reader } from "./read.js";
import { type Effect, type Patience, retry, Standing } from "./retry.js";
import { type Request, Servers } from "./servers.js";

export const MAX_PAGE_SIZE = 1000;

/** How to treat a call, where the OpenAPI document does not say. */
export interface Plan<T> extends Pick<Request<T>, "headers" | "extraMs"> {
  body?: unknown;
  /** By default, a POST that takes no key is not sent again. */
  effect?: Effect;
  /** The code that a DELETE with no key gets once it has worked. */
  gone?: string;
  read?: Reader<T>;
}

function effectOf({ method, keyed }: (typeof routes)[Operation]): Effect {
  if (method === "GET") return "harmless";
  return method === "POST" && !keyed ? "unrepeatable" : "repeatable";
}

/** Calls any route by its operationId. `ids` are the values in its path. */
export class Caller {
  readonly servers: Servers;
  readonly #defaults: Patience;

  constructor(config: Config) {
    checkConfig(config);
    this.servers = new Servers(config);
    this.#defaults = { retryForMs: config.retryForMs, onRetry: config.onRetry };
  }

  patience({ signal, retryForMs = this.#defaults.retryForMs }: CallOptions): Patience {
    return { signal, retryForMs, onRetry: this.#defaults.onRetry };
  }

  async call<Op extends Operation, T = Answer<Op>>(operation: Op, ids: string[], options: CallOptions & KeyOption = {}, plan: Plan<T> = {}): Promise<T> {
    const route = routes[operation];
    const { signal, retryForMs, idempotencyKey, ...query } = options;
    if (idempotencyKey !== undefined && !route.keyed) throw unsendable(`${operation} takes no idempotency key`);
    const request: Request<T> = {
      method: route.method,
      path: encodePath(route.path, ids) + encodeQuery(query),
      body: plan.body === undefined ? undefined : encodeBody(plan.body),
      idempotencyKey: route.keyed ? keyOrNew(idempotencyKey) : undefined,
      headers: plan.headers,
      extraMs: plan.extraMs,
      read: plan.read ?? readJSON,
    };
    const standing = new Standing(plan.effect ?? effectOf(route), request.idempotencyKey);
    return retry(standing, this.patience({ signal, retryForMs }), async () => {
      try {
        return await this.servers.attempt(request, signal);
      } catch (failure) {
        const isGone = standing.inDoubt && failure instanceof RefusalError && failure.code === plan.gone;
        if (isGone) return undefined as T; // Whichever attempt removed it.
        throw failure;
      }
    });
  }

  async *list<Op extends Operation>(operation: Op, ids: string[], { limit = Infinity, ...options }: CallOptions & { limit?: number } = {}): List<Op> {
    let cursor: string | null | undefined;
    for (let left = limit; left !== 0 && cursor !== null;) {
      const query = { ...options, cursor, limit: Math.min(left, MAX_PAGE_SIZE) };
      const page = await this.call<Op, { data: Element<Op>[]; next?: string | null }>(operation, ids, query);
      for (const element of page.data) {
        options.signal?.throwIfAborted();
        yield withMeta(element, metaOf(page));
      }
      left -= page.data.length;
      cursor = page.next ?? null;
    }
  }
}
