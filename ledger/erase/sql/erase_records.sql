-- Rewrites up to $5 of a customer's records, and counts those that it found. No request has the fingerprint -1.
WITH found AS MATERIALIZED (
    SELECT seq FROM till.records WHERE customer = ANY (ARRAY[$2::text]) AND shop = $1 AND seq <= $4 ORDER BY customer, seq LIMIT $5
), rewritten AS (
    UPDATE till.records
    SET customer = $3, reference = NULL, payment_reference = NULL, fingerprint = CASE WHEN key_digest IS NOT NULL THEN -1 END,
        data = till.without_names(data, $3), detail = till.as_erased(detail, payment_reference)
    WHERE shop = $1 AND seq = ANY (ARRAY(SELECT seq FROM found))
)
SELECT count(*) FROM found
