-- post: checks a choice's bounds, and makes its postings. State.Post in shop/post does the same.
local keys = require('lib.keys')
local step = require('view.step')

local WITHIN, OWN_WITHIN, NOT_OWED, NOT_WAITING = 1, 2, 3, 4 -- Any other test never holds.

local value, added, broken = step.value, step.added, step.broken

local post = {}

local customers ---@type string[]?

---Returns the name of one of the accounts of a request's customer.
---@param name string
---@param request integer
---@return string
local function own(name, request)
  customers = customers or require('lib.call').column('customers')
  return customers[request] .. name
end

---Reports whether all of a choice's bounds hold, and otherwise notes the first that does not.
---@param choice Choice
---@param request integer
---@return boolean
function post.holds(choice, request)
  local bounds = choice.bounds
  for i = 1, bounds and #bounds or 0, 5 do
    local test, name, least, most, other = bounds[i], bounds[i + 1], bounds[i + 2], bounds[i + 3], bounds[i + 4]
    local holds
    if test <= OWN_WITHIN then
      local sum = value(test == WITHIN and name or own(name, request)) + (other and value(other) or 0)
      holds = (not least or sum >= least) and (not most or sum <= most)
    elseif test == NOT_OWED then
      holds = not (step.head.next_look or step.waitlists) or not require('view.waitlists').is_owed(other, name, least)
    elseif test == NOT_WAITING then
      holds = not require('view.waitlists').order_of(require('lib.call').column('waiters')[request])
    end
    if not holds then
      broken[#broken + 1] = (i - 1) / 5
      return false
    end
  end
  return true
end

---Counts units towards their days' rankings, if those are still in the window.
---@param units any[]
local function rank(units)
  local today = step.head.day
  for i = 1, #units, 3 do
    local day, sku = units[i] or today, units[i + 1]
    if day > today - keys.ranking_days then
      local of_day = step.units[day] or {}
      step.units[day], of_day[sku] = of_day, (of_day[sku] or 0) + units[i + 2]
    end
  end
end

---@param fills any[]
---@param request integer
---@param customer string?
local function fill(fills, request, customer)
  for i = 1, #fills, 6 do
    local is_own, name, other, target, least, most = unpack(fills, i, i + 5)
    name = is_own and (customer and customer .. name or own(name, request)) or name
    local amount = target - value(name) - (other and value(other) or 0)
    amount = math.max(least or -math.huge, math.min(most or math.huge, amount))
    added[name] = (added[name] or 0) + amount
    step.note(step.values, request, amount)
  end
end

---@param rare Rare
---@param request integer
local function change_rarely(rare, request)
  for i = 1, rare.definitions and #rare.definitions or 0, 2 do
    step.definitions, step.needs_entry = step.definitions or {}, true
    step.definitions[rare.definitions[i]] = rare.definitions[i + 1]
  end
  if rare.unranked then
    step.unranked = step.unranked or {}
    table.insert(step.unranked, rare.unranked)
    for _, of_day in pairs(step.units) do
      of_day[rare.unranked] = nil
    end
  end
  if rare.join or rare.left or rare.loaded or rare.timer then
    require('view.waitlists').change(rare, request)
  end
  step.closed = step.closed or rare.closes
end

---Makes all the changes of a choice.
---@param choice Choice
---@param request integer
---@param customer string? Whose own accounts they are, if not the request's customer's.
function post.take(choice, request, customer)
  step.events = step.events + choice.events
  local postings = choice.postings
  for i = 1, postings and #postings or 0, 2 do
    local name = postings[i]
    added[name] = (added[name] or 0) + postings[i + 1]
  end
  postings = choice.own
  for i = 1, postings and #postings or 0, 2 do
    local name = customer and customer .. postings[i] or own(postings[i], request)
    added[name] = (added[name] or 0) + postings[i + 1]
  end
  if choice.fills then
    fill(choice.fills, request, customer)
  end
  if choice.units then
    rank(choice.units)
  end
  if choice.holds then
    require('view.holds').open(choice.holds, request)
  end
  if choice.rare then
    change_rarely(choice.rare, request)
  end
  if choice.wakes and (step.head.next_look or step.waitlists) then
    require('view.waitlists').wake(choice.wakes)
  end
end

---Reports some accounts with a request's verdict.
---@param names string[]
---@param request integer
function post.read(names, request)
  for i = 1, #names do
    step.note(step.values, request, value(names[i]))
  end
end

return post
