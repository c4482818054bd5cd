import type { CallOptions } from "./operations.js";
import type { ShopClient } from "./shop.js";

/** A draw that has closed. All is in lower-case hex. */
export interface ClosedDraw {
  /** The one that you were shown when you joined. One that is fetched with the seed proves nothing. */
  commitment: string;
  seed: string;
  /** In the order that they are said to be drawn in. */
  entries: Iterable<{ entry: string }> | AsyncIterable<{ entry: string }>;
  /** Your own, which must be among them. */
  entry?: string | null;
}

export type DrawVerdict =
  | {
    fair: true;
    entries: number;
    /** Where your entry was drawn, from 1. Null if you gave none. */
    position: number | null;
  }
  | { fair: false; reason: "wrong_seed" | "wrong_order" | "entry_missing" };

async function sha256(hex: string): Promise<string> {
  const bytes = Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Checks that the seed is the one committed to, and that the entries are in the order of SHA-256(seed ‖ entry). */
export async function verifyDraw({ commitment, seed, entries, entry: own }: ClosedDraw): Promise<DrawVerdict> {
  if (!/^[0-9a-f]{64}$/.test(seed) || (await sha256(seed)) !== commitment) return { fair: false, reason: "wrong_seed" };
  let count = 0;
  let position: number | null = null;
  let lotBefore = "";
  for await (const { entry } of entries) {
    const lot = /^[0-9a-f]{32}$/.test(entry) ? await sha256(seed + entry) : "";
    if (lot <= lotBefore) return { fair: false, reason: "wrong_order" }; // Hex sorts as its bytes do.
    lotBefore = lot;
    count++;
    if (entry === own) position = count;
  }
  return own && position === null ? { fair: false, reason: "entry_missing" } : { fair: true, entries: count, position };
}

/** What an order or its ticket showed while the draw was open. */
export interface ShownDraw extends Pick<ClosedDraw, "commitment" | "entry"> {
  waitlist: string;
}

/** Fetches a draw and verifies it. It returns null while the draw is open. A `browse` key is enough. */
export async function checkDraw(shop: ShopClient, { waitlist, commitment, entry }: ShownDraw, options: CallOptions = {}): Promise<DrawVerdict | null> {
  const { draw } = await shop.getWaitlist(waitlist, { ...options, commitment });
  if (!draw?.seed) return null;
  return verifyDraw({ commitment, entry, seed: draw.seed, entries: shop.listEntries(waitlist, { ...options, commitment }) });
}
