-- A condition on an item i, at the time $2: its sale or an early wait has ended, or else it is on sale and
-- max_held does not stop the first order that its free units are enough for.
waiting IS NOT NULL AND (
    till.next_ending(i) <= $2
    OR (definition ->> 'active')::boolean AND coalesce(till.time_in(definition, 'starts_at') <= $2, true) AND (
        SELECT units
        FROM generate_series(1, CASE WHEN (definition ->> 'unlimited')::boolean THEN 10 ELSE least(available, 10) END::integer) AS units,
        LATERAL (
            SELECT lot, spot FROM till.waits w WHERE w.shop = i.shop AND w.sku = i.sku AND w.quantity = units ORDER BY lot, spot LIMIT 1
        ) first
        WHERE waiting[units] > 0
        ORDER BY lot, spot LIMIT 1
    ) <= coalesce(
        (definition ->> 'max_held')::bigint - held - CASE WHEN (definition ->> 'unlimited')::boolean THEN held_unlimited ELSE 0 END, 10
    )
)
