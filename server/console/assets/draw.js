// A waitlist's draw, and a check of it that takes nothing on the server's word.

import { h } from "./dom.js";
import { explain } from "./explain.js";
import { number, time } from "./format.js";
import { button, card, facts, note, pill, remark } from "./widgets.js";

const ENTRIES_A_PAGE = 1000;

/** @typedef {import("./types.js").Draw} Draw */
/** @typedef {import("./widgets.js").State} Verdict */

/** @param {import("./view.js").View} view */
export function drawCard(view) {
  const { shop, address: { id: name } } = view;
  /** By commitment. @type {Map<string, Verdict>} */
  const verdicts = new Map();

  /** @param {Draw} draw */
  async function check(draw) {
    const { commitment } = draw;
    if (verdicts.get(commitment)?.[1] === "plain") return;
    verdicts.set(commitment, ["Checking…", "plain"]);
    view.paint();
    const pageAt = (/** @type {unknown} */ cursor) => shop.get(["waitlists", name, "entries"], { commitment, cursor: String(cursor ?? ""), limit: ENTRIES_A_PAGE });
    verdicts.set(commitment, await judge(draw, pageAt).catch((problem) => [`It could not be checked. ${explain(problem)}`, "warn"]));
    view.paint();
  }

  /** @param {Draw | null} draw @param {import("./types.js").Item[]} items */
  return (draw, items) => {
    if (!draw) return card({ id: "draw", title: "Draw" }, note("None: orders are served as they came. For a draw, give an item a start, and an earlier time for its waitlist to open."));
    const verdict = verdicts.get(draw.commitment);
    const [closes] = items.flatMap((item) => (item.line_opens_at && item.starts_at) || []).sort();
    return card({ id: "draw", title: "Draw", aside: pill(draw.seed ? ["drawn", "good"] : ["not drawn yet", "plain"]) }, h("div", { class: "stack" },
      note(draw.seed
        ? "The seed decided the order. Its hash, the commitment, was shown before anyone could join."
        : "All who join before it closes get a place by lot. Publish the commitment now, and anyone can check the draw afterwards."),
      facts({
        Closes: !draw.seed && closes && time(closes),
        Entries: number(draw.entries),
        Commitment: h("code", {}, draw.commitment),
        Seed: draw.seed && h("code", {}, draw.seed),
      }),
      draw.seed && (isSecureContext ? h("div", {}, button("Check the draw", () => check(draw))) : note("A browser can check the draw only over HTTPS.")),
      h("div", { role: "status" }, verdict && remark(verdict[1], verdict[0]))));
  };
}

/**
 * @param {Draw} draw @param {(cursor: unknown) => Promise<import("./types.js").Page<{entry: string}>>} pageAt
 * @returns {Promise<Verdict>}
 */
async function judge({ seed, commitment, entries }, pageAt) {
  if (await sha256(String(seed)) !== commitment) return ["The seed is not the one that was committed to.", "bad"];
  /** @type {string[]} */
  const lots = [];
  let cursor;
  do {
    const { data, next } = await pageAt(cursor);
    lots.push(...await Promise.all(data.map(({ entry }) => sha256(seed + entry))));
    cursor = data.length > 0 && next;
  } while (cursor && lots.length <= entries);
  if (lots.length !== entries) return [`The draw has ${number(entries)} entries, but ${number(lots.length)} are listed.`, "bad"];
  const misplaced = lots.findIndex((lot, i) => i > 0 && lot < lots[i - 1]);
  if (misplaced >= 0) return [`Entry ${number(misplaced + 1)} is not where the seed puts it.`, "bad"];
  return [`The seed matches the commitment, and gives all ${number(entries)} entries their places.`, "good"];
}

/** Takes and returns hex. @param {string} hex */
async function sha256(hex) {
  const digest = await crypto.subtle.digest("SHA-256", Uint8Array.from(hex.match(/../g) ?? [], (byte) => parseInt(byte, 16)));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
