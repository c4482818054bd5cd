// What the page and the backend say to each other.
import type { OrderStatus, Quantity } from "till-client/browser";

/** All of it is public. A browse key reads the shop's active items, waitlists and ranking, and no more. */
export interface Settings {
  tillUrl: string;
  shop: string;
  browseKey: string;
  waitlist: string;
  maxParty: number;
  currency: string;
  /** The shop's, since a browser's differ for some currencies. */
  decimals: number;
}

/** What a visitor may see of their order. */
export interface Booking {
  id: string;
  status: OrderStatus;
  place: number | null;
  expires_at: string | null;
  ticket: string | null;
  entry: string | null;
  commitment: string | null;
  /** Less those that were refunded. */
  lines: Quantity[];
  due: number;
  refunded: number;
}

/** Each says what the visitor saw when they chose it, and each is safe to repeat. */
export type Action =
  | { kind: "join"; lines: Quantity[]; total: number; after: string | null }
  | { kind: "pay"; order: string }
  | { kind: "leave"; order: string; status: "waiting" | "held" };

/** The backend's one answer. */
export interface Visit {
  settings: Settings;
  /** For countdowns, since a visitor's clock may be wrong. */
  now: number;
  /** Their newest. */
  booking: Booking | null;
  /** The code with which the action was refused. */
  refusal: string | null;
}
