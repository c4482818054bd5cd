-- limits: the same numbers as in shop/limits.go, and those that only Redis needs.

return {
  AMOUNT = 1e12,
  BALANCE = 1e13,
  STOCK = 1e12,
  HOLD_MS = 86400 * 1000,
  REFUND_LINES = 1000,

  REFILLS_PER_STEP = 256,
  EXPIRIES_PER_STEP = 256,
  EXPIRY_LINE_BUDGET = 512,
  CLOSED_DAY_RANKING = 100,
  ROLLED_PER_STEP = 1000,
  LINES_PER_STEP = 1024,

  CLOCK_SKEW_MS = 2000,
}
