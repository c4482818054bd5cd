// The two routes that may take any time, and tell of their progress.
import type { Caller } from "./caller.js";
import { errorOf, UnknownOutcomeError, unreadable } from "./errors.js";
import type { Audit, AuditLine, Problem, Rebuild, RebuildLine, Shop } from "./generated/schemas.js";
import type { CallOptions } from "./operations.js";
import { readProgress } from "./read.js";

export interface ProgressOptions<Line> extends CallOptions {
  onProgress?: (line: Line) => void;
}

function failureOf(problem: Problem | undefined): Error {
  return problem ? errorOf(problem) : unreadable("its last line has no result");
}

export function audit(caller: Caller, shop: string, { onProgress, ...options }: ProgressOptions<AuditLine>): Promise<Audit> {
  async function read(response: Response): Promise<Audit> {
    const last = await readProgress(response, onProgress);
    if (!last.audit) throw failureOf(last.problem);
    return last.audit;
  }
  // Progress is always asked for, since Node's fetch gives up on a server that is silent for five minutes.
  return caller.call("auditShop", [shop], options, { effect: "harmless", extraMs: Infinity, headers: { Accept: "application/x-ndjson" }, read });
}

export async function rebuild(caller: Caller, shop: string, how: Rebuild, { onProgress, ...options }: ProgressOptions<RebuildLine>): Promise<Shop> {
  const read = (response: Response): Promise<RebuildLine> => readProgress(response, onProgress);
  const last = await caller.call("rebuildShop", [shop], options, { body: how, extraMs: Infinity, read });
  if (!last.shop) throw new UnknownOutcomeError(undefined, failureOf(last.problem)); // It failed at some step, not before the first.
  return last.shop;
}
