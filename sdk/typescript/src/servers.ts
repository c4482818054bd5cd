import { onAbort } from "./abort.js";
import type { Config } from "./config.js";
import { encodeHeader } from "./encode.js";
import { RefusalError, UnavailableError } from "./errors.js";
import { readFailure, type Reader } from "./read.js";

const DEFAULT_ATTEMPT_TIMEOUT_MS = 15_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1; // A longer one would fire at once.

export interface Request<T> {
  method: string;
  /** Escaped, and with any query. */
  path: string;
  body?: string;
  idempotencyKey?: string;
  headers?: Record<string, string>;
  /** How much longer than usual the server may rightly take. */
  extraMs?: number;
  read: Reader<T>;
  /** Tells whether a success has failures of the server inside it. */
  hasOutage?: (answer: T) => boolean;
}

/**
 * Keeps to one server while it works. Taking turns would send every call in turn to a server
 * that hangs, and would give each server smaller batches.
 */
export class Servers {
  readonly #config: Config;
  readonly #urls: string[];
  #turn: number;

  constructor(config: Config) {
    this.#config = config;
    this.#urls = config.urls.map((url) => new URL(url).href.replace(/\/+$/, ""));
    this.#turn = Math.floor(Math.random() * this.#urls.length);
  }

  /** Sends a request once. It throws a RefusalError, an UnavailableError or the signal's reason. */
  async attempt<T>(request: Request<T>, signal?: AbortSignal): Promise<T> {
    const turn = this.#turn;
    const leave = (): void => {
      if (this.#turn === turn) this.#turn++; // Once, however many calls of that turn fail.
    };
    const ending = new AbortController();
    const timeoutMs = (this.#config.attemptTimeoutMs ?? DEFAULT_ATTEMPT_TIMEOUT_MS) + (request.extraMs ?? 0);
    const timer = setTimeout(() => ending.abort(new UnavailableError(`no answer came in ${timeoutMs} ms`)), Math.min(timeoutMs, LONGEST_TIMER_MS));
    const stopListening = onAbort(signal, () => ending.abort(signal?.reason));
    try {
      const answer = await this.#send(this.#urls[turn % this.#urls.length]!, request, ending.signal);
      if (request.hasOutage?.(answer)) leave();
      return answer;
    } catch (error) {
      const failure = ending.signal.aborted ? (ending.signal.reason as unknown) : explain(error);
      if (isServersFault(failure)) leave();
      throw failure;
    } finally {
      clearTimeout(timer);
      stopListening();
    }
  }

  async #send<T>(base: string, { method, path, body, idempotencyKey, headers: extra, read }: Request<T>, signal: AbortSignal): Promise<T> {
    const { key, fetch: send = fetch } = this.#config;
    const headers = { ...extra };
    if (key) headers["Authorization"] = encodeHeader(`Bearer ${key}`);
    if (body !== undefined) headers["Content-Type"] = "application/json";
    // A bare key would lose the spaces and quotes at its ends.
    if (idempotencyKey !== undefined) headers["Idempotency-Key"] = encodeHeader(JSON.stringify(idempotencyKey));
    // Following a redirect could turn a write into a GET, whose success would pass for the write's.
    const response = await send(base + path, { method, headers, body, signal, redirect: "manual" });
    if (!response.ok) throw await readFailure(response);
    return read(response);
  }
}

/** A caller's deadline counts too. Callers with short ones would otherwise stay with a server that hangs. */
function isServersFault(failure: unknown): boolean {
  if (failure instanceof RefusalError) return failure.code === "";
  return failure instanceof UnavailableError || (failure as Partial<Error> | null)?.name === "TimeoutError";
}

/** Only Node says why fetch failed. Elsewhere, any failure may have reached the server. */
function explain(error: unknown): Error {
  if (error instanceof RefusalError || error instanceof UnavailableError) return error;
  const { cause, message } = Object(error) as { cause?: { code?: string; syscall?: string; message?: string }; message?: string };
  const why = cause?.code ?? cause?.message ?? message ?? String(error);
  const hopeless = /CERT|^UNABLE_TO_VERIFY|^ERR_SSL_WRONG_VERSION_NUMBER$|^bad port$/.test(why);
  const unsent = hopeless || cause?.syscall === "connect" || /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/.test(why);
  return new UnavailableError(`no answer came: ${why}`, { cause: error, unsent, hopeless });
}
