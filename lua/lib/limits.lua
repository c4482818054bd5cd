-- limits: the same numbers as in shop/limits.go, and those that only Redis needs.

return {
  AMOUNT = 1e12,
  BALANCE = 1e13,
  STOCK = 1e12,
  HOLD_MS = 86400 * 1000,
  REFUND_LINES = 1000,
  BASIS_POINTS = 10000,
  WAIT_QUANTITY = 10,

  REFILLS_PER_STEP = 256,
  EXPIRIES_PER_STEP = 256,
  EXPIRY_LINE_BUDGET = 512,
  CLOSED_DAY_RANKING = 100,
  TURNS_PER_STEP = 128,
  FRONTS_PER_STEP = 16,
  DEPARTURES_PER_STEP = 128,
  DEPARTURE_BACKLOG = 4096, -- Waits end only while the ledger lacks fewer events than this.
  ROLLED_PER_STEP = 1000,
  LINES_PER_STEP = 1024,

  CLOCK_SKEW_MS = 2000,
  BAR_MS = 3000,
}
