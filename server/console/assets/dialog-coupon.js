// Creating a coupon.

import { ifFound } from "./api.js";
import { openDialog } from "./dialog.js";
import { fieldGrid, Mistake, moneyField, textField, timeField, valuesOf, wholeField } from "./fields.js";

const CODE = /^[\w-]{1,64}$/;

/** @param {import("./shop.js").Shop} shop */
export function openNewCoupon(shop) {
  const code = textField("code", "Code", { required: true });
  const percent = wholeField("percent_off", "Percent off", { min: 1, max: 100 });
  const amount = moneyField("amount_off", "Or amount off", shop.money);
  const skus = textField("skus", "Only for these SKUs", { placeholder: "All. Separate SKUs by commas" });
  const terms = [
    percent,
    amount,
    wholeField("max_uses", "Most uses", { min: 1, placeholder: "Any number" }),
    wholeField("max_uses_per_customer", "Most uses per customer", { min: 1, placeholder: "Any number" }),
    timeField("starts_at", "Starts at"),
    timeField("ends_at", "Ends at"),
    moneyField("min_total", "Least total", shop.money, { placeholder: "Any" }),
  ];
  openDialog(shop, {
    subject: "new coupon",
    title: "New coupon",
    content: [code.element, fieldGrid(terms), skus.element],
    action: "Create",
    async plan() {
      if (!CODE.test(code.read())) throw new Mistake("A code is up to 64 letters, digits, - or _.", code.name);
      if ((percent.read() === null) === (amount.read() === null)) throw new Mistake("Fill in either a percentage or an amount.", percent.name);
      const path = ["coupons", code.read()];
      const body = { ...valuesOf(terms), skus: skus.read()?.split(",").map((/** @type {string} */ sku) => sku.trim()).filter(Boolean) };
      if (await ifFound(shop.get(path))) throw new Mistake("A coupon has this code already. Choose another.", code.name);
      const request = { ...shop.request("PUT", path, body), onlyCreate: true };
      return { title: `Creating ${code.read()}`, request, outcome: (coupon) => `Created ${coupon.code}.` };
    },
  });
}
