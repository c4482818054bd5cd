// Pretend parties do what people do with the page, so that one person alone sees a real waitlist.
import { setTimeout as sleep } from "node:timers/promises";
import { followTicket, type Till } from "till-client";
import { BoxOffice } from "./box-office.js";
import { TICKETS } from "./setup.js";

/** Adults and children. */
const PARTIES = [[1, 0], [2, 0], [2, 1], [2, 2]];

/** Plays the nth party. Every third walks away at its turn. */
export async function pretendToVisit(till: Till, shop: string, n: number): Promise<void> {
  const office = new BoxOffice(till.shop(shop));
  const customer = `pretend-${n}`;
  const wanted = TICKETS.map((type, i) => ({ ...type, quantity: PARTIES[n % PARTIES.length][i] })).filter(({ quantity }) => quantity > 0);
  const total = wanted.reduce((sum, { price, quantity }) => sum + price * quantity, 0);

  await sleep(Math.random() * 3000);
  const refusal = await office.act(customer, { kind: "join", lines: wanted.map(({ sku, quantity }) => ({ sku, quantity })), total, after: null });
  const booking = await office.bookingOf(customer);
  if (!booking?.ticket) throw new Error(`it could not join: ${refusal}`);

  for await (const { status } of followTicket(till, booking.ticket)) {
    if (status !== "held") continue;
    await sleep(1000 + Math.random() * 2000);
    await office.act(customer, n % 3 === 0 ? { kind: "leave", order: booking.id, status } : { kind: "pay", order: booking.id });
  }
}
