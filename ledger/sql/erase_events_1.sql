-- Does for the events of format 1 what erase_records.sql does.
WITH found AS MATERIALIZED (
    SELECT seq FROM till.events_1
    WHERE shop = $1 AND data ->> 'customer' IS NOT NULL AND (data ->> 'customer') COLLATE "C" = ANY (ARRAY[$2::text]) AND seq <= $4
    ORDER BY (data ->> 'customer') COLLATE "C", seq LIMIT $5
), rewritten AS (
    UPDATE till.events_1
    SET fingerprint = CASE WHEN key_digest IS NOT NULL THEN -1 END, data = till.without_names(data, $3),
        detail = till.as_erased(detail, data ->> 'payment_reference')
    WHERE shop = $1 AND seq = ANY (ARRAY(SELECT seq FROM found))
)
SELECT count(*) FROM found
