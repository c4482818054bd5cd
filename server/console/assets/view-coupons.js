// The coupons, and how much each has been used.

import { ifFound } from "./api.js";
import { openNewCoupon } from "./dialog-coupon.js";
import { h } from "./dom.js";
import { count, isFuture, isPast, joined, number, time } from "./format.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { pauseButton } from "./pause.js";
import { EVERY } from "./view.js";
import { button, card, heading, meter, own, pill, row, searchForm } from "./widgets.js";

const SKUS_NAMED = 3;

/** @typedef {import("./types.js").Coupon} Coupon */
/** @typedef {import("./shop.js").Shop} Shop */

/** @type {import("./view.js").Opener} */
export function couponsView(view) {
  const { shop, address: { query: { q } } } = view;
  const pages = watchPages(view, "coupons", EVERY.sometimes, async (cursor) => (q
    ? { data: [await ifFound(shop.get(["coupons", q]))].filter(Boolean), next: null }
    : shop.get(["coupons"], { cursor, limit: PAGE_SIZE })));
  const search = { label: "A whole code", value: q, addressFor: (/** @type {string} */ text) => shop.address(["coupons"], { q: text }) };
  return () => [
    heading("Coupons", null, shop.canCreate && button("New coupon", () => openNewCoupon(shop), { class: "primary" })),
    card({ id: "coupons", title: q ? "Matches" : "All coupons", aside: searchForm(search) },
      pages((coupon) => couponRow(shop, coupon), q ? "No coupon has that code." : "No coupons.")),
  ];
}

/** @param {Shop} shop @param {Coupon} coupon */
function couponRow(shop, coupon) {
  const { code, active, uses, max_uses } = coupon;
  const path = ["coupons", code];
  return row(code, [h("b", {}, code), " ", pill(couponState(coupon))], own(termsOf(shop, coupon)),
    h("div", { class: "stock" },
      h("b", {}, count(uses, "use")), max_uses && [h("span", { class: "quiet" }, ` of ${number(max_uses)}`), meter(uses / max_uses)]),
    h("div", { class: "actions" }, pauseButton(shop, { id: `coupon ${code}`, name: code, active }, async (wanted) =>
      shop.request("PATCH", path, { active: wanted }))));
}

/** @param {Shop} shop @param {Coupon} coupon */
function termsOf({ money }, { percent_off, amount_off, skus, min_total, max_uses_per_customer, starts_at, ends_at }) {
  return joined(
    `${amount_off ? money.format(amount_off) : `${percent_off}%`} off`,
    skus && (skus.length > SKUS_NAMED ? count(skus.length, "item") : skus.join(", ")),
    min_total && `from ${money.format(min_total)}`,
    max_uses_per_customer && `${count(max_uses_per_customer, "use")} each`,
    isFuture(starts_at) && `starts ${time(starts_at)}`,
    ends_at && `until ${time(ends_at)}`);
}

/** @param {Coupon} coupon @returns {import("./widgets.js").State} */
function couponState({ active, uses, max_uses, starts_at, ends_at }) {
  if (!active) return ["paused", "warn"];
  if (isFuture(starts_at)) return ["not started", "plain"];
  if (isPast(ends_at)) return ["ended", "plain"];
  return max_uses !== null && uses >= max_uses ? ["used up", "plain"] : ["valid", "good"];
}
