import { Caller } from "./caller.js";
import type { Config } from "./config.js";
import { revoke, type Revoked } from "./keys.js";
import type { Answer, Body, List, ListOptions, Options } from "./operations.js";
import { Batcher } from "./orders/batcher.js";
import { readText } from "./read.js";
import { ShopClient } from "./shop.js";

/** Calls one till service. Make one and share it, so that orders can share requests. Methods are named by the routes' operationIds. */
export class Till {
  readonly #caller: Caller;
  readonly #batcher: Batcher;

  /** Checks the configuration, and connects to nothing yet. */
  constructor(config: Config) {
    this.#caller = new Caller(config);
    this.#batcher = new Batcher(this.#caller.servers, config.batching === false ? Infinity : undefined);
  }

  /** Returns the client of a shop, which need not exist yet. It is cheap, and sends nothing. */
  shop(id: string): ShopClient {
    return new ShopClient(id, this.#caller, this.#batcher);
  }

  /** Returns once a server is running. */
  getHealth(options?: Options<"getHealth">): Promise<Answer<"getHealth">> {
    return this.#caller.call("getHealth", [], options);
  }

  /** Returns once a server can sell. Give `retryForMs: 0` to ask only once. */
  getReadiness(options?: Options<"getReadiness">): Promise<Answer<"getReadiness">> {
    return this.#caller.call("getReadiness", [], options);
  }

  /** Tells how the stores and the shops are doing. */
  getStatus(options?: Options<"getStatus">): Promise<Answer<"getStatus">> {
    return this.#caller.call("getStatus", [], options);
  }

  /** Returns one server's metrics, as Prometheus reads them. */
  getMetrics(options?: Options<"getMetrics">): Promise<string> {
    return this.#caller.call("getMetrics", [], options, { read: readText });
  }

  /** Returns the OpenAPI document, as YAML. */
  getOpenAPI(options?: Options<"getOpenAPI">): Promise<string> {
    return this.#caller.call("getOpenAPI", [], options, { read: readText });
  }

  /** Returns the console's page. */
  getConsole(options?: Options<"getConsole">): Promise<string> {
    return this.#caller.call("getConsole", [], options, { read: readText });
  }

  /** Returns a file of the console. */
  getConsoleFile(file: string, options?: Options<"getConsoleFile">): Promise<string> {
    return this.#caller.call("getConsoleFile", [file], options, { read: readText });
  }

  /** Tells where an order stands, by its `ticket`. It needs no key. See also `followTicket`. */
  getTicket(ticket: string, options?: Options<"getTicket">): Promise<Answer<"getTicket">> {
    return this.#caller.call("getTicket", [ticket], options);
  }

  /** Yields the shops by id. */
  listShops(options?: ListOptions<"listShops">): List<"listShops"> {
    return this.#caller.list("listShops", [], options);
  }

  /** Yields who changed any shop, key or webhook, newest first. */
  listTrail(options?: ListOptions<"listTrail">): List<"listTrail"> {
    return this.#caller.list("listTrail", [], options);
  }

  /** Describes the client's own key. */
  getOwnKey(options?: Options<"getOwnKey">): Promise<Answer<"getOwnKey">> {
    return this.#caller.call("getOwnKey", [], options);
  }

  /** Creates a key of the whole service. It is sent once, since its secret cannot be had again. */
  createServiceKey(key: Body<"createServiceKey">, options?: Options<"createServiceKey">): Promise<Answer<"createServiceKey">> {
    return this.#caller.call("createServiceKey", [], options, { body: key });
  }

  /** Yields the keys of the whole service, oldest first. */
  listServiceKeys(options?: ListOptions<"listServiceKeys">): List<"listServiceKeys"> {
    return this.#caller.list("listServiceKeys", [], options);
  }

  /** Is like `ShopClient.deleteKey`, for a key of the whole service. */
  deleteServiceKey(id: string, options?: Options<"deleteServiceKey">): Promise<Revoked> {
    return revoke(this.#caller, "deleteServiceKey", [id], options);
  }

  /** Brings back a suspended key of the whole service. */
  resumeServiceKey(id: string, options?: Options<"resumeServiceKey">): Promise<Answer<"resumeServiceKey">> {
    return this.#caller.call("resumeServiceKey", [id], options, { effect: "repeatable" });
  }
}
