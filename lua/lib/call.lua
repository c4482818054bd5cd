-- call: the arguments of decide.lua, which store/call.go packs.
--
-- ARGV    the header; the distinct plans; the requests; the shop's accounts that their bounds name,
--         and the customers', or '' if those are just their balances
--
-- The requests come as columns. A column is opened only if it is needed, and all of them go into
-- the outbox as they came.

---@class Call
---@field sent_at integer By the server's real clock.
---@field now integer
---@field good_until integer
---@field today integer
---@field token string The call's own, from which its entry gets one.
---@field known_entry integer The newest position that the server has seen,
---@field known_token string and its token.
---@field committed_seq integer
---@field outbox_events integer
---@field outbox_bytes integer
---@field period_length integer
---@field ledger string The identity of the database that the server writes to.
---@field shop integer The shop's number there.
---@field weight integer Of the drafts, for the entry's label.
---@field assumed? string Packed lists of topics, their versions, and how many requests come before their first use.
---@field checked? string Likewise, of those that were so in the edition
---@field edition string that the server has last seen.
---@field closes? integer
---@field looked? true
---@field looked_at? string
---@field settles? true
---@field holds_paused? true
local call = cmsgpack.unpack(ARGV[1])

call.plans, call.requests = ARGV[2], ARGV[3]

local packed, opened = cmsgpack.unpack(ARGV[3]), {}

---Returns one value for each request.
---@param name 'picks'|'digests'|'customers'|'ids'|'references'|'waiters'|'ranks'|'entries'
---@return any[]
function call.column(name)
  local column = opened[name]
  if not column then
    column = cmsgpack.unpack(packed[name])
    opened[name] = column
  end
  return column
end

-- The shop's own come first. After a sell-out, the customers' are never read.
require('view.step').likely = {
  function() return ARGV[5] == '' and call.column('customers') or cmsgpack.unpack(ARGV[5]) end,
  function() return (cmsgpack.unpack(ARGV[4])) end,
}

return call
