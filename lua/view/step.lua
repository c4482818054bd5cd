-- step: what this call has decided so far.
--
-- The modules of view/ are the shop as one call sees it. They read each thing from Redis at most
-- once and write nothing: Redis cannot roll back, so changes wait until commit.lua stores them all.

local step = {
  head = nil, ---@type Head
  now = 0,
  events = 0,
  lines = 0, -- Counts the work done, so that a call stays short.
  orders = {}, ---@type string[] The earlier orders that it has opened, packed as they were then.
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
    at = step.now, day = step.head.day, period = step.head.period,
    verdicts = verdicts, sequence = sequence, orders = step.orders,
  })
end

return step
