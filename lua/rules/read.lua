-- read: questions that ride in a batch, so that they see every write confirmed before them.

local keys = require('lib.keys')
local outcome = require('lib.outcome')
local ranking = require('lib.ranking')
local view = require('lib.view')
local wire = require('lib.wire')

local read = {}

---@param sku string
---@return Outcome
function read.item(sku)
  local item = view.item(sku)
  return item and { 'item', wire.pack_item(item) } or outcome.refused('item_not_found', sku)
end

---@param customer string
---@return Outcome
function read.points(customer)
  return { 'points', view.balance(customer) }
end

local rankings = {} ---@type table<string, Outcome> A crowd asks for the same one.

---@param rolling boolean
---@param limit integer
---@return Outcome
function read.ranking(rolling, limit)
  local key = rolling and keys.window or keys.day(view.head.day)
  local question = key .. ' ' .. limit
  rankings[question] = rankings[question] or { 'ranking', ranking.top(key, limit) }
  return rankings[question]
end

---@return Outcome
function read.nothing()
  return { 'nothing' }
end

return read
