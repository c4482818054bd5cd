-- Rewrites the orphans after the number $2 that name someone who has been erased since.
UPDATE till.orphans SET data = till.without_names(data, found.alias)
FROM (
    SELECT o.ctid AS place, x.alias FROM till.orphans o, LATERAL (
        SELECT alias FROM till.erasures x
        WHERE x.digest = till.digest(o.data ->> 'customer') AND x.shop = $1 AND (o.at <= x.at OR o.epoch < x.epoch) LIMIT 1
    ) x
    WHERE o.shop = $1 AND o.number > $2 AND o.number <= $3
) found
WHERE orphans.ctid = found.place
