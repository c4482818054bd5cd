-- loader: Redis has no require. lua.go puts each module that a script needs into it as a branch of one
-- function, and this runs a module the first time that it is asked for. So a call pays nothing for
-- those that it does not use.

local run = ... ---@type fun(name: string, require: fun(name: string): any): any
local loaded = {}

---@param name string
---@return any
local function require(name)
  local module = loaded[name]
  if not module then
    module = run(name, require)
    loaded[name] = module
  end
  return module
end

return require
