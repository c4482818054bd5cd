WITH found AS MATERIALIZED (
    SELECT ctid AS place FROM till.order_states WHERE shop = $1 AND customer = $2 AND seq <= $4 ORDER BY seq LIMIT $5
), rewritten AS (
    UPDATE till.order_states SET customer = $3, reference = NULL WHERE ctid = ANY (ARRAY(SELECT place FROM found))
)
SELECT count(*) FROM found
