// A user's program, for sdk/package_test.go, which installs the packed client beside it. It has no retry code.
import { type Order, Till } from "till-client";

const [urls = "", key, units] = process.argv.slice(2);
const shop = new Till({ urls: urls.split(","), key, onRetry: () => console.log("retry") }).shop("sale");

let started = 0;
await Promise.all(Array.from({ length: 200 }, async () => {
  while (started < Number(units)) {
    const order: Order = await shop.placeOrder({ customer: `buyer-${started++}`, payment: "external", lines: [{ sku: "shoe", quantity: 1 }] });
    console.log(order.customer, order.id);
  }
}));
