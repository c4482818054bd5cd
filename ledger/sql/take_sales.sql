-- Begins a statement that takes and sums a shop's oldest recent sales, until they have listed $2 items.
-- The shop's row must be locked.
WITH taken AS (
    DELETE FROM till.recent_sales WHERE ctid = ANY (ARRAY(
        SELECT place FROM (
            SELECT place, sum(cardinality(skus)) OVER (ORDER BY seq, day, piece) - cardinality(skus) AS before
            FROM till.unfolded_sales WHERE shop = $1
        ) counted WHERE before < $2
    ))
    RETURNING *
), passed AS (
    UPDATE till.folds SET seq = (SELECT max(seq) FROM taken) WHERE shop = $1 AND seq < (SELECT max(seq) FROM taken)
), summed AS MATERIALIZED (
    SELECT * FROM ( -- Only the sums are sorted, which are far fewer.
        SELECT day, sku, sum(units)::bigint AS units, sum(total)::bigint AS total, sum(held)::bigint AS held
        FROM (SELECT day, unnest(skus) AS sku, unnest(units) AS units, unnest(totals) AS total, unnest(held) AS held FROM taken) listed
        GROUP BY day, sku OFFSET 0
    ) unsorted ORDER BY day, sku
)
