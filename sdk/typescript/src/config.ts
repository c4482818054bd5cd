/** Sets up a client. Only `urls` is required. */
export interface Config {
  /** Servers of one service, such as `http://127.0.0.1:8080`. The client picks one at random, and moves on whenever that one fails. */
  urls: readonly string[];
  /** The admin key, a key of the whole service, or a key of one shop. Tickets need none. */
  key?: string;
  /** How long a call is retried. By default only its signal limits that. With 0 it is tried once. */
  retryForMs?: number;
  /** How long a server may take before the call is tried again: 15,000 by default. Audits, rebuilds and `changeShop` have no limit. */
  attemptTimeoutMs?: number;
  /** Is told of each failure that will be retried. */
  onRetry?: (failure: Error, waitMs: number) => void;
  /** With false, each `placeOrder` has a request of its own. */
  batching?: boolean;
  /** Replaces the global one, for proxies or tracing. It must not send a request again by itself. */
  fetch?: typeof fetch;
}

function isAddress(text: string): boolean {
  try {
    const url = new URL(text);
    return /^https?:$/.test(url.protocol) && !url.username && !url.password && !/[?#]/.test(text);
  } catch {
    return false;
  }
}

export function checkConfig({ urls, key = "", retryForMs = 0, attemptTimeoutMs = 1 }: Config): void {
  if (!Array.isArray(urls) || urls.length === 0 || !urls.every(isAddress)) {
    throw new TypeError("urls must be a list of addresses like http://127.0.0.1:8080");
  }
  if (/\p{Control}/u.test(key)) throw new TypeError("the key has a line break or another control character");
  if (!(retryForMs >= 0)) throw new RangeError("retryForMs must be 0 or more");
  if (!(attemptTimeoutMs > 0)) throw new RangeError("attemptTimeoutMs must be above 0");
}
