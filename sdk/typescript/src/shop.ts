import type { Caller } from "./caller.js";
import { type FeedEvent, type FeedOptions, readFeed } from "./feed.js";
import type { Audit, AuditLine, NewOrder, Order, Rebuild, RebuildLine, Sales, Shop } from "./generated/schemas.js";
import { revoke, type Revoked } from "./keys.js";
import type { Answer, Body, CallOptions, List, ListOptions, Options } from "./operations.js";
import { BatchSender, encodeOrder, type KeyedOrder, type Placement } from "./orders/batch.js";
import type { Batcher } from "./orders/batcher.js";
import { placeInTurn } from "./orders/in-turn.js";
import { audit, type ProgressOptions, rebuild } from "./recovery.js";
import { retry, Standing } from "./retry.js";

type SkuField = "sku" | "units" | "units_refunded";

/** A row of `listSales` with `group_by: "sku"`. */
export type ItemSales = Required<Pick<Sales, SkuField | "date" | "total" | "refunded">>;

/** Any other row of `listSales`. */
export type PaymentSales = Required<Omit<Sales, SkuField>>;

const ONLY_CREATE = { "If-None-Match": "*" };

/** Calls the routes of one shop. `Till.shop` makes one. */
export class ShopClient {
  readonly #caller: Caller;
  readonly #batcher: Batcher;

  constructor(readonly id: string, caller: Caller, batcher: Batcher) {
    this.#caller = caller;
    this.#batcher = batcher;
  }

  // Orders

