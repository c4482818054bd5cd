// Is compiled against the packed client, and never run.
import type { ShopClient } from "till-client";
import { followTicket, Till } from "till-client/browser";

export async function typesAreExact(shop: ShopClient): Promise<unknown[]> {
  const due: number = (await shop.getOrder("id")).due;
  const secret: string = (await shop.createKey({ scope: "sell" })).secret;
  const seen: (number | null)[] = [];
  for await (const item of shop.listItems({ q: "mug" })) seen.push(item.price);
  for await (const row of shop.listSales()) seen.push(row.orders);
  for await (const row of shop.listSales({ group_by: "sku" })) seen.push(row.units);
  for await (const event of shop.listEvents()) if (event.type === "stock.adjusted") seen.push(event.data.delta);
  for await (const ticket of followTicket(new Till({ urls: [] }), "ticket")) seen.push(ticket.place);

  // @ts-expect-error There is no such way to pay.
  await shop.placeOrder({ customer: "ana", payment: "cash", lines: [] });
  // @ts-expect-error The field is hold_seconds.
  await shop.extendOrder("id", { holdSeconds: 60 });
  // @ts-expect-error The route has no such parameter.
  shop.listOrders({ colour: "red" });
  // @ts-expect-error The route takes no key.
  await shop.createKey({ scope: "sell" }, { idempotencyKey: "key" });
  return [due, secret, seen];
}
