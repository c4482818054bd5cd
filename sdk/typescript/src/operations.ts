// The types of each route's request and answer, by its operationId.
import type { operations } from "./generated/api.js";
import type { routes } from "./generated/routes.js";

export type Operation = keyof operations;

/** What every call takes. */
export interface CallOptions {
  /** Ends the call. A write that may have been sent then throws an `UnknownOutcomeError`, and any other call the signal's reason. */
  signal?: AbortSignal;
  /** Replaces the client's, for this call. */
  retryForMs?: number;
}

export interface KeyOption {
  /** Makes the call happen once, however often it is made. The client makes one if there is none; give your own to be safe across your restarts. */
  idempotencyKey?: string;
}

type QueryOf<Op extends Operation> = [NonNullable<operations[Op]["parameters"]["query"]>] extends [never]
  ? unknown
  : NonNullable<operations[Op]["parameters"]["query"]>;

/** The route's query parameters, by the API's names, beside the client's own options. */
export type Options<Op extends Operation> = CallOptions & QueryOf<Op> & ((typeof routes)[Op]["keyed"] extends true ? KeyOption : unknown);

export type ListOptions<Op extends Operation> = Omit<Options<Op>, "cursor" | "limit"> & {
  /** The most to yield. By default, all. */
  limit?: number;
};

type JSONOf<Message> = Message extends { content: { "application/json": infer Value } } ? Value : undefined;

export type Body<Op extends Operation> = JSONOf<NonNullable<operations[Op]["requestBody"]>>;

export type Answer<Op extends Operation> = JSONOf<operations[Op]["responses"][keyof operations[Op]["responses"]]>;

export type Element<Op extends Operation> = Answer<Op> extends { data: (infer Each)[] } ? Each : never;

/** A list, which is fetched page by page as it is read. */
export type List<Op extends Operation> = AsyncGenerator<Element<Op>, void, undefined>;
