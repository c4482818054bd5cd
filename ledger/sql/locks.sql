-- The transactions that an order's commit would have to wait for, each with the shop whose row it has
-- locked, or 0 for a table that every sale writes. It takes no lock itself, as that would be a write.
WITH locks AS MATERIALIZED (SELECT * FROM pg_locks)
SELECT s.number, l.virtualtransaction
FROM till.shops s JOIN locks l ON l.transactionid = s.xmax AND l.granted
UNION
SELECT 0, l.virtualtransaction
FROM locks l JOIN pg_class t ON t.oid = l.relation
WHERE l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND l.mode IN ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock') AND l.locktype = 'relation'
    AND t.relnamespace = 'till'::regnamespace
    AND t.relname IN ('shops', 'entries', 'records', 'stocks', 'folded_units', 'recent_sales', 'daily_sales')
