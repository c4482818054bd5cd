-- Drops the digests that are a day old, unless an epoch that Redis has yet to give up may hold orphans.
WITH put_off AS (
    UPDATE till.erasures SET due_at = now() + interval '1 hour' WHERE shop = $1 AND customer IS NULL AND due_at <= now() AND NOT $2
)
DELETE FROM till.erasures WHERE shop = $1 AND customer IS NULL AND due_at <= now() AND $2
