-- waitlists: the waiting orders, sorted, and the timers that say which items' waitlists are due a look.
--
-- Go takes that look, and plans the turns. It leaves an outlook, by which a bound keeps units from anyone else.
-- shop/post/waitlists.go does the same.
local keys = require('lib.keys')
local step = require('view.step')

local LATE_RANKS, SECONDS = 2 ^ 52, 2 ^ 31 -- shop/wait.go has the same.
local WANTED, OWED = 1, 2 -- So has shop/account.
local AVAILABLE, AWAITED, KEPT, DEMAND, GAINED = '\0available\0', '\0awaited\0', '\0kept\0', '\0demand\0', '\0*gained\0'

local waitlists = {
  -- Each of these is the arguments of one command.
  left = { waiters = {}, members = {} },
  joined = { records = {}, ends = {}, members = {} },
  timers = {}, ---@type table<string, string> By SKU: a score, or '' for none.
}
step.waitlists, step.has_waitlists = waitlists, true

local value = step.value
local ids = {} ---@type table<string, string|false> The order of each waiter that has been read or changed.

---@param list any[]
---@param more any[]?
local function extend(list, more)
  local n = #list
  for i = 1, more and #more or 0 do
    list[n + i] = more[i]
  end
end

---@param stock string
---@return string
local function sku_of(stock)
  return (string.match(stock, '^[^\1]*'))
end

---@param stock string
---@return boolean
local function is_awaited(stock)
  return value(AWAITED .. sku_of(stock)) > 0
end

---Reports whether the last look keeps some units of a stock from an order that does not wait.
---@param stock string
---@param units integer
---@return boolean is_owed
---@return boolean is_unsure A look is due that might find so.
function waitlists.is_owed(stock, units)
  if not is_awaited(stock) then
    return false, false
  end
  local demand = value(DEMAND .. stock)
  return demand == OWED or demand == WANTED and value(AVAILABLE .. stock) - value(KEPT .. stock) < units, step.unsettled
end

---Returns the id of the order that a waiter has. A record begins with that, after its rank and a queue.
---@param waiter string
---@return string|false
function waitlists.order_of(waiter)
  if ids[waiter] == nil then
    local record = redis.call('HGET', keys.waits, waiter)
    ids[waiter] = record and select(4, cmsgpack.unpack_limit(record, 3))
  end
  return ids[waiter]
end

---@param join Join
---@param request integer
local function add(join, request)
  local column, joined = require('lib.call').column, waitlists.joined
  local waiter, id, rank = column('waiters')[request], column('ids')[request], column('ranks')[request]
  if rank == 0 then
    rank = LATE_RANKS + step.head.seq + step.events
  end
  local record = cmsgpack.pack(rank, join.counted or join.queue, id, column('entries')[request],
    step.now, step.head.day, column('customers')[request], column('references')[request])
  local position = struct.pack('>I7', rank) .. waiter
  ids[waiter] = id
  step.note(joined.records, waiter, record .. join.order)
  step.note(joined.members, '0', join.queue .. position)
  if join.counted then
    step.note(joined.members, '0', join.counted .. position)
  end
  if join.early then
    join.early_at = join.early_at
      or join.early .. struct.pack('>I7', join.early_rank + math.floor(step.now / 1000) % SECONDS)
    step.note(joined.members, '0', join.early_at .. waiter)
  else
    join.ends_at = join.ends_at or string.format('%d', step.now + join.lasts)
    step.note(joined.ends, join.ends_at, waiter)
  end
end

---@param outlook Outlook
local function foresee(outlook)
  step.fetch(outlook.accounts)
  for i, name in ipairs(outlook.accounts) do
    step.accounts[name] = outlook.values[i]
  end
  for i = 1, #outlook.timers, 2 do
    waitlists.timers[outlook.timers[i]] = outlook.timers[i + 1]
  end
  step.needs_entry = true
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
  if rare.outlook then
    foresee(rare.outlook)
  end
  for _, sku in ipairs(rare.stirs_all and redis.call('ZRANGE', keys.timers, '-inf', '(+inf', 'BYSCORE') or {}) do
    waitlists.timers[sku], step.unsettled = string.format('%d', step.head.seq + 1), true
  end
end

---Returns what is available of those of some stocks that orders wait for, before a choice is taken.
---@param stocks string[]
---@return table<string, integer>
function waitlists.watch(stocks)
  local before = {}
  for _, stock in ipairs(stocks) do
    before[stock] = is_awaited(stock) and value(AVAILABLE .. stock) or nil
  end
  return before
end

---Makes the waitlists due to which a choice may have made a difference. Their time is a seq, so the first
---to be woken is the first to get a look.
---@param stocks string[]
---@param before table<string, integer>
---@param stirs boolean?
function waitlists.wake(stocks, before, stirs)
  for _, stock in ipairs(stocks) do
    local had = before[stock]
    local has = had and value(AVAILABLE .. stock)
    if had and has > had then
      value(GAINED .. stock)
      step.accounts[GAINED .. stock] = step.now
    end
    if had and (stirs or has ~= had or value(DEMAND .. stock) == OWED) or stirs and is_awaited(stock) then
      waitlists.timers[sku_of(stock)], step.unsettled = string.format('%d', step.head.seq + 1), true
    end
  end
end

return waitlists
