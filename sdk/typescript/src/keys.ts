import type { Caller } from "./caller.js";
import type { Answer, Options } from "./operations.js";

/** The ids of the keys that a revocation has suspended, and of the webhooks that it has paused. */
export type Revoked = NonNullable<Answer<"deleteKey">>;

export async function revoke(caller: Caller, operation: "deleteKey" | "deleteServiceKey", ids: string[], options?: Options<"deleteKey">): Promise<Revoked> {
  return (await caller.call(operation, ids, options, { gone: "not_found" })) ?? { keys: [], webhooks: [] };
}
