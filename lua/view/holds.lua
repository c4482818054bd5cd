-- holds: the changes to open holds, which are the only orders that Redis keeps.

return {
  changed = {}, ---@type table<string, Order|false> False for one that has ended.
  known = {}, ---@type table<string, Order> Every order that the call has opened or held, as it stands.
}
