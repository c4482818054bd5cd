-- bulk: sends a command with any number of arguments, or none, and joins the lists that it returns.

local MAX_ARGUMENTS = 4000 -- unpack fails at 8,000. Even, so that pairs stay together.

---@param command string
---@param key string
---@param arguments any[]
---@return any[]
return function(command, key, arguments)
  local all
  for first = 1, #arguments, MAX_ARGUMENTS do
    local reply = redis.call(command, key, unpack(arguments, first, math.min(first + MAX_ARGUMENTS - 1, #arguments)))
    for i = 1, type(all) == 'table' and #reply or 0 do
      all[first + i - 1] = reply[i]
    end
    all = all or reply
  end
  return all or arguments
end
