-- ranks: keeps each day's zset of units sold, and the window's.
--
-- Moving a SKU in two zsets costs more than the rest of its sale. So a step only notes today's units. Once there are
-- many notes they are summed into one, and its SKUs move when a script reads a zset, or when it has too many.
local heads = require('lib.head')
local keys = require('lib.keys')

local NOTES = '\0notes\0' -- How their fields begin, among the accounts.
local MOST_NOTED, MOST_SUMMED, NOTE_WEIGHT = 4096, 8192, 16 -- In SKUs.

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

---Takes all the notes out of Redis.
---@param head Head
---@return table<string, integer> units By SKU.
---@return integer skus
local function take_notes(head)
  local fields = {}
  for i = 1, head.notes do
    fields[i] = NOTES .. i
  end
  local units, skus = {}, 0
  for _, note in ipairs(redis.call('HMGET', keys.accounts, unpack(fields))) do
    for sku, sold in pairs(cmsgpack.unpack(note)) do
      local sum = units[sku]
      units[sku], skus = (sum or 0) + sold, sum and skus or skus + 1
    end
  end
  redis.call('HDEL', keys.accounts, unpack(fields))
  head.notes, head.noted = nil, nil
  return units, skus
end

---Sums the notes, and moves some of their SKUs into the zsets.
---@param head Head It must be written afterwards.
---@param how { leaving: integer?, at_most: integer?, dropping: string[]? } By default it moves all.
function ranks.fold(head, how)
  if not head.notes then
    return
  end
  local units, skus = take_notes(head)
  for _, sku in ipairs(how.dropping or {}) do
    units[sku] = nil
  end
  local moved, to_move = {}, math.min(skus - (how.leaving or 0), how.at_most or skus)
  for sku, sold in pairs(units) do
    if to_move <= 0 then
      break
    end
    moved[sku], units[sku], to_move = sold, nil, to_move - 1
  end
  add(head.day, moved)
  if next(units) then
    head.notes = 1
    redis.call('HSET', keys.accounts, NOTES .. 1, cmsgpack.pack(units))
  end
end

---Does that for a script that reads a zset, unless the keys are another's or one is lost. Its ARGV ends with the
---identity of its ledger, its shop's number there, and how many SKUs it may move, or '' for all.
---@param head Head
---@return string? json The head's, if that has changed.
function ranks.fold_for_reader(head)
  local ledger, shop, at_most = unpack(ARGV, #ARGV - 2)
  if head.notes and head.ledger == ledger and head.shop == tonumber(shop) and keys.all_exist() then
    ranks.fold(head, { at_most = tonumber(at_most) })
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
  if (head.noted or 0) + weight > MOST_NOTED then
    ranks.fold(head, { leaving = MOST_SUMMED })
  end
  if not by_day[0] then
    return {}
  end
  head.notes, head.noted = (head.notes or 0) + 1, (head.noted or 0) + weight
  return { NOTES .. head.notes, cmsgpack.pack(by_day[0]) }
end

return ranks
