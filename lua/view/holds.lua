-- holds: the changes to open holds. They and the waiting orders are all that Redis keeps.

return {
  changed = {}, ---@type table<string, Order|false> False for one that has ended.
  known = {}, ---@type table<string, Order> Every order that the call has opened or made, as it stands.
}
