// Creating and editing a coupon.

import { editOf } from "./basis.js";
import { missingNamesIn, namesOf } from "./coupon-names.js";
import { openDialog } from "./dialog.js";
import { fieldGrid, listField, Mistake, moneyField, textField, timeField, valuesOf, wholeField } from "./fields.js";
import { PERCENT } from "./money.js";

export const CODE = /^[\w-]{1,64}$/;

/** @typedef {import("./types.js").Coupon} Coupon */
/** @typedef {import("./shop.js").Shop} Shop */

/** The API has whole and fractional percentages as two kinds, and the form has one field for both. @param {Partial<Coupon>} coupon */
export const basisPointsOf = ({ percent_off, basis_points_off = null }) => (percent_off ? percent_off * 100 : basis_points_off);

/** @param {Record<string, any>} terms */
function inApiKinds(terms) {
  if (!("basis_points_off" in terms)) return terms;
  const isWhole = terms.basis_points_off !== null && terms.basis_points_off % 100 === 0;
  return isWhole ? { ...terms, percent_off: terms.basis_points_off / 100, basis_points_off: null } : { ...terms, percent_off: null };
}

/** @param {Shop} shop @param {Partial<Coupon>} coupon */
function termFields(shop, coupon) {
  const percent = moneyField("basis_points_off", "Percent off", PERCENT, { value: basisPointsOf(coupon), min: 1, max: 10_000 });
  const amount = moneyField("amount_off", "Or amount off", shop.money, { value: coupon.amount_off, min: 1 });
  const terms = [
    percent,
    amount,
    wholeField("max_uses", "Most uses", { value: coupon.max_uses, min: 1, placeholder: "Any number" }),
    wholeField("max_uses_per_customer", "Most uses per customer", { value: coupon.max_uses_per_customer, min: 1, placeholder: "Any number" }),
    timeField("starts_at", "Starts at", { value: coupon.starts_at }),
    timeField("ends_at", "Ends at", { value: coupon.ends_at }),
    moneyField("min_total", "Least total", shop.money, { value: coupon.min_total, placeholder: "Any" }),
  ];
  const covers = [
    listField("skus", "Only for these SKUs", { value: coupon.skus, placeholder: "All. Separate SKUs by commas" }),
    listField("products", "Or for these products", { value: coupon.products, placeholder: "Every size of each" }),
    ...(shop.locations.length > 0 ? [listField("locations", "Only at these locations", { value: coupon.locations, placeholder: "All. Give their ids" })] : []),
  ];
  const missingNames = missingNamesIn(shop);
  let warnedOf = "";
  return {
    all: [...terms, ...covers],
    content: [fieldGrid(terms), covers.map((field) => field.element)],
    async check() {
      if ((percent.read() === null) === (amount.read() === null)) throw new Mistake("Fill in either a percentage or an amount.", percent.name);
      const missing = await missingNames(valuesOf(covers.filter((field) => field.changed())));
      if (missing.length === 0 || namesOf(missing) === warnedOf) return;
      warnedOf = namesOf(missing);
      throw new Mistake(`The shop has no ${warnedOf}. Correct that, or send this again if it is still to be made.`, missing[0].list);
    },
  };
}

/** @param {Shop} shop */
export function openNewCoupon(shop) {
  const code = textField("code", "Code", { required: true });
  const { all, content, check } = termFields(shop, {});
  openDialog(shop, {
    subject: "new coupon",
    title: "New coupon",
    content: [code.element, content],
    action: "Create",
    async plan() {
      if (!CODE.test(code.read())) throw new Mistake("A code is up to 64 letters, digits, - or _.", code.name);
      await check();
      return {
        title: `Creating ${code.read()}`,
        request: { ...shop.request("PUT", ["coupons", code.read()], inApiKinds(valuesOf(all))), onlyCreate: true },
        outcome: ["couponCreated"],
        refusals: { already_exists: () => "A coupon has this code already. Choose another." },
        blames: { already_exists: code.name },
      };
    },
  });
}

/** @param {Shop} shop @param {Coupon} coupon */
export function openEditCoupon(shop, coupon) {
  const path = ["coupons", coupon.code];
  const { all, content, check } = termFields(shop, coupon);
  const inFormKinds = (/** @type {Coupon} */ terms) => ({ ...terms, basis_points_off: basisPointsOf(terms) });
  const { basis, changes } = editOf(inFormKinds(coupon), async () => inFormKinds(await shop.get(path)), all);
  openDialog(shop, {
    subject: `coupon ${coupon.code}`,
    title: `Edit ${coupon.code}`,
    content,
    action: "Save",
    basis,
    async plan() {
      await check();
      return { title: `Saving ${coupon.code}`, request: shop.request("PATCH", path, inApiKinds(changes())), outcome: ["couponSaved"] };
    },
  });
}
