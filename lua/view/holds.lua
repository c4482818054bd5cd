-- holds: the orders that have their stock, and are yet to be confirmed.
--
-- A hold carries the postings of both its endings, so neither needs a plan of its own.
local keys = require('lib.keys')
local post = require('lib.post')
local step = require('view.step')

local EXPIRIES_PER_STEP, EXPIRED_LINES = 256, 512 -- shop/post/state.go has the same.

-- A record begins with the order's id, when it runs out, the time and day of its step, its customer and its
-- reference. The rest is Go's: its version; its draft, after that's length; and four packed values for each
-- ending, which are the lines, postings, wakes and fills of a Choice. store/open_order.go reads it too.
local OWN_PART = '>c16ddI4ss'
local UP_TO_DRAFT = OWN_PART .. 'I4I4'

---@class Hold
---@field expires_at integer
---@field version integer
---@field customer string
---@field record string
---@field endings integer How many bytes of the record come before them.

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
  local record = records[id]
  if record then
    local _, expires_at, _, _, customer, _, version, length, draft = struct.unpack(UP_TO_DRAFT, record)
    return {
      expires_at = expires_at, version = version, customer = customer, record = record, endings = draft + length - 1,
    }
  end
end

---Returns as much of a hold's record as Go needs to make its order.
---@param hold Hold
---@return string
function holds.order_of(hold)
  return string.sub(hold.record, 1, hold.endings)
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
    records[id] = struct.pack(OWN_PART, id, expires_at, step.now, step.head.day, customer, reference) .. hold.carried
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
  local offset = ending == 'confirm' and hold.endings or cmsgpack.unpack_limit(hold.record, 4, hold.endings)
  local _, lines, postings, wakes, fills = cmsgpack.unpack_limit(hold.record, 4, offset)
  post.take({ events = 1, postings = postings, wakes = wakes, fills = fills }, request, hold.customer)
  step.work = step.work + lines
  holds.drop(id)
end

---@param id string
---@param hold Hold
---@param request integer The one that comes next.
function holds.expire(id, hold, request)
  step.note(step.expired, request, holds.order_of(hold))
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
