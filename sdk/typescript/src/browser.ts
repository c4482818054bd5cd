// All but webhooks, so that it imports no other package and a page can load it as it is.
export type { Config } from "./config.js";
export { checkDraw, type ClosedDraw, type DrawVerdict, type ShownDraw, verifyDraw } from "./draw.js";
export { RefusalError, UnavailableError, UnknownOutcomeError } from "./errors.js";
export type { FeedEvent, FeedOptions } from "./feed.js";
export type * from "./generated/schemas.js";
export type { Revoked } from "./keys.js";
export { type Meta, metaOf } from "./meta.js";
export type { Answer, Body, CallOptions, List, ListOptions, Options } from "./operations.js";
export type { KeyedOrder, Placement } from "./orders/batch.js";
export type { ProgressOptions } from "./recovery.js";
export type { ItemSales, PaymentSales, ShopClient } from "./shop.js";
export { followTicket } from "./ticket.js";
export { Till } from "./till.js";
