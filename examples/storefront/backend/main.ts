// Sells one concert to a fair waitlist, in a browser. It is an example to copy: see README.md.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Till } from "till-client";
import { BoxOffice } from "./box-office.js";
import { pretendToVisit } from "./crowd.js";
import { readOptions } from "./options.js";
import { createApp } from "./server.js";
import { openConcert } from "./setup.js";

/** After this the page is told to ask again, so that requests do not pile up here in an outage. */
const RETRY_FOR_MS = 5000;

async function main(): Promise<void> {
  const { tillUrl, adminKey, hostname, port, opensInMs, seats, crowd } = readOptions(process.argv.slice(2), process.env);
  const urls = [tillUrl];
  const admin = new Till({ urls, key: adminKey, retryForMs: 30_000 });
  await admin.getHealth({ retryForMs: 0 }).catch(advise("start `make run` first, or set TILL_URL"));

  // It listens first, so that an address that is taken leaves no shop behind. An early visitor waits for the shop.
  const server = createServer().listen(port, hostname);
  const opening = once(server, "listening").catch(advise("choose another address with --listen")).then(async () => {
    const { sellKey, settings } = await openConcert(admin, Date.now() + opensInMs, seats);
    const office = new BoxOffice(new Till({ urls, key: sellKey, retryForMs: RETRY_FOR_MS }).shop(settings.shop));
    return { sellKey, settings, app: createApp(office, { ...settings, tillUrl }) };
  });
  const handle = getRequestListener(async (request, env) => (await opening).app.fetch(request, env));
  server.on("request", (request, response) => void handle(request, response));
  const { sellKey, settings } = await opening;

  const host = hostname.includes(":") ? `[${hostname}]` : hostname || "localhost";
  const address = `http://${host}:${(server.address() as AddressInfo).port}`;
  console.log(`Open ${address} and join the waitlist. The sale starts in ${opensInMs / 1000} s, in the shop ${settings.shop}.`);

  const patient = new Till({ urls, key: sellKey });
  for (let n = 0; n < crowd; n++) {
    pretendToVisit(patient, settings.shop, n).catch((error: Error) => console.error(`pretend party ${n} gave up: ${error.message}`));
  }
}

function advise(advice: string): (error: Error) => never {
  return (error) => {
    throw new Error(`${advice}: ${error.message}`);
  };
}

main().catch((error: Error) => {
  console.error(`storefront: ${error.message}`);
  process.exit(1);
});
