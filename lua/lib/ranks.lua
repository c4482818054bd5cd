-- ranks: keeps each day's zset of units sold, and the window's.
--
-- Moving a SKU in two zsets costs more than the rest of its sale. So a step only notes today's units, and
-- the notes are folded in together: once there are many, and before anything reads a zset or takes from one.
local heads = require('lib.head')
local keys = require('lib.keys')

local NOTES = '\0notes\0' -- How their fields begin, among the accounts.
local MOST_NOTED, NOTE_WEIGHT = 4096, 16 -- In SKUs.

local ranks = {}

---Counts units towards a day and the window.
---@param day integer
---@param units table<string, integer> By SKU.
local function add(day, units)
  local zsets = { keys.day(day), keys.window }
  for i = 1, 2 do
    for sku, sold in pairs(units) do
      if redis.call('ZINCRBY', zsets[i], string.format('%d', -sold), sku) == '0' then
        redis.call('ZREM', zsets[i], sku)
      end
    end
  end
end

---@param head Head It must be written afterwards.
function ranks.fold(head)
  if not head.notes then
    return
  end
  local fields, units = {}, {}
  for i = 1, head.notes do
    fields[i] = NOTES .. i
  end
  for _, note in ipairs(redis.call('HMGET', keys.accounts, unpack(fields))) do
    for sku, sold in pairs(cmsgpack.unpack(note)) do
      units[sku] = (units[sku] or 0) + sold
    end
  end
  redis.call('HDEL', keys.accounts, unpack(fields))
  add(head.day, units)
  head.notes, head.noted = nil, nil
end

---Does that for a script that reads a zset, unless the keys are another's or one is lost. Its ARGV ends with the
---identity of its ledger, and its shop's number there.
---@param head Head
---@return string? json The head's, if that has changed.
function ranks.fold_for_reader(head)
  if head.notes and head.ledger == ARGV[#ARGV - 1] and head.shop == tonumber(ARGV[#ARGV]) and keys.all_exist() then
    ranks.fold(head)
    return heads.write(head)
  end
end

---Counts a step's units, if their days are still in the window.
---@param head Head
---@param by_day table<integer, table<string, integer>> The day 0 is today.
---@return string[] note A field of the accounts and its value, for the caller to set, or nothing.
function ranks.store(head, by_day)
  for day, units in pairs(by_day) do
    if day ~= 0 and day > head.day - keys.ranking_days then
      add(day, units)
    end
  end
  local weight = NOTE_WEIGHT
  for _ in pairs(by_day[0] or {}) do
    weight = weight + 1
  end
  if head.closing or (head.noted or 0) + weight > MOST_NOTED then
    ranks.fold(head)
  end
  if not by_day[0] then
    return {}
  end
  head.notes, head.noted = (head.notes or 0) + 1, (head.noted or 0) + weight
  return { NOTES .. head.notes, cmsgpack.pack(by_day[0]) }
end

return ranks
