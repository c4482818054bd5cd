-- step: what this call has decided so far.
--
-- The modules of view/ are the shop as one call sees it. They read each thing from Redis at most
-- once and write nothing: Redis cannot roll back, so changes wait until commit.lua stores them all.

local step = {
  head = nil, ---@type Head
  now = 0,
  events = 0,
  lines = 0, -- Counts the work done, so that a call stays short.
  edits = 0, -- Counts changes to items, coupons and the earning rate, which put quotes out of date.
  barred = nil, ---@type string? The customer whose requests must come again: see rules/erase.lua.
  head_changed = false, -- In a way that needs no entry.
  orders = {}, ---@type string[] The earlier orders that it has opened, packed as they were then.
  waits = nil, ---@type string[]? Likewise, those that were waiting.
  lots = nil, ---@type integer[]? For each order that has joined a line,
  places = nil, ---@type integer[]? and its place or 0.
  coupons = nil, ---@type table<string, Coupon>? Those that it has saved.
  lined = nil, ---@type table<string, true>? The SKUs whose lines it has had to do with.
}

local verdicts, numbers = {}, {} -- Each distinct verdict, and its place in that list.
local sequence, length = {}, 0

---Records the verdict on the next request, or one of upkeep.
---@param verdict Verdict
function step.record(verdict)
  local number = numbers[verdict]
  if not number then
    number = #verdicts + 1
    verdicts[number], numbers[verdict] = verdict, number
  end
  length = length + 1
  sequence[length] = number
  if verdict.event then
    step.events = step.events + 1
  end
end

---Returns all that Go needs, besides the requests, to make the step's events and answers.
---@return string
function step.minutes()
  return cmsgpack.pack({
    at = step.now, day = step.head.day, period = step.head.period, earn_rate = step.head.earn_rate,
    verdicts = verdicts, sequence = sequence, orders = step.orders, waits = step.waits, lots = step.lots,
    places = step.places,
  })
end

return step
