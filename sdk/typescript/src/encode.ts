// Turns values into the parts of a request, and refuses those that would arrive as something else.
import { unsendable } from "./errors.js";

type Query = Record<string, string | number | boolean | null | undefined>;

const utf8 = new TextEncoder();

/** Half of a surrogate pair would be replaced, which could make two customers one. */
function wellFormed(text: string): string {
  if (/\p{Surrogate}/u.test(text)) throw unsendable("the request has text that is not Unicode");
  return text;
}

export function encodeBody(body: unknown): string {
  return JSON.stringify(body, function (this: Record<string, unknown>, name: string, value: unknown) {
    // Both would be sent as null, and an order with no hold_seconds is a sale.
    const given = this[name];
    if (typeof value === "number" && !Number.isFinite(value)) throw unsendable(`${name} is ${value}`);
    if (value === null && given instanceof Date) throw unsendable(`${name} is not a valid time`);
    return typeof value === "string" ? wellFormed(value) : value;
  });
}

/** Puts the ids into a path's {placeholders}, in order. */
export function encodePath(template: string, ids: readonly string[]): string {
  let next = 0;
  return template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const id = ids[next++];
    // fetch resolves dots however they are escaped, so the request would go to another route.
    if (!id || id === "." || id === "..") throw unsendable(`the ${name} cannot be ${JSON.stringify(id)}`);
    return encodeURIComponent(wellFormed(id));
  });
}

export function encodeQuery(query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value == null ? [] : [[name, wellFormed(String(value))]]));
  return pairs.length > 0 ? `?${new URLSearchParams(pairs).toString()}` : "";
}

export function keyOrNew(key: string | undefined): string {
  if (key == null) return crypto.randomUUID();
  if (/\p{Control}/u.test(wellFormed(key))) throw unsendable("the idempotency key has a control character");
  return key;
}

/** fetch sends a header as one byte for each character. */
export function encodeHeader(text: string): string {
  return /^[ -~]*$/.test(text) ? text : Array.from(utf8.encode(text), (byte) => String.fromCharCode(byte)).join("");
}

export function byteLength(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : utf8.encode(text).length;
}
