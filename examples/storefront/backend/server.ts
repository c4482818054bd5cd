import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { serveStatic } from "@hono/node-server/serve-static";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { getCookie, setCookie } from "hono/cookie";
import { csrf } from "hono/csrf";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import type { BoxOffice } from "./box-office.js";
import type { Action, Settings, Visit } from "./contract.js";

const PAGE = fileURLToPath(new URL("../page", import.meta.url));
const CLIENT = dirname(createRequire(import.meta.url).resolve("till-client/browser"));
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const COOKIE_SECONDS = 30 * 24 * 60 * 60;

/** Serves the page, and its one route: GET /visit tells where the visitor stands, and POST /visit acts first. */
export function createApp(office: BoxOffice, settings: Settings): Hono {
  function answer(c: Context, booking: Visit["booking"], refusal: Visit["refusal"] = null): Response {
    c.header("Cache-Control", "no-store");
    return c.json({ settings, now: Date.now(), booking, refusal } satisfies Visit);
  }

  const app = new Hono().use(secureHeaders({ strictTransportSecurity: false }), csrf(), bodyLimit({ maxSize: 4096 }));

  app.get("/visit", async (c) => {
    const customer = customerOf(c);
    if (customer) return answer(c, await office.bookingOf(customer));
    setCookie(c, "visitor", randomUUID(), { maxAge: COOKIE_SECONDS, httpOnly: true, sameSite: "Lax" });
    return answer(c, null);
  });

  app.post("/visit", async (c) => {
    const action: unknown = await c.req.json().catch(() => null);
    if (!isAction(action)) return c.text("That is not an action.", 400);
    const customer = customerOf(c);
    if (!customer) return answer(c, null, "no_cookie");
    const refusal = await office.act(customer, action);
    return answer(c, await office.bookingOf(customer), refusal);
  });

  app.get("/till-client/*", serveStatic({ root: CLIENT, rewriteRequestPath: (path) => path.slice("/till-client".length) }));
  app.get("*", serveStatic({ root: PAGE }));

  return app.onError((error, c) => {
    if (error instanceof HTTPException) return error.getResponse();
    console.error(`${c.req.method} ${c.req.path}: ${error.message}`);
    return c.text("Please try again.", 503);
  });
}

/** The cookie stands in for signing in. */
function customerOf(c: Context): string | undefined {
  return getCookie(c, "visitor")?.match(UUID)?.[0];
}

/** till checks the lines themselves, and the limits on a party. */
function isAction(body: unknown): body is Action {
  const { kind, lines, total, after, order, status } = Object(body) as Record<string, unknown>;
  const isId = (value: unknown): boolean => typeof value === "string" && UUID.test(value);
  if (kind === "join") return Array.isArray(lines) && Number.isInteger(total) && (after === null || isId(after));
  // With any other status, leaving would be a refund that visitors give themselves.
  return isId(order) && (kind === "pay" || (kind === "leave" && (status === "waiting" || status === "held")));
}
