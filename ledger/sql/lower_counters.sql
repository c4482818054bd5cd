-- Adds negative amounts. Not an upsert, because a CHECK also sees the row that an upsert proposes.
-- ANY cannot be merged on, which leaves the planner no way but a lookup for each row.
UPDATE {table} t SET {value} = t.{value} + asked.amount
FROM unnest($1::bigint[], $2::integer[], {arrays}) AS asked (amount, shop, {keys})
WHERE t.shop = ANY (ARRAY[asked.shop]) AND {match}
