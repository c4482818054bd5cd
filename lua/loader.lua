-- loader: Redis has no require. script.go puts every module into each script as a function, and
-- this runs one the first time that it is asked for, so a call pays only for those that it uses.

local modules = ... ---@type table<string, fun(): any>
local loaded = {}

---@param name string
---@return any
return function(name)
  local module = loaded[name]
  if not module then
    module = modules[name]()
    loaded[name] = module
  end
  return module
end
