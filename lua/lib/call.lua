-- call: the arguments of decide.lua, which call.go packs.
--
-- The requests come as columns, with each distinct command once. A column is opened only if a
-- rule needs it, and all of them go into the outbox as they came.

---@class Call
---@field sent_at integer By the server's real clock.
---@field now integer
---@field today integer
---@field token string For the entry, if there is one.
---@field known_entry integer The newest position that the server has seen,
---@field known_token string and its token.
---@field committed_seq integer
---@field outbox_events integer
---@field outbox_bytes integer
---@field period_length integer
---@field paused { holds: boolean?, turns: boolean? }
---@field out_of_memory? boolean
---@field features string[] Those that the server knows.
---@field ledger string The identity of the database that the server writes to.
---@field shop integer The shop's number there.
local call = cmsgpack.unpack(ARGV[1])

call.packed_requests = ARGV[2]

local packed, opened = cmsgpack.unpack(ARGV[2]), {}

---Returns one value for each request; or, of 'commands', for each distinct command.
---@param name 'commands'|'picks'|'digests'|'customers'|'ids'|'references'
---@return any[]
function call.column(name)
  local column = opened[name]
  if not column then
    column = { cmsgpack.unpack(packed[name]) }
    opened[name] = column
  end
  return column
end

local brought ---@type table?

---Returns what a request has brought along, which its entry does not keep. See brought.go.
---@param request integer
---@return table|string|nil
function call.brought(request)
  brought = brought or cmsgpack.unpack(ARGV[3])
  return brought[request]
end

return call
