-- commit: stores what the views have gathered. A step writes only from here, so a refusal leaves nothing behind.
local bulk = require('lib.bulk')
local keys = require('lib.keys')
local ranks = require('lib.ranks')
local step = require('view.step')

local format = string.format

local commit = {}

local LISTED = string.byte('*') -- After the NUL that begins the field of an account of the shop's own.

---@param name string
---@return boolean
local function is_listed(name)
  local first, second = string.byte(name, 1, 2)
  return first == 0 and second == LISTED
end

---A zero is no field, so nothing is left of a customer who has nothing. Some fields are in a zset too, to be
---found by how they begin.
---@param fields string[] Others to set, each with its value.
local function store_accounts(fields)
  local accounts, unread = step.accounts, {}
  for name in pairs(step.unread) do
    unread[#unread + 1] = not accounts[name] and name or nil
  end
  step.fetch(unread)
  local n, zeros, listed, unlisted = #fields, {}, {}, {}
  for _, fetched in ipairs(step.fetched) do
    local names, was = fetched.names, fetched.was
    for i = 1, #names do
      local name, before = names[i], was[i]
      local value = before and accounts[name]
      if value == 0 and before ~= 0 then
        zeros[#zeros + 1], unlisted[#unlisted + 1] = name, is_listed(name) and name or nil
      elseif value ~= before then
        fields[n + 1], fields[n + 2], n = name, format('%d', value), n + 2
        if before == 0 and is_listed(name) then
          step.note(listed, '0', name)
        end
      end
    end
  end
  bulk('HSET', keys.accounts, fields)
  bulk('HDEL', keys.accounts, zeros)
  bulk('ZADD', keys.queues, listed)
  bulk('ZREM', keys.queues, unlisted)
end

local function store_holds()
  local holds, records, ends, n = step.holds, {}, {}, 0
  for id, record in pairs(holds.opened) do
    records[n + 1], records[n + 2], ends[n + 1], ends[n + 2] = id, record, format('%d', holds.ends[id]), id
    n = n + 2
  end
  bulk('HDEL', keys.holds, holds.finished)
  bulk('ZREM', keys.expiry, holds.finished)
  bulk('HSET', keys.holds, records)
  bulk('ZADD', keys.expiry, ends)
  step.head.next_expiry = keys.earliest(keys.expiry)
end

---Appends an entry to the outbox: its label, the decision, and the requests unopened. It comes
---first, as the likeliest write to fail.
---@param call Call
---@param decision string
---@return string label
function commit.entry(call, decision)
  local head = step.head
  local number, seq = head.entry + 1, head.seq + step.events
  local token = string.sub(redis.sha1hex(call.token .. head.token), 1, 26)
  local label = cmsgpack.pack({
    format = head.format, epoch = head.epoch, entry = number, seq = seq, token = token, previous = head.token,
    events = step.events, weight = call.weight + step.work,
  })
  local entry = label .. decision .. call.requests
  local bytes = head.bytes + #entry
  local id = format('%d-0', number)
  redis.call('XADD', keys.outbox, id, 'token', token, 'entry', entry, 'bytes', format('%d', bytes))
  head.entry, head.seq, head.token, head.clock, head.bytes = number, seq, token, step.now, bytes
  return label
end

---Stores every change but the head's.
function commit.state()
  local head = step.head
  local dedup = keys.dedup(head.period)
  if step.new_period then -- It takes over the set of two periods ago.
    redis.call('UNLINK', dedup)
    redis.call('SADD', dedup, '')
  end
  bulk('SADD', dedup, step.new_keys)
  if step.definitions or step.waitlists then
    require('lib.commit_rare')()
  end
  store_accounts(ranks.store(head, step.units))
  if step.holds then
    store_holds()
  end
  if step.closed then
    ranks.fold(head, {}) -- Reading the day's best sellers has left none, unless Redis has lost that write.
    head.day, head.closing, head.rolling = head.day + 1, nil, true
  end
end

return commit
