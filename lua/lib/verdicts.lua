-- verdicts: those that change nothing. Each exists once, so a crowd's refusals are one value.

local verdicts = {
  UNCHANGED = {}, ---@type Verdict
  ASK_FOR_KEY = { ask = 'key' }, ---@type Verdict
  ASK_FOR_ORDER = { ask = 'order' }, ---@type Verdict
  ASK_LATER = { ask = 'later' }, ---@type Verdict
}

local refusals = {} ---@type table<string, table<string, Verdict>> By code and SKU.

---@param code string
---@param sku? string The item that is the cause.
---@return Verdict
function verdicts.refused(code, sku)
  local by_sku = refusals[code]
  if not by_sku then
    by_sku = {}
    refusals[code] = by_sku
  end
  local verdict = by_sku[sku or '']
  if not verdict then
    verdict = { refusal = { code = code, sku = sku } }
    by_sku[sku or ''] = verdict
  end
  return verdict
end

local explained = {} ---@type table<string, Verdict> By cause and SKU.

---@param code string
---@param cause string One of those in shop/outcome.go.
---@param sku? string
---@return Verdict
function verdicts.refused_because(code, cause, sku)
  local name = cause .. '\0' .. (sku or '')
  explained[name] = explained[name] or { refusal = { code = code, cause = cause, sku = sku } }
  return explained[name]
end

---@param order Order
---@param cause? string
---@return Verdict
function verdicts.wrong_status(order, cause)
  return { refusal = { code = 'wrong_status', status = order.status, cause = cause } }
end

return verdicts
