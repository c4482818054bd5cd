import { Webhook } from "standardwebhooks";
import type { FeedEvent } from "./feed.js";
import type { Event } from "./generated/schemas.js";

export { WebhookVerificationError } from "standardwebhooks";

/** A fetch request's headers, or Node's. */
export type WebhookHeaders = Pick<Headers, "get"> | Record<string, string | string[] | undefined>;

function headerOf(headers: WebhookHeaders, name: string): string {
  if (typeof headers.get === "function") return headers.get(name) ?? "";
  return String(Object.entries(headers).find(([each]) => each.toLowerCase() === name)?.[1] ?? "");
}

/**
 * Returns the events of a webhook's request: one, or those of a batch. It throws a
 * `WebhookVerificationError` if the signature is wrong or over five minutes old.
 *
 * @param body As it came. JSON that was parsed and written again has another signature.
 */
export function verifyWebhook(secret: string, body: string | Uint8Array, headers: WebhookHeaders): FeedEvent[] {
  const signed = Object.fromEntries(["webhook-id", "webhook-timestamp", "webhook-signature"].map((name) => [name, headerOf(headers, name)]));
  const payload = new Webhook(secret).verify(body, signed) as Event | { data: Event[] };
  const history = headerOf(headers, "till-history");
  return ("seq" in payload ? [payload] : payload.data).map((event) => ({ ...event, history }));
}
