/** What the server said about an answer. */
export interface Meta {
  /** It is the answer to an earlier request under the same key, maybe the call's own first attempt, and shows things as they were then. */
  replayed: boolean;
  /** An async shop's Redis is down, so it may lack the newest writes. */
  stale: boolean;
}

// Kept aside, so that an answer stays plain JSON that can be sent back or stored.
const metas = new WeakMap<object, Meta>();

/** Returns what the server said about an answer, or about an element of a list. */
export function metaOf(answer: object): Meta {
  return metas.get(answer) ?? { replayed: false, stale: false };
}

export function withMeta<T>(answer: T, meta: Meta): T {
  if ((meta.replayed || meta.stale) && answer instanceof Object) metas.set(answer, meta);
  return answer;
}
