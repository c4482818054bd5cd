// The last minute of a figure.

import { h } from "./dom.js";
import { number, sum } from "./format.js";

const SECONDS = 60;
const HEIGHT = 100;
const SHORTEST_STEP_SECONDS = 0.5; // A rate over less is mostly noise.

const now = () => performance.now() / 1000;

export class Series {
  /** @type {{at: number, value: number}[]} */
  points = [];
  /** @type {{at: number, total: number} | undefined} */
  #last;

  /** The mean of the newest values, ready to show. @param {number} newest */
  mean(newest) {
    const points = this.points.slice(-newest);
    if (points.length === 0) return undefined;
    const mean = sum(points, (point) => point.value) / points.length;
    return number(Number(mean.toFixed(mean < 10 ? 1 : 0)));
  }

  /** @param {number} value */
  add(value, at = now()) {
    this.points = [...this.points.filter((point) => at - point.at <= SECONDS), { at, value }];
  }

  /** Adds how much a running total has grown per second. @param {number} total */
  addGrowth(total) {
    const at = now();
    if (this.#last && at - this.#last.at < SHORTEST_STEP_SECONDS) return;
    if (this.#last) this.add(Math.max(0, total - this.#last.total) / (at - this.#last.at), at);
    this.#last = { at, total };
  }
}

/** @param {string} title @param {Series} series */
export function chart(title, { points }) {
  const peak = Math.max(0, ...points.map((point) => point.value));
  const step = 10 ** Math.floor(Math.log10(Math.max(1, peak / 2)));
  const top = 2 * step * Math.max(1, Math.ceil(peak / 2 / step));
  const end = points.at(-1)?.at ?? 0;
  const xs = points.map((point) => SECONDS - (end - point.at));
  const line = points.map((point, i) => `${i ? "L" : "M"}${xs[i]} ${HEIGHT * (1 - point.value / top)}`).join("");
  const label = `${title} over the last minute. The peak is ${Math.round(peak)}.`;
  return h("div", { class: "chart" },
    labels("scale", number(top), number(top / 2), "0"),
    h("svg", { role: "img", "aria-label": label, viewBox: `0 0 ${SECONDS} ${HEIGHT}`, preserveAspectRatio: "none" },
      h("path", { class: "grid", d: [0, HEIGHT / 2, HEIGHT].map((y) => `M0 ${y}H${SECONDS}`).join("") }),
      h("path", { class: "area", d: line && `${line}V${HEIGHT}H${xs[0]}Z` }),
      h("path", { class: "line", d: line })),
    labels("span", "a minute ago", "now"));
}

/** @param {string} axis @param {...string} texts */
const labels = (axis, ...texts) => h("div", { class: `${axis} quiet`, "aria-hidden": "true" }, texts.map((text) => h("span", {}, text)));
