import { RefusalError, type ShopClient } from "till-client";
import type { Action, Booking } from "./contract.js";

const HOLD_SECONDS = 60;
const WAIT_SECONDS = 24 * 60 * 60; // The end of the sale cuts it short.

/** Acts for visitors, with a sell key. It has no state: till knows who waits, and who has paid. */
export class BoxOffice {
  constructor(private readonly shop: ShopClient) {}

  /** Returns a visitor's newest order, so that no lost answer or cleared tab can hide their place. */
  async bookingOf(customer: string): Promise<Booking | null> {
    const { value: order } = await this.shop.listOrders({ customer, limit: 1 }).next();
    if (!order) return null;
    const { id, status, place, expires_at, ticket, entry, commitment, due } = order;
    const lines = order.lines.map((line) => ({ sku: line.sku, quantity: line.quantity - line.refunded }));
    const refunded = order.refunds.reduce((sum, refund) => sum + refund.amount, 0);
    return { id, status, place, expires_at, ticket, entry, commitment, lines, due, refunded };
  }

  /** Returns the code of a refusal, or null. If it throws, the action is to be repeated. */
  async act(customer: string, action: Action): Promise<string | null> {
    try {
      if (action.kind !== "join" && (await this.shop.getOrder(action.order)).customer !== customer) {
        return "order_not_found"; // A sell key may touch any order, so this check is ours to make.
      }
      await this.send(customer, action);
      return null;
    } catch (error) {
      if (error instanceof RefusalError) return error.code;
      throw error;
    }
  }

  private send(customer: string, action: Action): Promise<unknown> {
    switch (action.kind) {
      case "join":
        // The key names the order before this one, so that a retry, a reload and a second tab all make the same order.
        return this.shop.placeOrder(
          { customer, lines: action.lines, expected_total: action.total, payment: "external", hold_seconds: HOLD_SECONDS, wait_seconds: WAIT_SECONDS },
          { idempotencyKey: `${customer}/after/${action.after ?? "none"}` },
        );
      case "pay":
        // A real shop charges the order's `due` here if it is held, and gives that back if till refuses.
        return this.shop.confirmOrder(action.order, { payment_reference: `pretend-${action.order}` });
      case "leave":
        // Without if_status, this could give up a turn that came while they were deciding.
        return this.shop.cancelOrder(action.order, { if_status: action.status });
    }
  }
}
