---@meta
-- types: the values that Go and Lua share. Each is a MessagePack map with the names of its Go
-- type's tags, so a reader passes over a name that it does not know. What is marked ? is absent
-- when it is empty, and any field that is added must be.

---@class Definition
---@field name string
---@field price integer
---@field product? string
---@field initial_stock integer
---@field unlimited boolean
---@field active boolean
---@field limit_per_customer? integer
---@field limit_group string
---@field starts_at? integer
---@field ends_at? integer
---@field restock_to? integer
---@field line_opens_at? integer
---@field max_held? integer
---@field life? integer These four are the rules' own: see Past in shop/item.go.
---@field draw? integer
---@field drawn? boolean
---@field opened_at? integer

---@class Stock
---@field available integer
---@field held integer
---@field held_unlimited integer
---@field sold integer
---@field waiting? integer[] Orders in line, by their quantity.
---@field turns? integer

---@class Item
---@field sku string
---@field definition Definition Replaced, never changed.
---@field stock Stock

---@class Quantity
---@field sku string
---@field quantity integer

---@class Line: Quantity Orders and verdicts share lines, so they are never changed.
---@field unit_price integer
---@field refunded? integer
---@field stock boolean Whether it takes stock.
---@field group? string The allowance that it takes.
---@field discount? integer
---@field life? integer Its item's.

---@class Coupon
---@field percent_off? integer
---@field amount_off? integer
---@field skus? string[]
---@field min_total? integer
---@field max_uses? integer
---@field max_uses_per_customer? integer
---@field starts_at? integer
---@field ends_at? integer
---@field active boolean

---@class Order
---@field id string
---@field version integer
---@field customer string
---@field status string
---@field payment string
---@field lines Line[]
---@field total integer
---@field reference? string
---@field payment_reference? string
---@field coupon? string
---@field points? integer The part of the total that the balance paid.
---@field earn_rate? integer
---@field earned? integer
---@field wait? { hold_seconds: integer, lot: integer?, seconds: integer?, turn_at: integer? }
---@field erased? boolean
---@field payment_mark? string
---@field hold_seconds? integer
---@field refunds? { lines: Quantity[]?, total: integer, points: integer, unearned: integer }[]
---@field created_at integer
---@field expires_at integer
---@field business_date integer

---@class Verdict What a rule decided, and the facts that Go needs to tell of it. See shop/verdict.go.
---@field event? string
---@field refusal? { code: string, sku: string?, status: string?, cause: string? }
---@field ask? 'key'|'order'|'customer'|'later'
---@field unasked? boolean

---@alias Rule fun(command: table, request: integer): Verdict The request is its place in the batch.
