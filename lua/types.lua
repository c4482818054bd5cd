---@meta
-- types: what Go sends. shop/post has the same, and says more of each. A field marked ? is absent when it is empty.
--
-- A table for each posting would cost Lua more than making it, so lists of small things are flat.

---@alias Sum string|any[] An account, or pairs of one and its sign.

---@class Plan
---@field choices Choice[]
---@field reads? Sum[] To report with the verdict.
---@field writes? true A full outbox refuses it.
---@field assumes? true It has one of these three.
---@field target? Target
---@field waiting? string[] A waiter, and the id of the order that it must still have.
---@field erasure? { alias: string, epoch: integer?, seq: integer? } With where the ledger was read, once it has been.

---@class Target What a plan assumes of the order with the request's id.
---@field ends? 'confirm'|'release'
---@field version? integer
---@field expires_at? integer
---@field may_be_overdue? true
---@field lock? string For a finished order, with where the shop was when it was read:
---@field epoch? integer
---@field period? integer
---@field last_erasure? integer

---@class Choice
---@field events integer
---@field bounds any[] Fours of a test, a Sum, least and most. Those not used are false.
---@field postings any[] Threes of whose it is, an account and an amount. That is false for the shop's, true if the
---                      name follows the customer's id, or a day (0 for today) for a SKU in that day's ranking.
---@field fills? any[] Sixes of whether it is the customer's own, the Sum that is to reach a target, the accounts that
---                     get what that takes, the target, least and most.
---@field wakes? string A packed list of stocks.
---@field stirs? true
---@field holds? NewHold[]
---@field rare? Rare

---@class NewHold
---@field id? string With its customer, unless both are the request's.
---@field customer? string
---@field lasts? integer Milliseconds from now,
---@field latest? integer and the latest end. It has one or both.
---@field carried string Go's part of its record.

---@class Rare The changes that few choices make.
---@field definitions? string[] Pairs of a topic and its definition, which is '' for none.
---@field unranked? string A SKU to take out of the rankings.
---@field join? Join
---@field left? { waiters: string[], members: string[] }
---@field loaded? { records: string[], ends: string[], members: string[] } The arguments that add waiting orders.
---@field outlook? Outlook
---@field stirs_all? true
---@field closes? true

---@class Join Its queues are given as their members begin.
---@field queue string That of its want.
---@field counted? string The one in which its place is counted, if that is another.
---@field early? string That of early waits,
---@field early_rank? integer with its rank there but for the time;
---@field lasts? integer or else its milliseconds from now.
---@field order string For Go.

---@class Outlook
---@field accounts string[]
---@field values integer[]
---@field timers string[] Pairs of a SKU and its score, which is '' for none.
