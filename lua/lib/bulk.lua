-- bulk: sends a command with any number of arguments.

local MAX_ARGUMENTS = 4000 -- unpack fails at 8,000. Even, so that pairs stay together.

---@param command string
---@param key string
---@param arguments any[]
return function(command, key, arguments)
  for first = 1, #arguments, MAX_ARGUMENTS do
    redis.call(command, key, unpack(arguments, first, math.min(first + MAX_ARGUMENTS - 1, #arguments)))
  end
end
