import { existsSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";

const DEV_KEY_FILE = ".till/admin-key"; // Where `make run` keeps its admin key.
const MAX_CROWD = 10_000;
const MAX_SEATS = 1_000_000;
const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

const FLAGS = {
  "listen": { type: "string", default: "127.0.0.1:8081" },
  "opens-in": { type: "string", default: "30s" },
  "stock": { type: "string", default: "60" },
  "crowd": { type: "string", default: "30" },
} as const;

export interface Options {
  tillUrl: string;
  adminKey: string;
  hostname: string;
  port: number;
  opensInMs: number;
  seats: number;
  crowd: number;
}

/** Reads the flags, and finds till in the environment, or else where `make run` has it. */
export function readOptions(args: string[], env: NodeJS.ProcessEnv): Options {
  const { values } = parseArgs({
    args: args.map((arg) => arg.replace(/^-(?=[a-z]{2})/, "--")), // One dash will do, as for Go's programs.
    options: { ...FLAGS, help: { type: "boolean", short: "h" } },
  });
  if (values.help) {
    console.log(`The flags, with their defaults: ${Object.entries(FLAGS).map(([name, flag]) => `--${name} ${flag.default}`).join(" ")}`);
    process.exit(0);
  }
  const [, hostname, port] = /^\[?(.*?)\]?:(\d+)$/.exec(values.listen) ?? fail("--listen must look like 127.0.0.1:8081");
  return {
    hostname,
    port: Number(port),
    opensInMs: durationMs(values["opens-in"]),
    seats: count("--stock", values.stock, MAX_SEATS),
    crowd: count("--crowd", values.crowd, MAX_CROWD),
    tillUrl: env.TILL_URL || "http://127.0.0.1:8080",
    adminKey: env.TILL_ADMIN_KEY || devKey(),
  };
}

function devKey(): string {
  return existsSync(DEV_KEY_FILE) ? readFileSync(DEV_KEY_FILE, "utf8").trim() : fail("start `make run` first, or set TILL_ADMIN_KEY");
}

function count(flag: string, text: string, most: number): number {
  return /^\d+$/.test(text) && Number(text) <= most ? Number(text) : fail(`${flag} must be from 0 to ${most}`);
}

function durationMs(text: string): number {
  const part = /(\d+(?:\.\d+)?)(ms|s|m|h)/g;
  if (text !== "0" && text.replace(part, "") !== "") fail("--opens-in must look like 30s or 1m30s");
  return [...text.matchAll(part)].reduce((sum, [, number, unit]) => sum + Number(number) * UNIT_MS[unit], 0);
}

function fail(message: string): never {
  throw new Error(message);
}
