// Reads the bodies of answers.
import { errorOf, notify, unreadable, UnavailableError } from "./errors.js";
import type { Problem } from "./generated/schemas.js";
import { withMeta } from "./meta.js";

const MAX_ANSWER_BYTES = 64 << 20;
const MAX_PROBLEM_BYTES = 64 << 10;

export type Reader<T> = (response: Response) => Promise<T>;

async function* chunksOf(response: Response, limit: number): AsyncGenerator<string> {
  const reader = response.body?.getReader();
  if (!reader) return;
  const decoder = new TextDecoder();
  let bytes = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    bytes += chunk.value.length;
    if (bytes > limit) {
      await reader.cancel();
      throw unreadable(`it is over ${limit} bytes`);
    }
    yield decoder.decode(chunk.value, { stream: true });
  }
}

function parseObject<T>(text: string): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw unreadable("it is not JSON", cause);
  }
  if (typeof value !== "object" || value === null) throw unreadable("it is not an object");
  return value as T;
}

export function requestIdOf(response: Response): string | undefined {
  return response.headers.get("X-Request-Id") ?? undefined;
}

export async function readText(response: Response, limit = MAX_ANSWER_BYTES): Promise<string> {
  let text = "";
  for await (const chunk of chunksOf(response, limit)) text += chunk;
  return text;
}

export async function readJSON<T>(response: Response): Promise<T> {
  if (response.status === 204) return undefined as T;
  const says = (header: string): boolean => response.headers.get(header) === "true";
  return withMeta(parseObject<T>(await readText(response)), { replayed: says("Idempotent-Replayed"), stale: says("Till-Stale") });
}

/** Reads one object a line, and returns the last. Those before it are progress, and have a step. */
export async function readProgress<Line extends { step?: string }>(response: Response, onProgress?: (line: Line) => void): Promise<Line> {
  let partial = "";
  let last: Line | undefined;
  for await (const chunk of chunksOf(response, MAX_ANSWER_BYTES)) {
    const lines = (partial + chunk).split("\n");
    partial = lines.pop() ?? "";
    for (const line of lines.map(parseObject<Line>)) {
      if (line.step) notify(() => onProgress?.(line));
      else last = line;
    }
  }
  if (!last) throw new UnavailableError("the answer ended before its last line");
  return last;
}

/** Returns the error for an answer that is not a success. */
export async function readFailure(response: Response): Promise<Error> {
  const told = await readText(response, MAX_PROBLEM_BYTES).then(parseObject<Problem>).catch(() => undefined);
  const problem = typeof told?.code === "string" && told.code
    ? told
    : { type: "about:blank", title: response.statusText, code: "", detail: "the answer did not come from till" };
  const retryAfterMs = Number(response.headers.get("Retry-After")) * 1000 || 0;
  return errorOf({ ...problem, status: response.status }, requestIdOf(response), retryAfterMs);
}
