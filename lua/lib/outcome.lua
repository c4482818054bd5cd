-- outcome: the answers that a rule can give besides an event's index.

---@alias Outcome integer|table

local outcome = {}

---@param code string
---@param sku? string The item that is the cause.
---@return Outcome
function outcome.refused(code, sku)
  return { 'refused', code, sku or '', '' }
end

---@param order Order
---@return Outcome
function outcome.wrong_status(order)
  return { 'refused', 'wrong_status', '', order.status }
end

---@param question 'key'|'order'
---@return Outcome
function outcome.ask_ledger(question)
  return { 'ask', question }
end

return outcome
