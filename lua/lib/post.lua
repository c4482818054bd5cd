-- post: checks a choice's bounds, and makes its postings. State.Post in shop/post does the same.
local step = require('view.step')

local OWN_WITHIN, NOT_OWED, NOT_WAITING = 2, 3, 4 -- 1 is within, of the shop's account. Any other test never holds.

local value, accounts, unread, units, broken = step.value, step.accounts, step.unread, step.units, step.broken

local post = {}

---@param fills any[]
---@param request integer
---@param customer string
local function fill(fills, request, customer)
  for i = 1, #fills, 6 do
    local is_own, counted, receivers, target, least, most = unpack(fills, i, i + 5)
    local amount = target - value(is_own and customer .. counted or counted)
    amount = math.max(least or -math.huge, math.min(most or math.huge, amount))
    for _, name in ipairs(receivers) do
      name = is_own and customer .. name or name
      accounts[name] = value(name) + amount
    end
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
    for _, of_day in pairs(units) do
      of_day[rare.unranked] = nil
    end
  end
  if rare.join or rare.left or rare.loaded or rare.outlook or rare.stirs_all then
    require('view.waitlists').change(rare, request)
  end
  step.closed = step.closed or rare.closes
end

---Makes all the changes of a choice.
---@param choice Choice
---@param request integer
---@param customer string
function post.take(choice, request, customer)
  step.events = step.events + choice.events
  local postings, stocks, before = choice.postings, nil, nil
  if choice.wakes and (step.has_waitlists or choice.stirs) then
    stocks = cmsgpack.unpack(choice.wakes)
    before = step.has_waitlists and require('view.waitlists').watch(stocks) or {}
  end
  for i = 1, #postings, 3 do
    local whose, name, sums = postings[i], postings[i + 1], accounts
    if whose == true then
      name = customer .. name
    elseif whose then
      sums = units[whose] or step.units_of(whose)
    end
    if sums == accounts and not accounts[name] then
      sums = unread
    end
    sums[name] = (sums[name] or 0) + postings[i + 2]
  end
  if choice.fills then
    fill(choice.fills, request, customer)
  end
  if choice.holds then
    require('view.holds').open(choice.holds, request, customer)
  end
  if choice.rare then
    change_rarely(choice.rare, request)
  end
  if stocks and step.has_waitlists then
    require('view.waitlists').wake(stocks, before, choice.stirs)
  end
end

---Takes a choice if all its bounds hold, and otherwise notes the first that does not. If it takes a look at
---the waitlists to be sure, it stops the step.
---@param choice Choice
---@param request integer
---@param customer string
---@return boolean settled No other choice is to be tried.
function post.try(choice, request, customer)
  local bounds, is_unsure = choice.bounds, false
  for i = 1, #bounds, 4 do
    local test, holds = bounds[i], false
    if test <= OWN_WITHIN then
      local name, least, most = bounds[i + 1], bounds[i + 2], bounds[i + 3]
      name = test == OWN_WITHIN and customer .. name or name
      local sum = accounts[name] or value(name)
      holds = (not least or sum >= least) and (not most or sum <= most)
    elseif test == NOT_OWED then
      holds = true
      if step.has_waitlists then
        local is_owed, needs_a_look = require('view.waitlists').is_owed(bounds[i + 1], bounds[i + 2])
        holds, is_unsure = not is_owed, is_unsure or needs_a_look
      end
    elseif test == NOT_WAITING then
      holds = not require('view.waitlists').order_of(require('lib.call').column('waiters')[request])
    end
    if not holds then
      broken[#broken + 1] = (i - 1) / 4
      return false
    end
  end
  if is_unsure then
    step.stopped = true
  else
    post.take(choice, request, customer)
  end
  return true
end

---Reports some accounts with a request's verdict.
---@param names Sum[]
---@param request integer
function post.read(names, request)
  for i = 1, #names do
    step.note(step.values, request, value(names[i]))
  end
end

return post
