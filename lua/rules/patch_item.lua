-- patch_item: changes some fields of an item.
--
-- Emits   item.saved
-- Refuses item_not_found, invalid_request (its times would be out of order)

local edit = require('lib.edits')
local items = require('view.items')
local verdicts = require('lib.verdicts')

---@param d Definition
---@return string? field
local function flaw(d)
  if d.starts_at and d.ends_at and d.ends_at <= d.starts_at then
    return 'ends_at'
  elseif d.line_opens_at and (not d.starts_at or d.starts_at <= d.line_opens_at) then
    return 'line_opens_at'
  end
end

---@param command { sku: string, fields: string[]?, definition: Definition }
---@return Verdict
return function(command)
  local item, patched = items.by_sku[command.sku], {}
  if not item then
    return verdicts.refused('item_not_found', command.sku)
  end
  for name, value in pairs(item.definition) do
    patched[name] = value
  end
  for _, name in ipairs(command.fields or {}) do
    patched[name] = command.definition[name]
  end
  local field = flaw(patched)
  return field and verdicts.refused_because('invalid_request', field) or edit(command.sku, patched)
end
