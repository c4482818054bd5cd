-- Adds to the counters of one family, and returns how many it changed. Not an upsert, because a
-- CHECK also sees the row that an upsert proposes, and a difference may be negative.
WITH change AS MATERIALIZED (
    SELECT *, (SELECT ctid FROM {table} t WHERE {match}) AS place
    FROM unnest($1::bigint[], $2::integer[], {arrays}) AS asked (amount, shop, {keys})
), updated AS (
    UPDATE {table} t SET {value} = t.{value} + change.amount FROM change WHERE t.ctid = change.place RETURNING true
), inserted AS (
    INSERT INTO {table} ({value}, shop, {keys}) SELECT amount, shop, {keys} FROM change WHERE place IS NULL RETURNING true
)
SELECT (SELECT count(*) FROM updated) + (SELECT count(*) FROM inserted)
