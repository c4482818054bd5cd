-- Makes wrk send the hot item's orders, or read the item list, and print its totals as JSON.
--
-- Arguments: the number of customers, or 0 to read. The key comes from TILL_ADMIN_KEY.
-- There is no response hook, because wrk is fastest without one.
-- luacheck: globals wrk init request done

local ORDER = '{"customer":"customer-%d","payment":"points","lines":[{"sku":"item-0","quantity":1}]}'

---@param args string[]
function init(args)
  wrk.headers['Authorization'] = 'Bearer ' .. os.getenv('TILL_ADMIN_KEY')
  local customers = tonumber(args[1])
  if customers == 0 then
    return
  end
  local head = 'POST ' .. wrk.path .. ' HTTP/1.1\r\nHost: ' .. wrk.headers['Host']
    .. '\r\nAuthorization: ' .. wrk.headers['Authorization']
    .. '\r\nContent-Type: application/json\r\nIdempotency-Key: key-'
  local sent = 0
  request = function()
    sent = sent + 1
    local body = ORDER:format(sent % customers)
    return head .. sent .. '\r\nContent-Length: ' .. #body .. '\r\n\r\n' .. body
  end
end

---@param summary {requests: integer, errors: table<string, integer>}
---@param latency {max: number, percentile: fun(self, percent: number): number} In microseconds.
function done(summary, latency)
  local errors = summary.errors
  io.stderr:write(string.format(
    '{"answers":%d,"not_successes":%d,"broken":%d,'
      .. '"latency":{"p50_ms":%f,"p90_ms":%f,"p99_ms":%f,"p999_ms":%f,"max_ms":%f}}',
    summary.requests, errors.status, errors.connect + errors.read + errors.write,
    latency:percentile(50) / 1000, latency:percentile(90) / 1000, latency:percentile(99) / 1000,
    latency:percentile(99.9) / 1000, latency.max / 1000))
end
