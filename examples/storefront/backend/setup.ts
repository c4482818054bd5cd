import { randomBytes } from "node:crypto";
import type { Till } from "till-client";
import type { Settings } from "./contract.js";

const WAITLIST = "concert";
const MAX_PARTY = 4;
const CHECKOUT_SEATS = 10; // So many may be being paid for at once.
const HOUR_MS = 60 * 60 * 1000;

export const TICKETS = [
  { sku: "adult", name: "Adult", price: 45_00 },
  { sku: "child", name: "Child", price: 20_00 },
];

/** Creates a shop with one concert, and returns its two narrow keys. A real shop does this once, from its back office. */
export async function openConcert(admin: Till, startsAt: number, seats: number): Promise<{ sellKey: string; settings: Omit<Settings, "tillUrl"> }> {
  const shop = admin.shop(`concert-${randomBytes(3).toString("hex")}`);
  const { currency, currency_decimals } = await shop.createShop({ currency: "USD" });

  // The hall has the stock. It is inactive, so that nobody buys it by itself.
  await shop.createItem("hall", { name: "Seat in the hall", price: 0, active: false, initial_stock: seats, max_held: CHECKOUT_SEATS });
  for (const { sku, name, price } of TICKETS) {
    await shop.createItem(sku, {
      name,
      price,
      unlimited: true,
      uses: [{ sku: "hall", quantity: 1 }],
      waitlist: WAITLIST,
      limit_group: WAITLIST,
      limit_per_customer: MAX_PARTY,
      line_opens_at: new Date(startsAt - 24 * HOUR_MS).toISOString(),
      starts_at: new Date(startsAt).toISOString(),
      ends_at: new Date(startsAt + HOUR_MS).toISOString(),
    });
  }

  const browse = await shop.createKey({ scope: "browse", name: "storefront page" });
  const sell = await shop.createKey({ scope: "sell", name: "storefront backend" });
  return {
    sellKey: sell.secret,
    settings: { shop: shop.id, browseKey: browse.secret, waitlist: WAITLIST, maxParty: MAX_PARTY, currency: currency!, decimals: currency_decimals! },
  };
}
