-- waitlists: the waiting orders, sorted, and the timers that say which waitlist is due a look.
--
-- Go takes that look, and plans the turns. Until it has, a bound keeps the free units from anyone else.
local keys = require('lib.keys')
local step = require('view.step')

local LATE_RANKS, MOST_UNITS = 2 ^ 52, 10 -- shop/wait.go and shop/limits.go have the same.

local waitlists = {
  -- Each of these is the arguments of one command.
  left = { waiters = {}, members = {} },
  joined = { records = {}, ends = {}, members = {} },
  timers = {}, ---@type { sku: string, at: integer?, mark: string? }[]
}
step.waitlists, step.has_waitlists = waitlists, true

local ids = {} ---@type table<string, string|false> The order of each waiter that has been read or changed.

---@param list any[]
---@param more any[]?
local function extend(list, more)
  local n = #list
  for i = 1, more and #more or 0 do
    list[n + i] = more[i]
  end
end

---Returns how many orders a waitlist has, or its queue of one quantity.
---@param sku string
---@param quantity integer?
---@return integer
function waitlists.length(sku, quantity)
  return step.value(keys.waiting .. sku .. (quantity and '\0' .. string.char(quantity) or ''))
end

---Reports whether the free units are enough for an order in a waitlist, so that nobody else may have them.
---@param sku string
---@param stock string Its account.
---@param freed integer Units that count as free besides.
---@return boolean
function waitlists.is_owed(sku, stock, freed)
  for quantity = 1, waitlists.length(sku) > 0 and math.min(step.value(stock) + freed, MOST_UNITS) or 0 do
    if waitlists.length(sku, quantity) > 0 then
      return true
    end
  end
  return false
end

---Returns the id of the order that a waiter has. A record begins with that, after its rank and its queue.
---@param waiter string
---@return string|false
function waitlists.order_of(waiter)
  if ids[waiter] == nil then
    local record = redis.call('HGET', keys.waits, waiter)
    ids[waiter] = record and select(4, cmsgpack.unpack_limit(record, 3))
  end
  return ids[waiter]
end

---@param waiting string[] Pairs of a waiter and an id.
---@return boolean
function waitlists.all_wait(waiting)
  for i = 1, #waiting, 2 do
    if waitlists.order_of(waiting[i]) ~= waiting[i + 1] then
      return false
    end
  end
  return true
end

---@param join { queue: string, early: string?, lasts: integer?, order: string }
---@param request integer
local function add(join, request)
  local column, joined = require('lib.call').column, waitlists.joined
  local waiter, id, rank = column('waiters')[request], column('ids')[request], column('ranks')[request]
  if rank == 0 then
    rank = LATE_RANKS + step.head.seq + step.events
  end
  local customer, reference = column('customers')[request], column('references')[request]
  local record = cmsgpack.pack(rank, join.queue, id, step.now, step.head.day, customer, reference) .. join.order
  ids[waiter] = id
  step.note(joined.records, waiter, record)
  step.note(joined.members, '0', join.queue .. struct.pack('>I7', rank) .. waiter)
  if join.early then
    step.note(joined.members, '0', join.early .. waiter)
  else
    join.ends_at = join.ends_at or string.format('%d', step.now + join.lasts)
    step.note(joined.ends, join.ends_at, waiter)
  end
end

---@param rare Rare
---@param request integer
function waitlists.change(rare, request)
  if rare.left then
    extend(waitlists.left.waiters, rare.left.waiters)
    extend(waitlists.left.members, rare.left.members)
    for _, waiter in ipairs(rare.left.waiters) do
      ids[waiter] = false
    end
  end
  if rare.join then
    add(rare.join, request)
  end
  for name, arguments in pairs(rare.loaded or {}) do
    extend(waitlists.joined[name], arguments)
  end
  if rare.timer then -- Once is enough for a crowd that shares it.
    table.insert(waitlists.timers, rare.timer)
    rare.timer, step.head_changed = nil, true
  end
end

---Makes those of some waitlists due that have orders.
---@param skus string[]
function waitlists.wake(skus)
  for _, sku in ipairs(skus) do
    if waitlists.length(sku) > 0 then
      step.woken = step.woken or {}
      step.woken[sku] = true
    elseif waitlists.left.waiters[1] then -- It may have had one until now.
      table.insert(waitlists.timers, { sku = sku })
    end
  end
end

return waitlists
