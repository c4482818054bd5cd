// The coupons, and how much each has been used.

import { ifFound } from "./api.js";
import { missingNamesIn, namesOf } from "./coupon-names.js";
import { basisPointsOf, CODE, openEditCoupon, openNewCoupon } from "./dialog-coupon.js";
import { h } from "./dom.js";
import { filterForm, searchBox } from "./filters.js";
import { count, isFuture, isPast, joined, number, time } from "./format.js";
import { PERCENT } from "./money.js";
import { PAGE_SIZE, watchPages } from "./pages.js";
import { pauseButton } from "./pause.js";
import { EVERY } from "./view.js";
import { button, card, facts, heading, link, loaded, meter, note, own, pill, remark, row, tile, tiles } from "./widgets.js";

const SKUS_NAMED = 3;

/** @typedef {import("./types.js").Coupon & {missing: import("./coupon-names.js").Missing[]}} Coupon */
/** @typedef {import("./shop.js").Shop} Shop */

/** @type {import("./view.js").Opener} */
export function couponsView(view) {
  const { shop } = view;
  const missingNames = missingNamesIn(shop);
  const pages = watchPages(view, "coupons", EVERY.sometimes, async (cursor) => {
    const { q } = view.address.query;
    /** @type {import("./types.js").Page<Coupon>} */
    const { data, next } = q ? { data: [await find(shop, q)].filter(Boolean), next: null } : await shop.get(["coupons"], { cursor, limit: PAGE_SIZE });
    return { next, data: await Promise.all(data.map(async (coupon) => ({ ...coupon, missing: await missingNames(coupon) }))) };
  });
  return () => {
    const { q } = view.address.query;
    return [
      heading("Coupons", null, shop.canCreate && button("New coupon", () => openNewCoupon(shop), { class: "primary" })),
      card({ id: "coupons", title: q ? "Matches" : "All coupons", aside: filterForm(view.filter, searchBox("A whole code", q)) },
        pages((coupon) => couponRow(shop, coupon), q ? "No coupon has that code." : "No coupons.")),
    ];
  };
}

/** @type {import("./view.js").Opener} */
export function couponView(view) {
  const { shop, address: { id: code } } = view;
  const missingNames = missingNamesIn(shop);
  /** @type {import("./poll.js").Source<Coupon | null>} */
  const source = view.watch("the coupon", EVERY.often, async () => {
    const coupon = await find(shop, code);
    return coupon && { ...coupon, missing: await missingNames(coupon) };
  });
  return () => [
    heading(own(source.data?.code ?? code), ["Coupon ", source.data && pill(couponState(source.data))], source.data && couponButtons(shop, source.data)),
    loaded(source, (coupon) => (coupon ? [
      coupon.missing.length > 0 && remark("warn", own(`The shop has no ${namesOf(coupon.missing)}, so the coupon takes nothing off there.`)),
      tiles(
        tile({ id: "off", title: "Takes off", value: discountOf(shop, coupon) }),
        tile({ id: "uses", title: "Uses", value: number(coupon.uses), detail: coupon.max_uses && `of ${number(coupon.max_uses)}` })),
      card({ id: "terms", title: "Terms" }, facts({
        Covers: coupon.skus?.map((sku, i) => [i > 0 && ", ", link(shop.address(["items", sku]), sku)]) ?? (!coupon.products && "Every item"),
        "Covers the products": coupon.products && own(coupon.products.join(", ")),
        "Only at": coupon.locations && own(coupon.locations.map((id) => shop.locationName(id)).join(", ")),
        "Least total": coupon.min_total && shop.money.format(coupon.min_total),
        "Uses per customer": coupon.max_uses_per_customer ? number(coupon.max_uses_per_customer) : "Any number",
        Starts: time(coupon.starts_at) ?? "At once",
        Ends: time(coupon.ends_at) ?? "Never",
      })),
    ] : note("No coupon has that code."))),
  ];
}

/** @param {Shop} shop @param {string} code */
const find = async (shop, code) => (CODE.test(code) ? ifFound(shop.get(["coupons", code])) : null);

/** @param {Shop} shop @param {Coupon} coupon */
function couponRow(shop, coupon) {
  const { code, uses, max_uses } = coupon;
  return row(code, [h("b", {}, link(shop.address(["coupons", code]), code)), " ", pill(couponState(coupon))], own(termsOf(shop, coupon)),
    h("div", { class: "stock" },
      h("b", {}, count(uses, "use")), max_uses && [h("span", { class: "quiet" }, ` of ${number(max_uses)}`), meter(uses / max_uses)]),
    h("div", { class: "actions" }, couponButtons(shop, coupon)));
}

/** @param {Shop} shop @param {Coupon} coupon */
function couponButtons(shop, coupon) {
  const { code, active } = coupon;
  return [
    button("Edit", () => openEditCoupon(shop, coupon), { "aria-label": `Edit: ${code}` }),
    pauseButton(shop, { id: `coupon ${code}`, name: code, active }, (wanted) => shop.request("PATCH", ["coupons", code], { active: wanted })),
  ];
}

/** @param {Shop} shop @param {Coupon} coupon */
const discountOf = ({ money }, coupon) => (coupon.amount_off ? money.format(coupon.amount_off) : PERCENT.format(basisPointsOf(coupon) ?? 0));

/** @param {Shop} shop @param {Coupon} coupon */
function termsOf(shop, coupon) {
  const { skus, products, locations, missing, min_total, max_uses_per_customer, starts_at, ends_at } = coupon;
  return joined(
    `${discountOf(shop, coupon)} off`,
    skus && (skus.length > SKUS_NAMED ? count(skus.length, "item") : skus.join(", ")),
    products && (products.length > SKUS_NAMED ? count(products.length, "product") : products.join(", ")),
    locations && `at ${locations.length === 1 ? shop.locationName(locations[0]) : count(locations.length, "location")}`,
    missing.length > 0 && `the shop has no ${namesOf(missing.slice(0, SKUS_NAMED))}${missing.length > SKUS_NAMED ? "…" : ""}`,
    min_total && `from ${shop.money.format(min_total)}`,
    max_uses_per_customer && `${count(max_uses_per_customer, "use")} each`,
    isFuture(starts_at) && `starts ${time(starts_at)}`,
    ends_at && `until ${time(ends_at)}`);
}

/** @param {Coupon} coupon @returns {import("./widgets.js").State} */
function couponState({ active, uses, max_uses, starts_at, ends_at, skus, products, locations, missing }) {
  if (!active) return ["paused", "warn"];
  const places = missing.filter(({ list }) => list === "locations").length;
  if (places > 0) return places === locations?.length ? ["has no location", "bad"] : ["names unknown locations", "warn"];
  if (missing.length > 0) return missing.length === [...skus ?? [], ...products ?? []].length ? ["covers nothing", "bad"] : ["names unknown items", "warn"];
  if (isFuture(starts_at)) return ["not started", "plain"];
  if (isPast(ends_at)) return ["ended", "plain"];
  return max_uses !== null && uses >= max_uses ? ["used up", "plain"] : ["valid", "good"];
}
