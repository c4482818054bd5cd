-- holds: the orders that have their stock, and are yet to be confirmed.
--
-- A hold carries the postings of both its endings, so neither needs a plan of its own.
local keys = require('lib.keys')
local post = require('lib.post')
local step = require('view.step')

local EXPIRIES_PER_STEP, EXPIRED_LINES = 256, 512 -- shop/post/state.go has the same.

---@class Hold It is stored as these values, in this order. store/open_order.go reads it.
---@field expires_at integer
---@field version integer
---@field customer string
---@field confirm string
---@field release string
---@field order string For Go: when it was made, for whom, and its draft.

local holds = {
  opened = {}, ---@type table<string, string> The record of each that is new or replaced.
  ends = {}, ---@type table<string, integer> When each of those runs out.
  finished = {}, ---@type string[]
}
step.holds = holds

local records = {} ---@type table<string, string|false> As they stand, of those that have been read or changed.

---@param ids string[]
local function fetch(ids)
  for i, record in ipairs(redis.call('HMGET', keys.holds, unpack(ids))) do
    if records[ids[i]] == nil then
      records[ids[i]] = record
    end
  end
end

local FETCHED_AT_ONCE = 64

---@param id string
---@param request integer? Those of the requests that follow it are likely to be needed too.
---@return Hold?
function holds.find(id, request)
  if records[id] == nil then
    local ids, column = { id }, request and require('lib.call').column('ids') or {}
    for i = (request or 0) + 1, math.min((request or 0) + FETCHED_AT_ONCE, #column) do
      ids[#ids + 1] = column[i]
    end
    fetch(ids)
  end
  if records[id] then
    local expires_at, version, customer, confirm, release, order = cmsgpack.unpack(records[id])
    return {
      expires_at = expires_at, version = version, customer = customer, confirm = confirm, release = release,
      order = order,
    }
  end
end

---@param new NewHold[]
---@param request integer
---@param buyer string The request's customer.
function holds.open(new, request, buyer)
  for i = 1, #new do
    local hold, reference = new[i], ''
    local id, customer = hold.id, hold.customer
    if not id then
      local column = require('lib.call').column
      id, customer, reference = column('ids')[request], buyer, column('references')[request]
    end
    local expires_at = math.min(hold.lasts and step.now + hold.lasts or math.huge, hold.latest or math.huge)
    local order = cmsgpack.pack(step.now, step.head.day, customer, reference) .. hold.order
    records[id] = cmsgpack.pack(expires_at, hold.version, customer, hold.confirm, hold.release, order)
    holds.opened[id], holds.ends[id] = records[id], expires_at
  end
end

---@param id string
function holds.drop(id)
  records[id], holds.opened[id], holds.finished[#holds.finished + 1] = false, nil, id
end

---@param id string
---@param hold Hold
---@param ending 'confirm'|'release'
---@param request integer
function holds.finish(id, hold, ending, request)
  local choice = cmsgpack.unpack(hold[ending])
  post.take(choice, request, hold.customer)
  step.work = step.work + choice.lines
  holds.drop(id)
end

---@param id string
---@param hold Hold
---@param request integer The one that comes next.
function holds.expire(id, hold, request)
  step.note(step.expired, request, id .. hold.order)
  holds.finish(id, hold, 'release', request)
end

---Expires a bounded number of the holds that have run out, oldest first.
function holds.expire_overdue()
  local work = step.work
  local overdue = redis.call('ZRANGE', keys.expiry, '-inf', step.now, 'BYSCORE', 'LIMIT', '0', EXPIRIES_PER_STEP)
  for _, id in ipairs(overdue) do
    if step.work - work >= EXPIRED_LINES then
      return
    end
    local hold = holds.find(id)
    if hold and hold.expires_at <= step.now then -- A request may have ended it, or given it more time.
      holds.expire(id, hold, #step.verdicts + 1)
    end
  end
end

return holds
