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

---@class Stock
---@field available integer
---@field held integer
---@field held_unlimited integer
---@field sold integer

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

---@class Order
---@field id string
---@field version integer
---@field customer string
---@field status string
---@field payment string
---@field lines Line[]
---@field total integer
---@field reference? string
---@field refunds? { lines: Quantity[] }[]
---@field created_at integer
---@field expires_at integer
---@field business_date integer

---@class Verdict What a rule decided, and the facts that Go needs to tell of it. See shop/verdict.go.
---@field event? string
---@field refusal? { code: string, sku: string?, status: string? }
---@field ask? 'key'|'order'
---@field unasked? boolean

---@alias Rule fun(command: table, request: integer): Verdict The request is its place in the batch.