  /** Buys a cart, holds it or joins its waitlist, all or nothing. Concurrent calls may share a request, and still end each by itself. */
  async placeOrder(order: NewOrder, options: Options<"placeOrder"> = {}): Promise<Order> {
    const encoded = encodeOrder(order, options.idempotencyKey);
    const attempt = (): Promise<Order> => this.#batcher.send(this.id, encoded, options.signal);
    return retry(new Standing("repeatable", encoded.key), this.#caller.patience(options), attempt);
  }

  /**
   * Places any number of orders in as few requests as it can, and returns a result for each. They are
   * decided in the order given, except that one which is retried may fall behind those that shared its request.
   */
  placeOrders(orders: readonly KeyedOrder[], options: CallOptions = {}): Promise<Placement[]> {
    return placeInTurn(new BatchSender(this.#caller.servers, this.id), orders, this.#caller.patience(options));
  }

  /** Returns an order as it is now. */
  getOrder(id: string, options?: Options<"getOrder">): Promise<Answer<"getOrder">> {
    return this.#caller.call("getOrder", [this.id, id], options);
  }

  /** Searches orders, newest first. */
  listOrders(options?: ListOptions<"listOrders">): List<"listOrders"> {
    return this.#caller.list("listOrders", [this.id], options);
  }

  /** Turns a hold into a sale. An order that this payment has confirmed is returned as it is. */
  confirmOrder(id: string, how: Body<"confirmOrder"> = {}, options?: Options<"confirmOrder">): Promise<Answer<"confirmOrder">> {
    return this.#caller.call("confirmOrder", [this.id, id], options, { body: how, effect: "repeatable" });
  }

  /** Gives a hold a new end, counted from now. */
  extendOrder(id: string, how: Body<"extendOrder">, options?: Options<"extendOrder">): Promise<Answer<"extendOrder">> {
    return this.#caller.call("extendOrder", [this.id, id], options, { body: how, effect: "repeatable" });
  }

  /** Ends a wait or releases a hold. With `if_status: "confirmed"` it refunds what is left of a sale. */
  cancelOrder(id: string, how: Body<"cancelOrder"> = {}, options?: Options<"cancelOrder">): Promise<Answer<"cancelOrder">> {
    return this.#caller.call("cancelOrder", [this.id, id], options, { body: how, effect: "repeatable" });
  }

  /** Refunds units of a sale at the price paid, or a part of its total. */
  refundOrder(id: string, refund: Body<"refundOrder">, options?: Options<"refundOrder">): Promise<Answer<"refundOrder">> {
    return this.#caller.call("refundOrder", [this.id, id], options, { body: refund });
  }

  // Waitlists

  /** Yields the waitlists that have waiting orders or a draw. */
  listWaitlists(options?: ListOptions<"listWaitlists">): List<"listWaitlists"> {
    return this.#caller.list("listWaitlists", [this.id], options);
  }

  /** Returns a waitlist with its latest draw, or with that of a `commitment`. See also `checkDraw`. */
  getWaitlist(name: string, options?: Options<"getWaitlist">): Promise<Answer<"getWaitlist">> {
    return this.#caller.call("getWaitlist", [this.id, name], options);
  }

  /** Yields the entries of a draw that has closed, in the drawn order. */
  listEntries(name: string, options?: ListOptions<"listEntries">): List<"listEntries"> {
    return this.#caller.list("listEntries", [this.id, name], options);
  }

  // Items

  /** Returns an item with its counts. */
  getItem(sku: string, options?: Options<"getItem">): Promise<Answer<"getItem">> {
    return this.#caller.call("getItem", [this.id, sku], options);
  }

  /** Yields items by SKU. The list may lag a second. */
  listItems(options?: ListOptions<"listItems">): List<"listItems"> {
    return this.#caller.list("listItems", [this.id], options);
  }

  /** Creates an item or replaces its definition. The stock of one that exists is not touched. */
  saveItem(sku: string, item: Body<"saveItem">, options?: Options<"saveItem">): Promise<Answer<"saveItem">> {
    return this.#caller.call("saveItem", [this.id, sku], options, { body: item });
  }

  /** Is `saveItem`, but refuses a SKU that is taken with `already_exists`. */
  createItem(sku: string, item: Body<"saveItem">, options?: Options<"saveItem">): Promise<Answer<"saveItem">> {
    return this.#caller.call("saveItem", [this.id, sku], options, { body: item, headers: ONLY_CREATE });
  }

  /** Creates up to 1,000 items, each by itself. One that an earlier attempt of this call made gets `already_exists`. */
  createItems(batch: Body<"createItems">, options?: Options<"createItems">): Promise<Answer<"createItems">> {
    return this.#caller.call("createItems", [this.id], options, { body: batch, effect: "repeatable" });
  }

  /** Changes some fields of an item. Null resets one. */
  patchItem(sku: string, patch: Body<"patchItem">, options?: Options<"patchItem">): Promise<Answer<"patchItem">> {
    return this.#caller.call("patchItem", [this.id, sku], options, { body: patch });
  }

  /** Deletes an item. Orders keep it. */
  deleteItem(sku: string, options?: Options<"deleteItem">): Promise<Answer<"deleteItem">> {
    return this.#caller.call("deleteItem", [this.id, sku], options);
  }

  /** Yields the SKUs that have ever been deleted. */
  listDeletedItems(options?: ListOptions<"listDeletedItems">): List<"listDeletedItems"> {
    return this.#caller.list("listDeletedItems", [this.id], options);
  }

  /** Adds to an item's stock, or sets it. */
  adjustStock(sku: string, adjustment: Body<"adjustStock">, options?: Options<"adjustStock">): Promise<Answer<"adjustStock">> {
    return this.#caller.call("adjustStock", [this.id, sku], options, { body: adjustment });
  }

  /** Yields an item's `stock.adjusted` events, newest first. */
  listAdjustments(sku: string, options?: ListOptions<"listAdjustments">): List<"listAdjustments"> {
    return this.#caller.list("listAdjustments", [this.id, sku], options);
  }

  // Locations

  /** Returns a location. */
  getLocation(id: string, options?: Options<"getLocation">): Promise<Answer<"getLocation">> {
    return this.#caller.call("getLocation", [this.id, id], options);
  }

  /** Yields the locations by id. */
  listLocations(options?: ListOptions<"listLocations">): List<"listLocations"> {
    return this.#caller.list("listLocations", [this.id], options);
  }

  /** Creates a location or replaces it. */
  saveLocation(id: string, location: Body<"saveLocation">, options?: Options<"saveLocation">): Promise<Answer<"saveLocation">> {
    return this.#caller.call("saveLocation", [this.id, id], options, { body: location });
  }

  /** Says all that differs about an item at a location, and returns the item as it is there. */
  overrideItem(sku: string, location: string, differs: Body<"overrideItem">, options?: Options<"overrideItem">): Promise<Answer<"overrideItem">> {
    return this.#caller.call("overrideItem", [this.id, sku, location], options, { body: differs });
  }

  /** Yields an item as it is at each location. */
  listItemLocations(sku: string, options?: ListOptions<"listItemLocations">): List<"listItemLocations"> {
    return this.#caller.list("listItemLocations", [this.id, sku], options);
  }

  // Customers

  /** Returns a customer's points. A stranger has 0. */
  getCustomer(customer: string, options?: Options<"getCustomer">): Promise<Answer<"getCustomer">> {
    return this.#caller.call("getCustomer", [this.id, customer], options);
  }

  /** Tops up or deducts points. */
  adjustPoints(customer: string, adjustment: Body<"adjustPoints">, options?: Options<"adjustPoints">): Promise<Answer<"adjustPoints">> {
    return this.#caller.call("adjustPoints", [this.id, customer], options, { body: adjustment });
  }

  /** Yields every change to a balance, newest first. */
  listMovements(customer: string, options?: ListOptions<"listMovements">): List<"listMovements"> {
    return this.#caller.list("listMovements", [this.id, customer], options);
  }

  /** Erases a customer, and returns the alias that stands for them. */
  eraseCustomer(customer: string, options?: Options<"eraseCustomer">): Promise<Answer<"eraseCustomer">> {
    return this.#caller.call("eraseCustomer", [this.id, customer], options);
  }

  // Coupons

  /** Returns a coupon with its uses. */
  getCoupon(code: string, options?: Options<"getCoupon">): Promise<Answer<"getCoupon">> {
    return this.#caller.call("getCoupon", [this.id, code], options);
  }

  /** Yields coupons by code. */
  listCoupons(options?: ListOptions<"listCoupons">): List<"listCoupons"> {
    return this.#caller.list("listCoupons", [this.id], options);
  }

  /** Creates a coupon or replaces its definition. */
  saveCoupon(code: string, coupon: Body<"saveCoupon">, options?: Options<"saveCoupon">): Promise<Answer<"saveCoupon">> {
    return this.#caller.call("saveCoupon", [this.id, code], options, { body: coupon });
  }

  /** Is `saveCoupon`, but refuses a code that is taken with `already_exists`. */
  createCoupon(code: string, coupon: Body<"saveCoupon">, options?: Options<"saveCoupon">): Promise<Answer<"saveCoupon">> {
    return this.#caller.call("saveCoupon", [this.id, code], options, { body: coupon, headers: ONLY_CREATE });
  }

  /** Changes some fields of a coupon. Null resets one. */
  patchCoupon(code: string, patch: Body<"patchCoupon">, options?: Options<"patchCoupon">): Promise<Answer<"patchCoupon">> {
    return this.#caller.call("patchCoupon", [this.id, code], options, { body: patch });
  }

  // Reports

  /** Returns a page of the best sellers, with the days that it covers. */
  getRanking(options?: Options<"getRanking">): Promise<Answer<"getRanking">> {
    return this.#caller.call("getRanking", [this.id], options);
  }

  /** Yields the whole ranking, best first. */
  listRanking(options?: ListOptions<"getRanking">): List<"getRanking"> {
    return this.#caller.list("getRanking", [this.id], options);
  }

  /** Yields takings by business day, oldest first. */
  listSales(options: ListOptions<"listSales"> & { group_by: "sku" }): AsyncGenerator<ItemSales, void, undefined>;
  listSales(options?: ListOptions<"listSales"> & { group_by?: "location" }): AsyncGenerator<PaymentSales, void, undefined>;
  listSales(options?: ListOptions<"listSales">): List<"listSales">;
  listSales(options?: ListOptions<"listSales">): List<"listSales"> {
    return this.#caller.list("listSales", [this.id], options);
  }

  /** Yields refunds, newest first. */
  listRefunds(options?: ListOptions<"listRefunds">): List<"listRefunds"> {
    return this.#caller.list("listRefunds", [this.id], options);
  }

  // Events and webhooks

  /** Yields the feed's events in order, each once. It throws `history_changed` if its position may have come to mean another event. */
  listEvents(options: FeedOptions = {}): AsyncGenerator<FeedEvent, void, undefined> {
    return readFeed(this.#caller, this.id, options);
  }

  /** Yields an order's events, oldest first. */
  listOrderEvents(id: string, options?: ListOptions<"listOrderEvents">): List<"listOrderEvents"> {
    return this.#caller.list("listOrderEvents", [this.id, id], options);
  }

  /** Has events sent to a URL. It is sent once, since its secret cannot be had again. */
  createWebhook(webhook: Body<"createWebhook">, options?: Options<"createWebhook">): Promise<Answer<"createWebhook">> {
    return this.#caller.call("createWebhook", [this.id], options, { body: webhook });
  }

  /** Returns a webhook's position and last response. */
  getWebhook(id: string, options?: Options<"getWebhook">): Promise<Answer<"getWebhook">> {
    return this.#caller.call("getWebhook", [this.id, id], options);
  }

  /** Yields the webhooks, oldest first. */
  listWebhooks(options?: ListOptions<"listWebhooks">): List<"listWebhooks"> {
    return this.#caller.list("listWebhooks", [this.id], options);
  }

  /** Stops delivery, and keeps the position. */
  pauseWebhook(id: string, options?: Options<"pauseWebhook">): Promise<Answer<"pauseWebhook">> {
    return this.#caller.call("pauseWebhook", [this.id, id], options, { effect: "repeatable" });
  }

  /** Delivers again at once, from the position or from any event. */
  resumeWebhook(id: string, how: Body<"resumeWebhook"> = {}, options?: Options<"resumeWebhook">): Promise<Answer<"resumeWebhook">> {
    return this.#caller.call("resumeWebhook", [this.id, id], options, { body: how, effect: "repeatable" });
  }

  /** Replaces the signing secret. It is sent once. */
  rotateWebhookSecret(id: string, how: Body<"rotateWebhookSecret"> = {}, options?: Options<"rotateWebhookSecret">): Promise<Answer<"rotateWebhookSecret">> {
    return this.#caller.call("rotateWebhookSecret", [this.id, id], options, { body: how });
  }

  /** Removes a webhook. */
  deleteWebhook(id: string, options?: Options<"deleteWebhook">): Promise<Answer<"deleteWebhook">> {
    return this.#caller.call("deleteWebhook", [this.id, id], options, { gone: "not_found" });
  }

  // Keys

  /** Creates a key for this shop. It is sent once, since its secret cannot be had again. */
  createKey(key: Body<"createKey">, options?: Options<"createKey">): Promise<Answer<"createKey">> {
    return this.#caller.call("createKey", [this.id], options, { body: key });
  }

  /** Yields the keys, oldest first. */
  listKeys(options?: ListOptions<"listKeys">): List<"listKeys"> {
    return this.#caller.list("listKeys", [this.id], options);
  }

  /** Revokes a key, and stops the keys and webhooks that were made with it. If its answer is lost, the retry names none. */
  deleteKey(id: string, options?: Options<"deleteKey">): Promise<Revoked> {
    return revoke(this.#caller, "deleteKey", [this.id, id], options);
  }

  /** Brings back a suspended key. */
  resumeKey(id: string, options?: Options<"resumeKey">): Promise<Answer<"resumeKey">> {
    return this.#caller.call("resumeKey", [this.id, id], options, { effect: "repeatable" });
  }

  /** Yields who changed the shop, its keys or its webhooks, newest first. */
  listShopTrail(options?: ListOptions<"listShopTrail">): List<"listShopTrail"> {
    return this.#caller.list("listShopTrail", [this.id], options);
  }

  // The shop itself

  /** Creates the shop. One that exists with other settings is refused with `settings_differ`. */
  createShop(settings: Body<"createShop"> = {}, options?: Options<"createShop">): Promise<Answer<"createShop">> {
    return this.#caller.call("createShop", [this.id], options, { body: settings });
  }

  /** Returns the settings and the status. */
  getShop(options?: Options<"getShop">): Promise<Answer<"getShop">> {
    return this.#caller.call("getShop", [this.id], options);
  }

  /** Changes settings, and waits for any rebuild that this needs. */
  changeShop(change: Body<"changeShop">, options?: Options<"changeShop">): Promise<Answer<"changeShop">> {
    return this.#caller.call("changeShop", [this.id], options, { body: change, extraMs: Infinity });
  }

  /** Deletes the shop and all its data. `confirm` is its id again. */
  deleteShop(options: Options<"deleteShop">): Promise<undefined> {
    return this.#caller.call("deleteShop", [this.id], options, { gone: "shop_not_found" });
  }

  /** Checks both stores against the shop's events, while it goes on selling. */
  auditShop(options: ProgressOptions<AuditLine> = {}): Promise<Audit> {
    return audit(this.#caller, this.id, options);
  }

  /** Loads the shop into Redis anew, from the ledger. It is sent once, and the server carries on if the call is cut off. */
  rebuildShop(how: Rebuild = {}, options: ProgressOptions<RebuildLine> = {}): Promise<Shop> {
    return rebuild(this.#caller, this.id, how, options);
  }

  /** Yields the events that Redis decided and that never joined the ledger. */
  listOrphans(options?: ListOptions<"listOrphans">): List<"listOrphans"> {
    return this.#caller.list("listOrphans", [this.id], options);
  }
}
