// An erased customer lives on as an alias in their orders.

const ALIAS = /^erased-[a-z2-7]{26}$/;

/** @param {string} customer */
export const isAlias = (customer) => ALIAS.test(customer);

export const ABOUT_ALIASES = "This customer has been erased, and an alias stands for them. Any points that they had were forfeited. " +
  "Their orders can be refunded but not exchanged, and points that a refund returns are forfeited too.";
