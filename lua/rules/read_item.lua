-- read_item: finds an item.
--
-- Refuses item_not_found

local items = require('view.items')
local verdicts = require('lib.verdicts')

---@param command { sku: string }
---@return Verdict
return function(command)
  if not items.by_sku[command.sku] then
    return verdicts.refused('item_not_found', command.sku)
  end
  return { item = items.snapshot(command.sku) }
end
